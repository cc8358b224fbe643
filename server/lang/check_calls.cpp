// Calls of built-in and external functions.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/advice.hpp"
#include "lang/arithmetic.hpp"
#include "lang/builtins.hpp"
#include "lang/checker.hpp"
#include "lang/entry_call.hpp"

namespace npcsim::lang {

Node Checker::call(const Syntax& syntax) {
  const bool starts_entry = !context_.entry.empty() && syntax.offset < code_.source.text.size();
  if (starts_entry && syntax.word == kArgumentFunctionName) return external_call(syntax, kArgumentFunction);
  if (starts_entry && syntax.word == kResultFunctionName) return external_call(syntax, kResultFunction);
  if (const auto function = symbols_.externals.find(syntax.word); function && syntax.word != context_.entry)
    return external_call(syntax, *function);
  if (const auto function = symbols_.functions.find(syntax.word))
    return inline_call(syntax, symbols_.functions[*function]);
  if (context_.broken.contains(syntax.word) && find_builtin(syntax.word) == nullptr) throw AlreadyReported{};
  const Builtin* builtin = find_builtin(syntax.word);
  if (builtin == nullptr) {
    std::vector<std::string> known = symbols_.externals.names();
    for (const UserFunction& each : symbols_.functions) known.push_back(each.name);
    for (const Builtin& each : kBuiltins) known.emplace_back(each.name);
    const std::string advice = advice_on_function(syntax.word);
    fail(syntax,
         fmt::format("unknown function '{}'{}", syntax.word, advice.empty() ? suggestion(syntax.word, known) : advice));
  }
  std::optional<Node> first;
  if (builtin->op == Op::Wander && syntax.parts.size() == 1) {
    const std::string_view word = syntax.parts[0].word;
    if (symbols_.places.find(word) && std::ranges::count(kFieldNames, word) == 0 && word != "value")
      refuse_bare_place(syntax.parts[0], builtin->name);
    first = area_or_value(syntax.parts[0]);
    if (first->type == Enum) builtin = find_builtin(Op::WanderIn);
  }
  check_use(*builtin, syntax);
  if (const auto machine = machine_of(scope_.subject)) context_.usage.calls.emplace(*machine, builtin->op);

  Node node = make_node(builtin->op, builtin->result, syntax);
  if (builtin->result == Enum)
    node.enumeration = builtin->op == Op::Terrain ? symbols_.terrain_enum : symbols_.area_enum;
  node.everyone = takes_in_everyone(*builtin, syntax);
  std::size_t given = 0;
  for (const Parameter& parameter : builtin->parameters) {
    if (first && given == 0) {
      const Syntax& argument = syntax.parts[given++];
      node.operands.push_back(builtin->op == Op::WanderIn ? as_enum(std::move(*first), symbols_.area_enum, argument)
                                                          : convert(std::move(*first), Number, argument));
    } else if (given < syntax.parts.size()) {
      add_argument(parameter.kind, syntax.parts[given++], node);
    } else {
      add_default(parameter, syntax, node);
    }
  }
  if (builtin->parameters.has(Argument::Quantity)) settle_quantities(syntax, node);
  note_if_slow(*builtin, node);
  node = finish_call(syntax, std::move(node));
  return is_pure(node.op) ? fold(std::move(node)) : node;
}

Node Checker::external_call(const Syntax& syntax, std::uint32_t function) {
  need_world(syntax);
  Node node = make_node(Op::Call, Dynamic, syntax, function);
  for (const Syntax& part : syntax.parts) {
    with_argument(part, [&](const Syntax& argument) {
      const bool is_text = argument.form == Form::String;
      node.operands.push_back(is_text ? make_node(Op::Text, Dynamic, argument)
                                      : convert(expression(argument), Dynamic, argument));
      if (is_text) node.operands.back().name = argument.word;
    });
  }
  return node;
}

bool Checker::takes_in_everyone(const Builtin& builtin, const Syntax& syntax) const {
  return builtin.effect == Effect::Observes || (builtin.effect == Effect::Gathers && context_.mode == Mode::Observe &&
                                                syntax.parts.size() == builtin.parameters.required());
}

void Checker::check_use(const Builtin& builtin, const Syntax& syntax) const {
  const std::size_t given = syntax.parts.size();
  if (given < builtin.parameters.required() || given > builtin.parameters.size() ||
      (builtin.op == Op::Random && given == 1)) {
    fail(syntax, fmt::format("wrong number of arguments ({}) for {}{}", given, builtin.usage(),
                             advice_on_arguments(syntax.word)));
  }
  if (builtin.effect != Effect::Pure) need_world(syntax);
  if (builtin.effect == Effect::Senses || (builtin.effect == Effect::Gathers && !takes_in_everyone(builtin, syntax))) {
    self(syntax);
    if (scope_.stand_in) {
      fail(syntax, fmt::format("'{}' cannot be asked for another NPC; write this expression with 'it' as the candidate",
                               syntax.word));
    }
  }
  if (builtin.effect == Effect::Changes) need_to_act(syntax, syntax.word);
  if (builtin.effect == Effect::Observes && context_.mode != Mode::Observe) {
    fail(syntax, fmt::format("'{}' is a total, for [[expect]] and [metrics] only", syntax.word));
  }
}

void Checker::add_argument(Argument kind, const Syntax& argument, Node& call) {
  switch (kind) {
    case Argument::Selector: select(argument, call); return;
    case Argument::Machine:
      call.immediate = selected_state(argument);
      if (call.immediate == kAnyState) fail(argument, "spawn needs one machine or state, not 'any'");
      context_.usage.spawned.insert(static_cast<StateId>(call.immediate));
      return;
    case Argument::Measure: add_measure(argument, call); return;
    case Argument::Place:
    case Argument::PlaceOrNil: call.operands.push_back(place(argument, kind == Argument::PlaceOrNil)); return;
    case Argument::Area: call.operands.push_back(area(argument, call)); return;
    case Argument::Terrain: call.operands.push_back(of_enum(argument, symbols_.terrain_enum)); return;
    case Argument::Npc: call.operands.push_back(typed(argument, Type::Npc)); return;
    case Argument::Point: call.operands.push_back(typed(argument, Type::Point)); return;
    case Argument::Event: call.operands.push_back(event(argument, call)); return;
    case Argument::Emitted: call.operands.push_back(emitted_name(argument)); return;
    case Argument::Quantity: call.operands.push_back(expression(argument)); return;
    case Argument::Number:
    case Argument::Radius: call.operands.push_back(typed(argument, Type::Number)); return;
  }
}

void Checker::add_default(const Parameter& parameter, const Syntax& syntax, Node& call) const {
  if (parameter.kind == Argument::Place || parameter.kind == Argument::PlaceOrNil) {
    call.operands.push_back(make_node(Op::PlaceOf, StaticType::Point, syntax, 0, self(syntax)));
  } else {
    call.operands.push_back(make_node(Op::Constant, parameter.kind == Argument::Point ? StaticType::Point : Number,
                                      syntax, parameter.fallback));
  }
}

// They are all numbers or all durations, and so is the result.
void Checker::settle_quantities(const Syntax& syntax, Node& call) const {
  if (std::ranges::count(call.operands, Duration, &Node::type) > 0) call.type = Duration;
  for (std::size_t at = 0; at < syntax.parts.size(); ++at) {
    call.operands[at] = convert(std::move(call.operands[at]), call.type, syntax.parts[at]);
  }
}

// The few functions that their row in the table does not fully describe.
Node Checker::finish_call(const Syntax& syntax, Node call) {
  if (call.op == Op::NamedArea) {
    Node area = std::move(call.operands[0]);
    area.type = Enum;
    area.enumeration = symbols_.area_enum;
    return area;
  }
  if (call.op == Op::NamedPlace && call.operands[0].op == Op::Constant) {
    return make_constant(Value::point(symbols_.area(call.operands[0].immediate).centre), syntax.parts[0]);
  }
  if ((call.op == Op::GoTo || call.op == Op::Chance) && call.operands[0].op == Op::Constant) {
    context_.usage.constant_calls.push_back(
        {call.op, call.operands[0].immediate, code_.locate(syntax.offset), machine_of(scope_.subject)});
  }
  if (call.op == Op::Stuck && context_.mode == Mode::Act)
    context_.usage.constant_calls.push_back({call.op, 0, code_.locate(syntax.offset), machine_of(scope_.subject)});
  if (call.op == Op::GoTo || call.op == Op::GoNear) {
    Node& goal = call.operands[0];
    if (goal.op == Op::PlaceOrNowhere || goal.op == Op::UnwrapPlace) goal.immediate = kIsGoal;
  }
  if (call.op == Op::Entered && (syntax.parts[0].form == Form::Where || !call.filter.empty())) {
    fail(syntax.parts[0], "'entered' counts past entries, so it takes no 'where'");
  }
  return call;
}

}  // namespace npcsim::lang
