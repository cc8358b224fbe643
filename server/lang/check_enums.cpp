// Values of [enums]. A name that several enums have takes its enum from what it meets.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/checker.hpp"

namespace npcsim::lang {

std::optional<Node> Checker::enum_value(const Syntax& syntax) const {
  const auto owners = symbols_.enums_of_name.find(syntax.word);
  if (owners == symbols_.enums_of_name.end()) return std::nullopt;
  Node value = make_constant(Value::named(syntax.word), syntax);
  value.enumeration = owners->second.size() == 1 ? owners->second[0] : kSeveralEnums;
  return value;
}

// "job.farmer"
std::optional<Node> Checker::qualified_enum_value(const Syntax& syntax) const {
  const Syntax& owner = syntax.parts[0];
  const auto enumeration = owner.form == Form::Name ? symbols_.enums.find(owner.word) : std::nullopt;
  Node value = make_constant(Value::named(syntax.word), syntax);
  if (!enumeration || !symbols_.enums[*enumeration].has(value.immediate)) return std::nullopt;
  value.enumeration = *enumeration;
  return value;
}

// "job.haulr", where `job` is an enum, and not also a variable that has members.
void Checker::refuse_unknown_enum_value(const Syntax& syntax) {
  const Syntax& owner = syntax.parts[0];
  const auto enumeration = owner.form == Form::Name ? symbols_.enums.find(owner.word) : std::nullopt;
  if (!enumeration || (is_variable(owner.word) && expression(owner).type != Enum)) return;
  fail(syntax, fmt::format("the enum '{}' has no value '{}'{}", owner.word, syntax.word,
                           suggestion(syntax.word, symbols_.enums[*enumeration].values)));
}

Node Checker::as_enum(Node value, std::uint32_t wanted, const Syntax& syntax) const {
  if (value.type == Dynamic) {
    value = make_node(Op::UnwrapEnum, Enum, syntax, wanted, std::move(value));
  } else if (value.type != Enum) {
    fail_type(syntax, symbols_.describe_enum(wanted), value.type);
  } else if (value.enumeration == kSeveralEnums && value.op == Op::If) {
    for (Node& branch : std::span(value.operands).subspan(1)) branch = as_enum(std::move(branch), wanted, syntax);
  } else if (value.op == Op::Constant && value.enumeration == kSeveralEnums
                 ? !symbols_.enums[wanted].has(value.immediate)
                 : value.enumeration != wanted) {
    fail(syntax, fmt::format("expected {}, but {} is not one", symbols_.describe_enum(wanted), quoted(syntax)));
  }
  value.enumeration = wanted;
  return value;
}

Node Checker::with_known_enum(Node value, std::string_view variable, const Syntax& syntax) const {
  if (value.type != Enum || value.enumeration != kSeveralEnums) return value;
  if (const auto namesake = symbols_.enums.find(variable)) return as_enum(std::move(value), *namesake, syntax);
  fail(syntax, fmt::format("several enums have '{0}'; say which, as in ENUM.{0}", syntax.text));
}

// Gives them one type: that of the first whose type is known at load.
void Checker::unify(std::span<Node* const> values) const {
  const auto known = std::ranges::find_if(values, [](const Node* value) { return value->type != Dynamic; });
  if (known == values.end()) return;
  const StaticType type = (*known)->type;
  const auto of_one_enum = std::ranges::find_if(
      values, [](const Node* value) { return value->type == Enum && value->enumeration != kSeveralEnums; });
  const bool has_enum = type == Enum && of_one_enum != values.end();
  const std::uint32_t enumeration = has_enum ? (*of_one_enum)->enumeration : kSeveralEnums;
  for (Node* value : values) {
    const std::string text = value->label.empty() && value->op == Op::Constant && value->type != Dynamic
                                 ? to_string(symbols_.value_of(static_cast<Type>(value->type), value->immediate))
                                 : value->label;
    const Syntax syntax{.offset = value->offset, .text = text};
    *value = has_enum ? as_enum(std::move(*value), enumeration, syntax) : convert(std::move(*value), type, syntax);
  }
}

}  // namespace npcsim::lang
