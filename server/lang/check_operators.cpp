// Operators, and the folding of constants.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lang/arithmetic.hpp"
#include "lang/checker.hpp"

namespace npcsim::lang {
namespace {

Op operation_spelt(std::string_view word) {
  constexpr auto kOperations = std::to_array<std::pair<std::string_view, Op>>({{"+", Op::Add},
                                                                               {"-", Op::Subtract},
                                                                               {"*", Op::Multiply},
                                                                               {"/", Op::Divide},
                                                                               {"%", Op::Remainder},
                                                                               {"<", Op::Less},
                                                                               {"<=", Op::LessEqual},
                                                                               {">", Op::Greater},
                                                                               {">=", Op::GreaterEqual}});
  return std::ranges::find(kOperations, word, &decltype(kOperations)::value_type::first)->second;
}

bool is_quantity(StaticType type) { return type == StaticType::Number || type == StaticType::Duration; }

StaticType result_of(Op op, StaticType left, StaticType right) {
  if (!is_quantity(left) || !is_quantity(right)) return StaticType::Nothing;
  if (op == Op::Multiply || op == Op::Divide) {
    if (right == StaticType::Number) return left;
    if (op == Op::Multiply) return left == StaticType::Number ? StaticType::Duration : StaticType::Nothing;
    return left == StaticType::Duration ? StaticType::Number : StaticType::Nothing;
  }
  if (left != right) return StaticType::Nothing;
  return op >= Op::Less && op <= Op::GreaterEqual ? StaticType::Boolean : left;
}

}  // namespace

Node Checker::unary(const Syntax& syntax) {
  const Syntax& operand = syntax.parts[0];
  if (syntax.word == "not") return fold(make_node(Op::Not, Boolean, syntax, 0, condition(operand)));
  Node value = settled(operand);
  const StaticType type = value.type;
  if (!is_quantity(type)) fail_type(operand, "a number or a duration", type);
  return fold(make_node(Op::Subtract, type, syntax, 0, make_node(Op::Constant, type, syntax), std::move(value)));
}

Node Checker::binary(const Syntax& syntax) {
  if (syntax.word == "or") return either(syntax);
  Node left = expression(syntax.parts[0]);
  Node right = expression(syntax.parts[1]);
  if (syntax.word == "and") return both(syntax, std::move(left), std::move(right));
  if (syntax.word == "==" || syntax.word == "~=" || syntax.word == "!=") {
    return equality(syntax, std::move(left), std::move(right));
  }
  return arithmetic(operation_spelt(syntax.word), syntax, std::move(left), std::move(right));
}

Node Checker::both(const Syntax& syntax, Node left, Node right) const {
  Node test = truth_of(std::move(left), syntax.parts[0]);
  if (right.type == Npc) return make_if(syntax, std::move(test), std::move(right), make_constant(Value::nil(), syntax));
  return make_if(syntax, std::move(test), truth_of(std::move(right), syntax.parts[1]),
                 make_constant(Value::boolean(false), syntax));
}

Node Checker::either(const Syntax& syntax) {
  const Syntax& first = syntax.parts[0];
  const Syntax& second = syntax.parts[1];
  Node left;
  Node right;
  if (first.form == Form::Binary && first.word == "and") {
    Node test = expression(first.parts[0]);
    Node then = expression(first.parts[1]);
    right = expression(second);
    // Lua's `test and then or otherwise`, for values that are never false.
    const StaticType type = then.type == Dynamic ? right.type : then.type;
    if (is_quantity(type) || type == StaticType::Point) {
      return make_if(syntax, truth_of(std::move(test), first.parts[0]), convert(std::move(then), type, first.parts[1]),
                     convert(std::move(right), type, second));
    }
    left = both(first, std::move(test), std::move(then));
  } else {
    left = expression(first);
    right = expression(second);
  }
  if (left.type != Npc || right.type != Npc) {
    return make_if(syntax, truth_of(std::move(left), first), make_constant(Value::boolean(true), syntax),
                   truth_of(std::move(right), second));
  }
  const std::uint32_t kept = declare({"", Npc}, syntax);
  const Node found = make_node(Op::Local, Npc, syntax, kept);
  return make_node(Op::Sequence, Npc, syntax, 0, make_node(Op::SetLocal, Nothing, syntax, kept, std::move(left)),
                   make_if(syntax, truth_of(found, first), found, std::move(right)));
}

Node Checker::equality(const Syntax& syntax, Node left, Node right) const {
  const bool equal = syntax.word == "==";
  if (left.type == Dynamic || right.type == Dynamic) {
    Node same = make_node(Op::Same, Boolean, syntax, 0, convert(std::move(left), Dynamic, syntax),
                          convert(std::move(right), Dynamic, syntax));
    return equal ? same : make_node(Op::Not, Boolean, syntax, 0, std::move(same));
  }
  if (left.type != right.type) {
    fail(syntax, fmt::format("'{}' cannot compare {} with {}", syntax.word, describe(left.type), describe(right.type)));
  }
  return fold(make_node(equal ? Op::Equal : Op::NotEqual, Boolean, syntax, 0, std::move(left), std::move(right)));
}

Node Checker::arithmetic(Op op, const Syntax& syntax, Node left, Node right) const {
  const bool scales = op == Op::Multiply || op == Op::Divide;
  const StaticType assumed = !scales && (left.type == Duration || right.type == Duration) ? Duration : Number;
  if (left.type == Dynamic) left = convert(std::move(left), assumed, syntax);
  if (right.type == Dynamic) right = convert(std::move(right), assumed, syntax);
  const StaticType type = result_of(op, left.type, right.type);
  if (type == Nothing) {
    std::string_view advice;
    if (!scales && is_quantity(left.type) && is_quantity(right.type))
      advice = "; give the number a unit, as in 300ms or 2s";
    if (left.type == StaticType::Point) advice = "; work with its .x and .y, as in point(here.x + 1, here.y)";
    fail(syntax,
         fmt::format("'{}' cannot take {} and {}{}", syntax.word, describe(left.type), describe(right.type), advice));
  }
  return fold(make_node(op, type, syntax, 0, std::move(left), std::move(right)));
}

Node Checker::fold(Node node) const {
  if (!std::ranges::all_of(node.operands, [](const Node& operand) { return operand.op == Op::Constant; })) return node;
  try {
    const std::int64_t bits = apply(node.op, node.operands.front().immediate, node.operands.back().immediate);
    return {.op = Op::Constant, .type = node.type, .immediate = bits, .offset = node.offset};
  } catch (const InputError& failure) {
    // Code that runs may never get here, as in `if n > 0 then share = 1 / n end`.
    if (context_.mode != Mode::Constant) return node;
    throw InputError(source_.locate(node.offset), failure.diagnostics().front().message);
  }
}

}  // namespace npcsim::lang
