// Walks a WorldState's flat arrays NPC by NPC.
#pragma once

#include <span>
#include <string>

#include "core/error.hpp"
#include "program/program.hpp"
#include "sim/world_state.hpp"

namespace npcsim::sim {

struct SavedNpc {
  const NpcRecord& record;
  std::span<const std::int64_t> values;
  std::span<const Tick> timers;
  std::span<const StateId> histories;
  std::span<const Point> route;
};

// The innermost state of one of its machine's regions; kNoState while that is inactive.
inline StateId innermost_in(const program::Program& program, const SavedNpc& saved, std::uint32_t region) {
  if (region == 0) return saved.record.state;
  return static_cast<StateId>(saved.values[program.machine_of(saved.record.state).state_column(region)]);
}

inline bool is_active(const program::Program& program, const SavedNpc& saved, StateId state) {
  const fsm::Table& table = program.table();
  return table.state(state).machine == table.state(saved.record.state).machine &&
         table.holds(state, innermost_in(program, saved, table.state(state).region));
}

inline void require_fit(bool condition, const char* otherwise) {
  if (!condition) throw InputError(std::string("the saved state does not fit its scenario: ") + otherwise);
}

template <class Visitor>
void for_each_saved_npc(const program::Program& program, const WorldState& state, Visitor visit) {
  std::span values(state.values);
  std::span timers(state.timers);
  std::span histories(state.histories);
  std::span route_points(state.route_points);
  const auto take = [](auto& rest, std::size_t count) {
    require_fit(count <= rest.size(), "it has too few values");
    const auto taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
  };
  const fsm::Table& table = program.table();
  for (const NpcRecord& record : state.npcs) {
    require_fit(record.state < table.states().size() && table.state(record.state).initial == kNoState,
                "an NPC is in no innermost state");
    const program::MachineCode& machine = program.machines[table.state(record.state).machine];
    visit(SavedNpc{record, take(values, machine.columns.size()), take(timers, machine.timers),
                   take(histories, machine.histories), take(route_points, record.route_points)});
  }
  require_fit(values.empty() && timers.empty() && histories.empty() && route_points.empty(), "it has too many values");
}

}  // namespace npcsim::sim
