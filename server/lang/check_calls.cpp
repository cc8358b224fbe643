// Calls of built-in and external functions, and the selectors and events in their arguments.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/advice.hpp"
#include "lang/builtins.hpp"
#include "lang/checker.hpp"

namespace npcsim::lang {
namespace {

// "tag.catcher", or a name in quotes; empty for anything else.
std::string dotted_name(const Syntax& syntax) {
  if (syntax.form == Form::Name || syntax.form == Form::String) return std::string(syntax.word);
  if (syntax.form != Form::Member) return {};
  const std::string owner = dotted_name(syntax.parts[0]);
  return owner.empty() ? owner : fmt::format("{}.{}", owner, syntax.word);
}

}  // namespace

Node Checker::call(const Syntax& syntax) {
  if (const auto function = symbols_.functions.find(syntax.word)) return external_call(syntax, *function);
  const auto* builtin = std::ranges::find(kBuiltins, syntax.word, &Builtin::name);
  if (builtin == kBuiltins.end()) {
    std::vector<std::string> known = symbols_.functions.names();
    for (const Builtin& each : kBuiltins) known.emplace_back(each.name());
    const std::string advice = advice_on_function(syntax.word);
    fail(syntax,
         fmt::format("unknown function '{}'{}", syntax.word, advice.empty() ? suggestion(syntax.word, known) : advice));
  }
  check_use(*builtin, syntax);
  if (builtin->op == Op::Constant) return make_constant(symbols_.places[named_place(syntax)].value, syntax.parts[0]);
  if (syntax.word == "inside") return inside(syntax);

  Node node = make_node(builtin->op, builtin->result, syntax);
  if (syntax.word == "raise") node.operands.push_back(self(syntax));
  std::size_t given = 0;
  for (const char kind : builtin->arguments) {
    if (kind == '|') continue;
    if (given < syntax.parts.size()) {
      add_argument(kind, syntax.parts[given++], node);
    } else {
      add_default(kind, syntax, node);
    }
  }
  node = finish_call(syntax, std::move(node));
  return builtin->effect == Effect::Pure && node.op == builtin->op ? fold(std::move(node)) : node;
}

Node Checker::external_call(const Syntax& syntax, std::uint32_t function) {
  need_world(syntax);
  Node node = make_node(Op::Call, Dynamic, syntax, function);
  for (const Syntax& argument : syntax.parts) node.operands.push_back(convert(expression(argument), Dynamic, argument));
  return node;
}

void Checker::check_use(const Builtin& builtin, const Syntax& syntax) const {
  const std::size_t bar = builtin.arguments.find('|');
  const std::size_t most = builtin.arguments.size() - (bar == std::string_view::npos ? 0 : 1);
  const std::size_t given = syntax.parts.size();
  if (given < std::min(bar, most) || given > most) {
    fail(syntax, fmt::format("wrong number of arguments ({}) for {}{}", given, builtin.usage,
                             advice_on_arguments(syntax.word)));
  }
  if (builtin.effect != Effect::Pure) need_world(syntax);
  if (builtin.effect == Effect::Senses || (builtin.op == Op::Count && given == 2)) self(syntax);
  if (builtin.effect == Effect::Changes && (in_filter_ || context_.mode != Mode::Act)) {
    fail(syntax, fmt::format("'{}' cannot be used {}: it would change the run", syntax.word,
                             in_filter_ ? "after 'where'" : "in code that only observes"));
  }
  if (builtin.effect == Effect::Totals && context_.mode != Mode::Observe) {
    fail(syntax, fmt::format("'{}' is a total, for [[expect]] and [metrics] only", syntax.word));
  }
}

void Checker::add_argument(char kind, const Syntax& argument, Node& call) {
  switch (kind) {
    case 's': select(argument, call); return;
    case 'm':
      call.immediate = selected_state(argument);
      if (call.immediate == kAnyState) fail(argument, "spawn needs one machine or state, not 'any'");
      context_.usage.spawned.insert(static_cast<StateId>(call.immediate));
      return;
    case 'E': {
      const auto outer = std::exchange(subject_, static_cast<StateId>(call.immediate));
      call.measure.push_back(settled(argument));
      subject_ = outer;
      call.type = call.measure[0].type;
      if (call.type != Number && call.type != Duration) fail_type(argument, "a number or a duration", call.type);
      return;
    }
    case 'p':
    case 'h':
    case 'g': call.operands.push_back(place(argument, kind == 'g')); return;
    case 'N': call.operands.push_back(typed(argument, Type::Npc)); return;
    case 'e': call.operands.push_back(event(argument)); return;
    case 'q': call.operands.push_back(expression(argument)); return;
    default: call.operands.push_back(typed(argument, Type::Number));
  }
}

void Checker::add_default(char kind, const Syntax& syntax, Node& call) const {
  if (kind == 'h') {
    call.operands.push_back(make_node(Op::PlaceOf, StaticType::Point, syntax, 0, self(syntax)));
  } else {
    call.operands.push_back(make_constant(Value::number(kind == 'r' ? kNoRadius : 0), syntax));
  }
}

// The few functions that their row in the table does not fully describe.
Node Checker::finish_call(const Syntax& syntax, Node call) {
  if (call.op == Op::Min || call.op == Op::Max) {
    return arithmetic(call.op, syntax, std::move(call.operands[0]), std::move(call.operands[1]));
  }
  if (call.op == Op::Abs) {
    call.type = call.operands[0].type == Duration ? Duration : Number;
    call.operands[0] = convert(std::move(call.operands[0]), call.type, syntax.parts[0]);
  }
  if (call.op == Op::Count && syntax.parts.size() == 1 && context_.mode == Mode::Observe) {
    call.op = Op::Total;
    call.operands.clear();
  }
  if ((call.op == Op::GoTo || call.op == Op::Chance) && call.operands[0].op == Op::Constant) {
    context_.usage.constant_calls.push_back({call.op, call.operands[0].immediate, source_.locate(syntax.offset)});
  }
  if (call.op == Op::Entered && syntax.parts[0].form == Form::Where) {
    fail(syntax.parts[0], "'entered' counts past entries, so it takes no 'where'");
  }
  return call;
}

std::uint32_t Checker::named_place(const Syntax& call) const {
  const Syntax& name = call.parts[0];
  if (name.form != Form::String)
    fail(name, fmt::format("a place's name goes in quotes, as in {}(\"gate\")", call.word));
  if (const auto found = symbols_.places.find(name.word)) return *found;
  fail(name, symbols_.unknown_place(name.word));
}

// Four comparisons with the area's edges.
Node Checker::inside(const Syntax& syntax) {
  const auto [first, last] = symbols_.place_cells[named_place(syntax)];
  Node where = syntax.parts.size() == 2 ? place(syntax.parts[1], true)
                                        : make_node(Op::PlaceOf, StaticType::Point, syntax, 0, self(syntax));
  const std::uint32_t kept = declare({"", StaticType::Point}, syntax);
  const auto compare = [&](Op axis, Op order, std::int64_t edge) {
    return make_node(order, Boolean, syntax, 0,
                     make_node(axis, Number, syntax, 0, make_node(Op::Local, StaticType::Point, syntax, kept)),
                     make_constant(Value::number(to_fixed(edge)), syntax));
  };
  const Node no = make_constant(Value::boolean(false), syntax);
  const auto between = [&](Op axis, std::int64_t low, std::int64_t high) {
    return make_if(syntax, compare(axis, Op::GreaterEqual, low), compare(axis, Op::Less, high + 1), no);
  };
  return make_node(Op::Sequence, Boolean, syntax, 0, make_node(Op::SetLocal, Nothing, syntax, kept, std::move(where)),
                   make_if(syntax, between(Op::PointX, first.x, last.x), between(Op::PointY, first.y, last.y), no));
}

StateId Checker::selected_state(const Syntax& syntax) const {
  const std::string path = dotted_name(syntax);
  if (path.empty()) fail(syntax, fmt::format("expected the name of a machine or state, not '{}'", syntax.text));
  const auto machine = machine_of(subject_);
  if (const auto state = symbols_.find_selector(path, machine)) return *state;
  const Syntax* first = &syntax;
  while (first->form == Form::Member) first = first->parts.data();
  fail(*first, symbols_.unknown_selector(path, machine));
}

void Checker::select(const Syntax& syntax, Node& call) {
  const StateId state = selected_state(syntax.form == Form::Where ? syntax.parts[0] : syntax);
  call.immediate = state;
  if (syntax.form != Form::Where) return;
  call.candidate = declare({"it", Npc, machine_of(state)}, syntax);
  const bool outer = std::exchange(in_filter_, true);
  Node filter = condition(syntax.parts[1]);
  in_filter_ = outer;
  locals_[call.candidate].name = {};
  if (filter.op != Op::Constant || filter.immediate == 0) call.filter.push_back(std::move(filter));
}

Node Checker::selector_as_subject(const Syntax& syntax, StateId& state) {
  state = selected_state(syntax.form == Form::Where ? syntax.parts[0] : syntax);
  subject_ = state;
  Node selection;
  select(syntax, selection);
  if (selection.filter.empty()) return make_constant(Value::boolean(true), syntax);
  return make_node(Op::Sequence, Boolean, syntax, 0,
                   make_node(Op::SetLocal, Nothing, syntax, selection.candidate, self(syntax)),
                   std::move(selection.filter[0]));
}

Node Checker::event(const Syntax& syntax) {
  if (syntax.form != Form::Name && syntax.form != Form::String) {
    fail(syntax, fmt::format("expected the name of an event, not '{}'", syntax.text));
  }
  return make_node(Op::Constant, Number, syntax,
                   context_.usage.note_sending(std::string(syntax.word), source_.locate(syntax.offset)));
}

}  // namespace npcsim::lang
