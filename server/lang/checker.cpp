// Statements, and conversions between types.
#include "lang/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace npcsim::lang {

std::string_view describe(StaticType type) {
  if (type == StaticType::Dynamic) return "a script's result";
  return type == StaticType::Nothing ? "no value" : npcsim::describe(static_cast<Type>(type));
}

std::string quoted(const Syntax& syntax) { return syntax.text.empty() ? "this" : fmt::format("'{}'", syntax.text); }

Node make_if(const Syntax& syntax, Node condition, Node then, Node otherwise) {
  if (condition.op == Op::Constant) return condition.immediate != 0 ? std::move(then) : std::move(otherwise);
  const StaticType type = then.type;
  const std::uint32_t enumeration = then.enumeration;
  Node choice = make_node(Op::If, type, syntax, 0, std::move(condition), std::move(then), std::move(otherwise));
  choice.enumeration = enumeration;
  return choice;
}

void Checker::attempt(FunctionRef<void()> step) {
  const Scope outer = scope_;
  try {
    step();
    return;
  } catch (const InputError& failure) {
    ++failures_;
    context_.errors.add(failure);
  } catch (const AlreadyReported&) {
    ++failures_;
  }
  scope_ = outer;
}

Node Checker::statement(const Syntax& syntax) {
  switch (syntax.form) {
    case Form::Block: return block(syntax);
    case Form::Local: return declaration(syntax);
    case Form::Assign: return assignment(syntax);
    case Form::If: return conditional(syntax);
    case Form::For: return loop(syntax);
    case Form::Return:
      return syntax.parts.empty() ? make_node(Op::Return, Nothing, syntax)
                                  : make_node(Op::Return, Nothing, syntax, 0, expression(syntax.parts[0]));
    default: return call(syntax);
  }
}

Node Checker::block(const Syntax& syntax) {
  const std::size_t outer_locals = locals_.size();
  Node sequence = make_node(Op::Sequence, Nothing, syntax);
  for (const Syntax& part : syntax.parts) {
    const std::size_t earlier_locals = locals_.size();
    attempt([&] {
      Node step = statement(part);
      if (step.op != Op::Sequence || !step.operands.empty()) sequence.operands.push_back(std::move(step));
    });
    if (part.form != Form::Local) locals_.resize(earlier_locals);
  }
  locals_.resize(outer_locals);
  return sequence;
}

Node Checker::declaration(const Syntax& syntax) {
  const std::size_t earlier_locals = locals_.size();
  Node value;
  attempt([&] { value = with_known_enum(expression(syntax.parts[0]), syntax.word, syntax.parts[0]); });
  LocalVariable declared = local_for(syntax.word, value);
  locals_.resize(earlier_locals);
  const std::uint32_t local = declare(std::move(declared), syntax);
  return make_node(Op::SetLocal, Nothing, syntax, local, std::move(value));
}

Node Checker::conditional(const Syntax& syntax) {
  Node test;
  attempt([&] { test = condition(syntax.parts[0]); });
  Node then = statement(syntax.parts[1]);
  return make_if(syntax, std::move(test), std::move(then), statement(syntax.parts[2]));
}

Node Checker::expression(const Syntax& syntax) {
  Node value;
  switch (syntax.form) {
    case Form::Literal: return make_constant(syntax.value, syntax);
    case Form::Unary: return unary(syntax);
    case Form::Binary: return binary(syntax);
    case Form::Name: value = name(syntax); break;
    case Form::Member: value = member(syntax); break;
    case Form::Call: value = call(syntax); break;
    case Form::String:
      if (symbols_.places.find(syntax.word))
        fail(syntax, fmt::format("to use this place, write place({})", syntax.text));
      if (symbols_.enums_of_name.contains(syntax.word))
        fail(syntax, fmt::format("in code, write {} without quotes", syntax.word));
      fail(syntax, "text in quotes can only name a place, an event or a state, or go to a Lua or native function");
    default: fail(syntax, "'where' can only follow a selector");
  }
  if (value.type == Nothing) fail(syntax, fmt::format("'{}' gives no value", syntax.word));
  if (value.op != Op::Constant || syntax.form == Form::Name) value.label = syntax.text;
  return value;
}

