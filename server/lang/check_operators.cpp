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
  if (!is_quantity(type) && type != StaticType::Point) fail_type(operand, "a number, a duration or a point", type);
  const Op subtraction = type == StaticType::Point ? Op::SubtractPoints : Op::Subtract;
  return fold(make_node(subtraction, type, syntax, 0, make_node(Op::Constant, type, syntax), std::move(value)));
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

// A chain of `or`s. As in Lua, `test and value or ...` chooses among values that are never false.
Node Checker::either(const Syntax& syntax) {
  struct Choice {
    const Syntax* joint;  // the `or` before it
    const Syntax* written;
    std::optional<Node> test;
    Node value;
  };
  std::vector<Choice> choices;
  const Syntax* first = &syntax;
  for (; first->form == Form::Binary && first->word == "or"; first = first->parts.data()) {
    choices.push_back({first, &first->parts[1]});
  }
  choices.push_back({&syntax, first});
  std::ranges::reverse(choices);

  std::vector<Node*> values;
  bool all_have_tests = true;
  for (Choice& choice : choices) {
    const bool is_last = &choice == &choices.back();
    const bool has_test = !is_last && choice.written->form == Form::Binary && choice.written->word == "and";
    if (has_test) choice.test = expression(choice.written->parts[0]);
    choice.value = expression(has_test ? choice.written->parts[1] : *choice.written);
    values.push_back(&choice.value);
    all_have_tests = all_have_tests && (has_test || is_last);
  }
  const auto known = std::ranges::find_if(values, [](const Node* value) { return value->type != Dynamic; });
  const StaticType type = known == values.end() ? Dynamic : (*known)->type;
  if (all_have_tests && (is_quantity(type) || type == StaticType::Point || type == Enum)) {
    unify(values);
    Node result = std::move(choices.back().value);
    for (auto choice = choices.rbegin() + 1; choice != choices.rend(); ++choice) {
      Node test = truth_of(std::move(*choice->test), choice->written->parts[0]);
      result = make_if(*choice[-1].joint, std::move(test), std::move(choice->value), std::move(result));
    }
    return result;
  }

  std::optional<Node> result;
  for (Choice& choice : choices) {
    if (choice.test) choice.value = both(*choice.written, std::move(*choice.test), std::move(choice.value));
    result =
        result ? first_that_holds(*choice.joint, std::move(*result), std::move(choice.value)) : std::move(choice.value);
  }
  return std::move(*result);
}

Node Checker::first_that_holds(const Syntax& syntax, Node left, Node right) {
  const Syntax& first = syntax.parts[0];
  const Syntax& second = syntax.parts[1];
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
  if (left.type == Enum && right.type == Enum) {
    if (left.enumeration != kSeveralEnums && (left.op != Op::Constant || right.op == Op::Constant)) {
      right = as_enum(std::move(right), left.enumeration, syntax.parts[1]);
    } else if (right.enumeration != kSeveralEnums) {
      left = as_enum(std::move(left), right.enumeration, syntax.parts[0]);
    }
  }
  if (left.type != right.type) {
    fail(syntax, fmt::format("'{}' cannot compare {} with {}", syntax.word, describe(left.type), describe(right.type)));
  }
  return fold(make_node(equal ? Op::Equal : Op::NotEqual, Boolean, syntax, 0, std::move(left), std::move(right)));
}

// Beside a point, or beside another NPC, an NPC stands for its place.
std::optional<Node> Checker::point_arithmetic(Op op, const Syntax& syntax, Node& left, Node& right) const {
  constexpr StaticType kPoint = StaticType::Point;
  const auto is_place = [](const Node& node) { return node.type == kPoint || node.type == Npc; };
  const auto as_point = [&](Node& node) {
    if (node.type == kPoint) return std::move(node);
    return make_node(node.type == Npc ? Op::PlaceOf : Op::UnwrapPlace, kPoint, syntax, 0, std::move(node));
  };
  if (op == Op::Add || op == Op::Subtract) {
    const bool fits = (is_place(left) && is_place(right)) || (left.type == kPoint && right.type == Dynamic) ||
                      (left.type == Dynamic && right.type == kPoint);
    if (!fits) return std::nullopt;
    return make_node(op == Op::Add ? Op::AddPoints : Op::SubtractPoints, kPoint, syntax, 0, as_point(left),
                     as_point(right));
  }
  const auto is_factor = [](const Node& node) { return node.type == Number || node.type == Dynamic; };
  if (op == Op::Multiply && is_factor(left) && right.type == kPoint) {
    return make_node(Op::ScaleByPoint, kPoint, syntax, 0, convert(std::move(left), Number, syntax), std::move(right));
  }
  if ((op != Op::Multiply && op != Op::Divide) || left.type != kPoint || !is_factor(right)) return std::nullopt;
  return make_node(op == Op::Multiply ? Op::ScalePoint : Op::DividePoint, kPoint, syntax, 0, std::move(left),
                   convert(std::move(right), Number, syntax));
}

Node Checker::arithmetic(Op op, const Syntax& syntax, Node left, Node right) const {
  if (std::optional<Node> point = point_arithmetic(op, syntax, left, right)) return fold(std::move(*point));
  const bool scales = op == Op::Multiply || op == Op::Divide;
  const StaticType assumed = !scales && (left.type == Duration || right.type == Duration) ? Duration : Number;
  if (left.type == Dynamic) left = convert(std::move(left), assumed, syntax);
  if (right.type == Dynamic) right = convert(std::move(right), assumed, syntax);
  const StaticType type = result_of(op, left.type, right.type);
  if (type == Nothing) {
    std::string_view advice;
    if (!scales && is_quantity(left.type) && is_quantity(right.type))
      advice = "; give the number a unit, as in 300ms or 2s, or divide the duration by 1s";
    if (left.type == StaticType::Point) advice = "; points add, subtract and scale, as in here + point(1, 0) * 2";
    fail(syntax,
         fmt::format("'{}' cannot take {} and {}{}", syntax.word, describe(left.type), describe(right.type), advice));
  }
  return fold(make_node(op, type, syntax, 0, std::move(left), std::move(right)));
}

Node Checker::fold(Node node) const {
  if (!std::ranges::all_of(node.operands, [](const Node& operand) { return operand.op == Op::Constant; })) return node;
  try {
    Operands operands{};
    std::ranges::transform(node.operands, operands.begin(), &Node::immediate);
    const std::int64_t bits = evaluate_pure(node.op, operands);
    return {.op = Op::Constant, .type = node.type, .immediate = bits, .offset = node.offset};
  } catch (const InputError& failure) {
    // Code that runs may never get here, as in `if n > 0 then share = 1 / n end`.
    if (context_.mode != Mode::Constant) return node;
    throw InputError(code_.locate(node.offset), failure.diagnostics().front().message);
  }
}

}  // namespace npcsim::lang
