// The arguments that are no values: selectors with their conditions and measures, and the names of events and places.
#include <fmt/core.h>

#include "lang/checker.hpp"
#include "lang/sieve.hpp"

namespace npcsim::lang {

// "tag.catcher", or a name in quotes; empty for anything else.
std::string Checker::dotted_name(const Syntax& syntax) {
  std::string name;
  with_argument(syntax, [&](const Syntax& given) {
    if (given.form == Form::Name || given.form == Form::String) name = given.word;
    if (given.form != Form::Member) return;
    const std::string owner = dotted_name(given.parts[0]);
    if (!owner.empty()) name = fmt::format("{}.{}", owner, given.word);
  });
  return name;
}

StateId Checker::selected_state(const Syntax& syntax) {
  const std::string path = dotted_name(syntax);
  if (path.empty()) fail(syntax, fmt::format("expected the name of a machine or state, not '{}'", syntax.text));
  const auto machine = machine_of(scope_.subject);
  if (const auto state = symbols_.find_selector(path, machine)) return *state;
  const Syntax* first = &syntax;
  while (first->form == Form::Member) first = first->parts.data();
  fail(*first, symbols_.unknown_selector(path, machine));
}

void Checker::select(const Syntax& syntax, Node& call, bool as_subject) {
  with_argument(syntax, [&](const Syntax& given) {
    const UserFunction* function = function_called_by(given);
    if (function != nullptr && (function->body.form != Form::Block || !function->is_sound)) {
      inline_selector(given, *function, [&](const Syntax& body) { select(body, call, as_subject); });
    } else if (given.form == Form::Where) {
      select(given.parts[0], call, as_subject);
      if (as_subject) scope_.subject = static_cast<StateId>(call.immediate);
      add_condition(given, call);
    } else {
      call.immediate = selected_state(given);
    }
  });
}

void Checker::add_condition(const Syntax& where, Node& call) {
  const Syntax& test = where.parts[1];
  Node filter = with_candidate(where, call, [&] { return condition(test); });
  if (filter.op != Op::Constant && !scope_.is_subjects_filter && !mentions_it(test, symbols_.functions)) {
    warn(where, "this condition never mentions 'it', so it is the same for every candidate");
  }
  if (filter.op == Op::Constant && filter.immediate != 0) return;
  if (call.filter.empty()) {
    call.filter.push_back(std::move(filter));
  } else {
    call.filter[0] = both(where, std::move(call.filter[0]), std::move(filter));
  }
}

Node Checker::with_candidate(const Syntax& syntax, Node& call, FunctionRef<Node()> check) {
  if (call.filter.empty()) {
    call.candidate = declare({.type = Npc, .selected = static_cast<StateId>(call.immediate), .is_sure = true}, syntax);
  }
  locals_[call.candidate].name = "it";
  const bool outer = std::exchange(scope_.in_filter, true);
  Node checked = check();
  scope_.in_filter = outer;
  locals_[call.candidate].name = {};
  return checked;
}

// An expression with `it` is worked out by the asker. One without reads as each candidate's own.
void Checker::add_measure(const Syntax& argument, Node& call) {
  const auto selector = static_cast<StateId>(call.immediate);
  const bool uses_it = mentions_it(argument, symbols_.functions) && !keeps_outer_it(call);
  const Scope outer = scope_;
  call.measure.push_back(with_candidate(argument, call, [&] {
    if (uses_it) return settled(argument);
    locals_[call.candidate].name = {};
    scope_.subject = selector;
    // While a tick runs, only what a candidate has published may be read.
    call.as_member = context_.mode == Mode::Observe;
    if (!call.as_member) scope_.stand_in = call.candidate;
    return settled(argument);
  }));
  scope_ = outer;
  const StaticType type = call.measure[0].type;
  if (type != Number && type != Duration) fail_type(argument, "a number or a duration", type);
  if (call.type != Npc) call.type = type;
}

// In release 1.0, an observer's total gave `it` no meaning of its own, so an `it` from outside keeps that meaning.
bool Checker::keeps_outer_it(const Node& call) const { return call.everyone && is_variable("it"); }

Node Checker::selector_as_subject(const Syntax& syntax, StateId& state) {
  Node selection;
  scope_.is_subjects_filter = true;
  select(syntax, selection, true);
  state = static_cast<StateId>(selection.immediate);
  scope_.subject = state;
  if (selection.filter.empty()) return make_constant(Value::boolean(true), syntax);
  return make_node(Op::Sequence, Boolean, syntax, 0,
                   make_node(Op::SetLocal, Nothing, syntax, selection.candidate, self(syntax)),
                   std::move(selection.filter[0]));
}

// An NPC's query with a wide radius, or none, is quadratic over the crowd, unless its sieve can rule candidates out in
// groups.
void Checker::note_if_slow(const Builtin& builtin, const Node& call) {
  if (!scope_.subject || call.op == Op::Is || (call.filter.empty() && call.measure.empty())) return;
  constexpr Fixed kWideRadius = to_fixed(100);
  if (call.op == Op::NearestByRoute || call.operands[0].op != Op::Constant || call.operands[0].immediate < kWideRadius)
    return;
  const Sieve sieve = make_sieve(call);
  const bool is_total = !call.measure.empty() && call.type != Npc;
  const bool totals_for_asker =
      is_total && !sieve.measured_term() && sieve.steps[sieve.measure.value_or(0)].source != Sieve::Source::AskerTerm;
  // Everyone in sight must be looked at, and a tree finds groups by two ranges at most.
  const bool takes_all = call.type != Npc || call.op == Op::Pick;
  const auto ranges = std::ranges::count_if(sieve.member_terms,
                                            [](const Sieve::Term& term) {
                                              return term.in_filter && !term.is_key && term.code.type != Boolean;
                                            }) +
                      (call.operands[0].immediate < kNoRadius || sieve.has(Sieve::Source::Distance) ? 2 : 0);
  if (!sieve.is_opaque && !totals_for_asker && !(takes_all && (sieve.has(Sieve::Source::Sight) || ranges > 2))) return;
  context_.usage.warnings_for_crowds.push_back(
      {code_.locate(call.offset),
       fmt::format("this '{}' may try most candidates for every NPC that asks, which is slow in a crowd; give it a "
                   "small radius, or compare the candidate's values with the asker's directly",
                   builtin.name),
       Severity::Warning});
}

std::string Checker::plain_name(const Syntax& syntax, std::string_view of_what) {
  std::string name;
  with_argument(syntax, [&](const Syntax& given) {
    if (given.form != Form::Name && given.form != Form::String) {
      fail(given, fmt::format("expected the name of {}, not '{}'", of_what, given.text));
    }
    name = given.word;
  });
  return name;
}

Node Checker::event(const Syntax& syntax, const Node& call) {
  std::optional<StateId> receivers = call.op == Op::Broadcast ? static_cast<StateId>(call.immediate) : scope_.subject;
  if (call.op == Op::Send) receivers = is_sure(call.operands[0]) ? selected_by(call.operands[0]) : std::nullopt;
  return make_node(Op::Constant, Number, syntax,
                   context_.usage.note_sending(plain_name(syntax, "an event"), code_.locate(syntax.offset),
                                               receivers.value_or(kAnyState)));
}

Node Checker::emitted_name(const Syntax& syntax) {
  NamedList<Name>& known = context_.usage.emitted;
  std::string name = plain_name(syntax, "what is emitted");
  const std::optional<std::uint32_t> number = known.find(name);
  return make_node(Op::Constant, Number, syntax, number ? *number : known.add({std::move(name)}));
}

// Text in quotes names an area.
Node Checker::area_or_value(const Syntax& syntax) {
  Node value;
  with_argument(syntax, [&](const Syntax& given) {
    if (given.form != Form::String) {
      value = expression(given);
      return;
    }
    if (!symbols_.places.find(given.word) && symbols_.lacks_map) throw AlreadyReported{};
    if (!symbols_.places.find(given.word)) fail(given, symbols_.unknown_place(given.word));
    value = make_constant(Value::named(given.word), given);
    value.enumeration = symbols_.area_enum;
  });
  return value;
}

Node Checker::area(const Syntax& syntax, const Node& call) {
  refuse_bare_place(syntax, find_builtin(call.op)->name);
  return as_enum(area_or_value(syntax), symbols_.area_enum, syntax);
}

void Checker::refuse_bare_place(const Syntax& syntax, std::string_view function) const {
  if (syntax.form != Form::Name || is_variable(syntax.word)) return;
  fail(syntax, fmt::format("a place's name goes in quotes, as in {}(\"{}\")", function, syntax.word));
}

}  // namespace npcsim::lang