Node Checker::typed(const Syntax& syntax, Type wanted) {
  return convert(expression(syntax), to_static(wanted), syntax);
}

Node Checker::settled(const Syntax& syntax) {
  Node value = expression(syntax);
  return value.type == Dynamic ? convert(std::move(value), Number, syntax) : value;
}

Node Checker::condition(const Syntax& syntax) { return truth_of(expression(syntax), syntax); }

Node Checker::convert(Node value, StaticType wanted, const Syntax& syntax) const {
  const StaticType found = value.type;
  if (found == wanted) return value;
  if (wanted == Dynamic) return make_node(Op::Wrap, Dynamic, syntax, static_cast<int>(found), std::move(value));
  if (found != Dynamic || wanted == Enum) fail_type(syntax, describe(wanted), found);
  if (wanted == Boolean) return truth_of(std::move(value), syntax);
  return make_node(Op::Unwrap, wanted, syntax, static_cast<int>(wanted), std::move(value));
}

Node Checker::truth_of(Node value, const Syntax& syntax) const {
  if (value.type == Boolean) return value;
  if (value.type == Npc) return fold(make_node(Op::Exists, Boolean, syntax, 0, std::move(value)));
  if (value.type != Dynamic) fail_type(syntax, "a condition (a boolean or an NPC)", value.type);
  return make_node(Op::Truth, Boolean, syntax, 0, std::move(value));
}

Node Checker::place(const Syntax& syntax, bool nil_is_nowhere) {
  Node value = expression(syntax);
  if (value.type == StaticType::Point) return value;
  if (value.type == Dynamic) {
    return make_node(Op::UnwrapPlace, StaticType::Point, syntax, nil_is_nowhere ? 1 : 0, std::move(value));
  }
  if (value.type == Enum && value.enumeration == symbols_.area_enum)
    fail(syntax, fmt::format("expected a place, but '{0}' is an area; its middle is place({0})", syntax.text));
  if (value.type != Npc) fail_type(syntax, "a place (a point or an NPC)", value.type);
  return make_node(nil_is_nowhere ? Op::PlaceOrNowhere : Op::PlaceOf, StaticType::Point, syntax, 0, std::move(value));
}

Checker::LocalVariable Checker::local_for(std::string_view name, const Node& value) const {
  return {name, value.type, value.enumeration, selected_by(value), is_sure(value)};
}

std::uint32_t Checker::declare(LocalVariable local, const Syntax& syntax) {
  constexpr std::size_t kMaxLocals = 200;
  if (locals_.size() == kMaxLocals) fail(syntax, fmt::format("code may have at most {} locals at once", kMaxLocals));
  locals_.push_back(std::move(local));
  locals_needed_ = std::max(locals_needed_, locals_.size());
  return static_cast<std::uint32_t>(locals_.size() - 1);
}

void Checker::warn(const Syntax& syntax, std::string message) const {
  context_.usage.warnings.push_back({code_.locate(syntax.offset), std::move(message), Severity::Warning});
}

void Checker::fail(const Syntax& syntax, std::string message) const {
  throw InputError(code_.locate(syntax.offset), std::move(message));
}

void Checker::fail_type(const Syntax& syntax, std::string_view wanted, StaticType found) const {
  std::string advice;
  if (found == Number && wanted == describe(Duration)) advice = "; give it a unit, as in 300ms or 2s";
  if (found == Duration && wanted == describe(Number)) advice = "; divide it by 1s for its seconds";
  if (found == Npc && wanted == describe(StaticType::Point)) advice = "; its position is its '.here'";
  fail(syntax, fmt::format("expected {}, but {} is {}{}", wanted, quoted(syntax), describe(found), advice));
}

}  // namespace npcsim::lang
