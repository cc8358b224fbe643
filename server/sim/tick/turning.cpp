// Turns each NPC that has a facing, just before it walks.
#include "core/angles.hpp"
#include "sim/npc/walker.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

// A body that steps aside looks up to 45 degrees that way, but one that is pushed back does not turn round.
std::optional<Fixed> walking_bearing(const Engine& engine, Slot slot) {
  const NpcStore& npcs = engine.npcs;
  if (!npcs.has(slot, kRouted)) return std::nullopt;
  if (engine.radius_of(slot) == 0) return bearing_between({}, {npcs.span_x[slot], npcs.span_y[slot]});
  const Body& body = engine.crowd[npcs.body[slot]];
  const std::optional<Fixed> ahead = bearing_between(npcs.position(slot), body.aim);
  if (!ahead || body.step == 0) return ahead;
  const Point heading = unpack_pair(engine.crowd.shown(npcs.body[slot]).heading);
  const Point velocity = unpack_pair(engine.crowd.shown(npcs.body[slot]).velocity);
  const std::int32_t sideways =
      std::clamp((heading.x * velocity.y - heading.y * velocity.x) / body.step, -kUnit, kUnit);
  // Less than this is rounding, and would make a straight walk waver.
  constexpr std::int32_t kLeast = kUnit / 64;
  return *ahead + (std::abs(sideways) < kLeast ? 0 : sideways * (kFullTurn / 8 / kUnit));
}

}  // namespace

void turn(Engine& engine) {
  NpcStore& npcs = engine.npcs;
  const Micros tick = engine.program->tick_length;
  engine.for_slots(0, [&](Worker& /*worker*/, Slot begin, Slot end) {
    for (Slot slot = begin; slot < end; ++slot) {
      const program::MachineCode& machine = *engine.plans[npcs.state[slot]].machine;
      const std::uint32_t column = machine.field_columns[lang::kFacingField];
      if (column == lang::kNoColumn) continue;
      const Point watched = machine.gaze_column == lang::kNoColumn
                                ? lang::kNowhere
                                : unpack_point(npcs.values.at(slot, machine.gaze_column));
      const std::optional<Fixed> wanted =
          watched == lang::kNowhere ? walking_bearing(engine, slot) : bearing_between(npcs.position(slot), watched);
      Fixed& facing = npcs.values.at(slot, column);
      if (!wanted || *wanted == facing) continue;
      const Fixed speed = engine.field_of(slot, lang::kTurnSpeedField);
      const Int128 allowed = Int128{speed} * tick + kMicrosPerSecond - 1;
      const Fixed most = speed >= lang::kInstantTurn || allowed >= Int128{kFullTurn} * kMicrosPerSecond
                             ? kFullTurn
                             : static_cast<Fixed>(allowed) / kMicrosPerSecond;
      facing = within_turn(facing + std::clamp(turn_between(facing, *wanted), -most, most));
      npcs.seen_values.at(slot, column) = facing;
    }
  });
}

}  // namespace npcsim::sim
