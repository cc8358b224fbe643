#include "boundary.hpp"

#include <fmt/core.h>

#include "lang/arithmetic.hpp"

namespace npcsim::api {
namespace {

struct ToValue {
  Value operator()(std::monostate /*nil*/) const { return Value::nil(); }
  Value operator()(bool truth) const { return Value::boolean(truth); }
  Value operator()(double number) const { return Value::number(to_number(number)); }
  Value operator()(std::chrono::microseconds length) const { return Value::duration(length.count()); }
  Value operator()(Vec2 place) const { return Value::point(to_point(place)); }
  Value operator()(Npc npc) const { return Value::npc(npc.id); }
};

}  // namespace

Fixed to_number(double number) {
  if (const std::optional<Fixed> nearest = fixed_from_double(number)) return *nearest;
  throw Error(fmt::format("{} is not a number that a world can hold", number));
}

Point to_point(Vec2 place) {
  return reporting_errors([&] { return lang::make_point(to_number(place.x), to_number(place.y)); });
}

Value to_value(const Datum& datum) { return std::visit(ToValue(), datum); }

Datum to_datum(Value value) {
  switch (value.type) {
    case Type::Number: return to_double(value.bits);
    case Type::Duration: return std::chrono::microseconds(value.bits);
    case Type::Boolean: return value.is_true();
    case Type::Point: return Vec2{to_double(unpack_point(value.bits).x), to_double(unpack_point(value.bits).y)};
    case Type::Enum:
      throw Error(fmt::format("'{}' is a name, which a Datum cannot hold; use get_name or evaluate_name", value.name));
    case Type::Npc: break;
  }
  return value.is_nil() ? Datum() : Npc{static_cast<NpcId>(value.bits)};
}

SourceText code_from(const std::string& origin, std::string code) {
  auto file = std::make_shared<const SourceFile>(SourceFile{"<" + origin + ">", code});
  return {std::move(code), {std::move(file), 1, 1}};
}

const fsm::StateRow& row_of(const fsm::Table& table, StateId state) {
  if (state >= table.states().size()) throw Error(fmt::format("there is no state number {}", state));
  return table.state(state);
}

}  // namespace npcsim::api
