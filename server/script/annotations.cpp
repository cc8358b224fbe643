// lua/annotations.lua has what is written by hand, and marks where the tables' fields and functions go.
#include "script/annotations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "lang/builtins.hpp"
#include "lang/fields.hpp"
#include "script/modules.hpp"

namespace npcsim::script {
namespace {

std::string_view lua_type_of(Type type) {
  switch (type) {
    case Type::Number:
    case Type::Duration: return "number";
    case Type::Boolean: return "boolean";
    case Type::Point: return "vec2";
    case Type::Enum: return "string";
    case Type::Npc: break;
  }
  return "NPC?";
}

std::string_view lua_type_of(lang::Argument kind) {
  using enum lang::Argument;
  switch (kind) {
    case Number:
    case Quantity:
    case Radius: return "number";
    case Point: return "vec2";
    case Place: return "Place";
    case PlaceOrNil: return "Place?";
    case Npc: return "NPC?";
    case Measure: return "fun(it: NPC): number";
    case Event:
    case Emitted:
    case Terrain:
    case Area:
    case Selector:
    case Machine: break;
  }
  return "string";
}

std::string annotate_fields() {
  std::string text;
  const auto add = [&](const auto& field) {
    text += fmt::format("---@field {} {} {}{}\n", field.name, lua_type_of(field.type), field.summary,
                        field.type == Type::Duration ? " In seconds." : "");
  };
  std::ranges::for_each(lang::kComputedFields, add);
  std::ranges::for_each(lang::kStoredFields, add);
  return text;
}

std::string annotate(const lang::Builtin& builtin) {
  std::string text = fmt::format("---{}\n", builtin.summary);
  std::vector<std::string_view> names;
  const auto add = [&](std::string_view name, bool optional, std::string_view type) {
    text += fmt::format("---@param {}{} {}\n", name, optional ? "?" : "", type);
    names.push_back(name);
  };
  for (const lang::Parameter& parameter : builtin.parameters) {
    add(parameter.name, parameter.optional, lua_type_of(parameter.kind));
  }
  if (builtin.parameters.has(lang::Argument::Radius)) add("condition", true, "Condition");
  if (builtin.result != lang::StaticType::Nothing) {
    text += fmt::format("---@return {}\n", lua_type_of(static_cast<Type>(builtin.result)));
  }
  return text + fmt::format("function {}({}) end\n\n", builtin.name, fmt::join(names, ", "));
}

}  // namespace

std::string lua_annotations() {
  std::string text(annotations_template());
  std::string functions;
  for (const lang::Builtin& builtin : lang::kBuiltins) {
    if (text.find(fmt::format("\nfunction {}(", builtin.name)) == std::string::npos) functions += annotate(builtin);
  }
  const auto fill = [&](std::string_view mark, const std::string& part) {
    text.replace(text.find(mark), mark.size(), part);
  };
  fill("-- FIELDS\n", annotate_fields());
  fill("-- FUNCTIONS\n", functions);
  return text;
}

}  // namespace npcsim::script
