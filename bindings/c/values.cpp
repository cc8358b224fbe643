#include "values.hpp"

#include <fmt/core.h>

#include <cmath>

#include "calls.hpp"

namespace npcsim::c {
namespace {

constexpr double kMicrosInSecond = 1e6;

std::chrono::microseconds duration_from(double seconds) {
  constexpr double kLongestSeconds = 9e12;
  if (std::abs(seconds) <= kLongestSeconds) return std::chrono::microseconds(std::llround(seconds * kMicrosInSecond));
  throw Error(fmt::format("{} is not a number of seconds that a world can hold", seconds));
}

struct ToC {
  npcsim_value operator()(std::monostate /*nil*/) const { return {}; }
  npcsim_value operator()(bool truth) const { return {.type = NPCSIM_BOOLEAN, .number = truth ? 1.0 : 0.0}; }
  npcsim_value operator()(double number) const { return {.type = NPCSIM_NUMBER, .number = number}; }
  npcsim_value operator()(std::chrono::microseconds length) const {
    return {.type = NPCSIM_DURATION, .number = static_cast<double>(length.count()) / kMicrosInSecond};
  }
  npcsim_value operator()(Vec2 place) const { return {.type = NPCSIM_POINT, .point = {place.x, place.y}}; }
  npcsim_value operator()(Npc npc) const { return {.type = NPCSIM_NPC, .npc = npc.id}; }
};

}  // namespace

Datum datum_from(const npcsim_value& value) {
  switch (value.type) {
    case NPCSIM_NIL: return {};
    case NPCSIM_BOOLEAN: return value.number != 0;
    case NPCSIM_NUMBER: return value.number;
    case NPCSIM_DURATION: return duration_from(value.number);
    case NPCSIM_POINT: return vec2_from(value.point);
    case NPCSIM_NPC: return Npc{value.npc};
    default: throw Misuse(NPCSIM_ERROR_ARGUMENT, fmt::format("{} is not the type of a value", value.type));
  }
}

npcsim_value value_from(const Datum& datum) { return std::visit(ToC(), datum); }

}  // namespace npcsim::c
