// Carries a running world over to edited rules. States, variables and transitions are matched by name.
#include <fmt/core.h>

#include <algorithm>

#include "program/matching.hpp"
#include "sim/npc/behaviour.hpp"
#include "sim/npc/walker.hpp"
#include "sim/state/checkpoint.hpp"
#include "sim/state/state_reader.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

class Migration {
 public:
  // What only code can work out, once the world stands again.
  struct Gap {
    NpcId npc = kNoNpc;
    StateId timer_state = kNoState;  // none for a variable
    std::uint32_t number = 0;        // the column, or the timer among its state's
  };

  Migration(const program::Program& from, const program::Program& to)
      : from_(from),
        to_(to),
        new_states_(program::match_states(to, from)),
        old_states_(program::match_states(from, to)),
        old_transitions_(program::match_transitions(from, to)) {
    for (std::size_t machine = 0; machine < to.machines.size(); ++machine) match_columns(machine);
  }

  WorldState migrate(const WorldState& before) {
    WorldState after{.seed = before.seed,
                     .tick = before.tick,
                     .next_id = before.next_id,
                     .transition_count = before.transition_count,
                     .births = before.births,
                     .route_points = before.route_points,
                     .movements = before.movements};
    for (const lang::Symbol& variable : to_.symbols.world) {
      const auto old = match(variable, from_.symbols.world);
      const bool is_kept = old && still_fits(variable.value.type, variable.enumeration, before.world[*old]);
      after.world.push_back(is_kept ? before.world[*old] : variable.value.bits);
    }
    for (const Cell cell : before.flipped_walls) {
      if (from_.scenario.map->walls.open(cell) == to_.scenario.map->walls.open(cell))
        after.flipped_walls.push_back(cell);
    }
    for (const auto& [cell, terrain] : before.changed_terrain) {
      const auto same = to_.scenario.map->find_terrain(from_.scenario.map->terrains[terrain].name);
      if (same) after.changed_terrain.push_back({cell, *same});
    }
    for (Birth& birth : after.births) birth.state = survivor_of(birth.state);
    migrate_counts(before, after);
    for_each_saved_npc(from_, before, [&](const SavedNpc& saved) { migrate_npc(saved, after); });
    migrate_bodies(before, after);
    return after;
  }

  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  static std::optional<std::uint32_t> match(const lang::Symbol& variable, const lang::NamedList<lang::Symbol>& old) {
    const auto number = old.find(variable.name);
    return number && old[*number].value.type == variable.value.type ? number : std::nullopt;
  }

  bool still_fits(Type type, std::uint32_t enumeration, std::int64_t bits) const {
    return type != Type::Enum || to_.symbols.enums[enumeration].has(bits);
  }

  // A variable and a field may share a name, so each is matched only with its own kind.
  void match_columns(std::size_t machine) {
    const program::MachineCode& now = to_.machines[machine];
    std::vector<std::uint32_t>& sources = old_columns_.emplace_back(now.columns.size(), lang::kNoColumn);
    const StateId old_root = old_states_[to_.table().root(machine)];
    if (old_root == kNoState) return;
    const program::MachineCode& old = from_.machine_of(old_root);
    std::map<std::tuple<bool, std::string_view, Type>, std::uint32_t> known;
    const auto key = [](const program::MachineCode& code, std::uint32_t column) {
      return std::tuple(code.is_var(column), std::string_view(code.columns[column].name), code.columns[column].type);
    };
    for (std::uint32_t column = 0; column < old.columns.size(); ++column) known[key(old, column)] = column;
    for (std::uint32_t column = 0; column < now.columns.size(); ++column) {
      const program::ColumnRole role = now.columns[column].role;
      if (role != program::ColumnRole::Named && role != program::ColumnRole::Gaze) continue;
      if (const auto found = known.find(key(now, column)); found != known.end()) sources[column] = found->second;
    }
  }

  StateId survivor_of(StateId old) const {
    StateId state = old;
    while (state != kNoState && new_states_[state] == kNoState) state = from_.table().state(state).parent;
    if (state != kNoState) return new_states_[state];
    throw InputError(to_.scenario.where,
                     fmt::format("machine '{}' is gone, but NPCs still run it", from_.machine_name(old)));
  }

  void migrate_counts(const WorldState& before, WorldState& after) const {
    for (const StateId old : old_states_) after.entered.push_back(old == kNoState ? 0 : before.entered[old]);
    for (const TransitionId old : old_transitions_) after.taken.push_back(old == kNoTransition ? 0 : before.taken[old]);
  }

  void migrate_bodies(const WorldState& before, WorldState& after) const {
    for (const BodyRecord& body : before.bodies) {
      const StateId state = std::ranges::lower_bound(after.npcs, body.npc, {}, &NpcRecord::id)->state;
      if (to_.machine_of(state).field_columns[lang::kRadiusField] != lang::kNoColumn) after.bodies.push_back(body);
    }
  }

  void migrate_npc(const SavedNpc& saved, WorldState& after) {
    NpcRecord& record = after.npcs.emplace_back(saved.record);
    const StateId root = to_.table().root(to_.table().state(survivor_of(saved.record.state)).machine);
    const std::size_t machine = to_.table().state(root).machine;
    const program::MachineCode& code = to_.machines[machine];
    migrate_values(saved, machine, after.values);
    after.timers.resize(after.timers.size() + code.timers, kNever);

    const std::span<std::int64_t> values = std::span(after.values).last(code.columns.size());
    const auto child_of = [&](StateId state) { return surviving_child(saved, state); };
    to_.table().walk_down(root, child_of, [&](StateId state) {
      migrate_timers(saved, state, std::span(after.timers).last(code.timers));
      migrate_claim(saved, state, values);
      const fsm::StateRow& row = to_.table().state(state);
      if (row.initial != kNoState) return;
      if (row.region == 0) record.state = state;
      if (row.region != 0) values[code.state_column(row.region)] = state;
      const bool stays = was_active(saved, state) && from_.table().state(old_states_[state]).initial == kNoState;
      values[code.entered_column(row.region)] =
          stays ? saved.values[from_.machine_of(saved.record.state)
                                   .entered_column(from_.table().state(old_states_[state]).region)]
                : after.tick * to_.tick_length;
    });

    // New timers start in the order in which they would fire, since their delays may draw.
    std::ranges::stable_sort(timer_gaps_, {}, [&](const Gap& gap) {
      return std::pair(to_.table().state(gap.timer_state).end, -gap.timer_state);
    });
    gaps_.insert(gaps_.end(), timer_gaps_.begin(), timer_gaps_.end());
    timer_gaps_.clear();

    const std::size_t first_history = after.histories.size();
    after.histories.resize(first_history + to_.machines[machine].histories, kNoState);
    for (const StateId old : saved.histories) {
      if (old == kNoState || new_states_[old] == kNoState) continue;
      const auto& history = to_.states[to_.table().state(new_states_[old]).parent].history;
      if (history) after.histories[first_history + *history] = new_states_[old];
    }
  }

  bool was_active(const SavedNpc& saved, StateId state) const {
    return old_states_[state] != kNoState && is_active(from_, saved, old_states_[state]);
  }

  // The first of its old self's active children that remains, or else its initial one.
  StateId surviving_child(const SavedNpc& saved, StateId state) const {
    if (was_active(saved, state)) {
      for (std::uint32_t region = 0; region < from_.machine_of(saved.record.state).regions; ++region) {
        const StateId child = from_.table().child_toward(old_states_[state], innermost_in(from_, saved, region));
        if (child != kNoState && new_states_[child] != kNoState) return new_states_[child];
      }
    }
    return to_.table().state(state).initial;
  }

  // A new claim is first asked for at the next think.
  void migrate_claim(const SavedNpc& saved, StateId state, std::span<std::int64_t> values) const {
    if (to_.states[state].claim.empty() || !was_active(saved, state)) return;
    const program::StateCode& old = from_.states[old_states_[state]];
    if (old.claim.empty()) return;
    for (const program::ClaimPart part : {program::ClaimPart::Wanted, program::ClaimPart::Since}) {
      values[to_.machine_of(state).claim_column(to_.states[state].enclosing_claim.value_or(0), part)] =
          saved.values[from_.machine_of(saved.record.state).claim_column(old.enclosing_claim.value_or(0), part)];
    }
  }

  void migrate_values(const SavedNpc& saved, std::size_t machine, std::vector<std::int64_t>& values) {
    const program::MachineCode& code = to_.machines[machine];
    for (std::uint32_t column = 0; column < code.columns.size(); ++column) {
      const program::ValueColumn& about = code.columns[column];
      const std::uint32_t source = old_columns_[machine][column];
      if (source == lang::kNoColumn || !still_fits(about.type, about.enumeration, saved.values[source])) {
        values.push_back(about.fallback);
        if (!about.starting_value.empty()) gaps_.push_back({saved.record.id, kNoState, column});
        continue;
      }
      // A field that still has the constant of its machine's key follows an edit of that key.
      const lang::Node& old = from_.machine_of(saved.record.state).columns[source].starting_value.tree;
      const lang::Node& now = about.starting_value.tree;
      const bool follows = !code.is_var(column) && old.op == lang::Op::Constant && now.op == lang::Op::Constant &&
                           saved.values[source] == old.immediate;
      const bool is_facing = column == code.field_columns[lang::kFacingField];
      values.push_back(follows && !is_facing ? now.immediate : saved.values[source]);
    }
  }

  // A timer runs on if its state had one with the same delay, and otherwise starts now.
  void migrate_timers(const SavedNpc& saved, StateId state, std::span<Tick> timers) {
    const std::vector<TransitionId>& declared = to_.table().state(state).timers;
    for (std::uint32_t number = 0; number < declared.size(); ++number) {
      const TransitionId same = old_transitions_[declared[number]];
      if (same == kNoTransition || !was_active(saved, state)) {
        timer_gaps_.push_back({saved.record.id, state, number});
        continue;
      }
      const StateId old = old_states_[state];
      const std::vector<TransitionId>& earlier = from_.table().state(old).timers;
      const auto old_number = static_cast<std::size_t>(std::ranges::lower_bound(earlier, same) - earlier.begin());
      timers[to_.states[state].first_timer + number] = saved.timers[from_.states[old].first_timer + old_number];
    }
  }

  const program::Program& from_;
  const program::Program& to_;
  std::vector<StateId> new_states_;                      // by old id
  std::vector<StateId> old_states_;                      // by new id
  std::vector<TransitionId> old_transitions_;            // by new id
  std::vector<std::vector<std::uint32_t>> old_columns_;  // by new machine and column
  std::vector<Gap> gaps_;
  std::vector<Gap> timer_gaps_;  // of the NPC in hand
};

void refuse_what_needs_a_restart(const program::Program& from, const program::Program& to) {
  const nav::Grid& old_map = from.scenario.map->walls;
  const nav::Grid& new_map = to.scenario.map->walls;
  if (from.tick_length != to.tick_length) throw InputError(to.scenario.where, "a change of 'tick' needs a new run");
  if (old_map.width() != new_map.width() || old_map.height() != new_map.height()) {
    throw InputError(to.scenario.where, "a change of the map's size needs a new run");
  }
}

void fill_gaps(Engine& engine, std::span<const Migration::Gap> gaps) {
  begin_tick(engine);
  // Here a failure refuses the new rules, which is better than halting anyone.
  const bool halts = std::exchange(engine.options.halts_failing_npcs, false);
  for (const Migration::Gap& gap : gaps) {
    Behaviour(engine, engine.workers[0], engine.npcs.slots.find(gap.npc)).attempt([&](Behaviour& npc) {
      if (gap.timer_state == kNoState) {
        npc.set_starting_value(gap.number);
      } else {
        npc.start_timer(gap.timer_state, gap.number);
        npc.find_next_timer();
      }
    });
  }
  engine.options.halts_failing_npcs = halts;
  merge_workers(engine);
  throw_if_failed(engine);
  // Between ticks there is no phase in which these could take effect.
  engine.queue.clear();
  engine.writes.clear();
  for (const Migration::Gap& gap : gaps) engine.npcs.clear(engine.npcs.slots.find(gap.npc), kHalted);
  if (std::ranges::any_of(engine.workers, [](const Worker& worker) { return !worker.attached.empty(); })) carry(engine);
  publish(engine);
  if (!gaps.empty()) rebuild_claims(engine);  // capacities may be new
}

std::vector<Cell> walls_added(const nav::Grid& before, const nav::Grid& after) {
  std::vector<Cell> added;
  if (before == after) return added;
  for (std::int32_t y = 0; y < after.height(); ++y) {
    for (std::int32_t x = 0; x < after.width(); ++x) {
      if (before.open({x, y}) && !after.open({x, y})) added.push_back({x, y});
    }
  }
  return added;
}

// Each machine's open cells before a reload, by its name. Machines with one view share them.
using OpenCells = std::map<std::string, std::shared_ptr<const nav::Grid>>;

OpenCells open_cells_of(const Engine& engine) {
  std::map<nav::ViewId, std::shared_ptr<const nav::Grid>> by_view;
  OpenCells by_name;
  for (std::size_t machine = 0; machine < engine.program->machines.size(); ++machine) {
    const StateId root = engine.table().root(machine);
    auto& grid = by_view[engine.plans[root].view];
    if (!grid)
      grid = std::make_shared<const nav::Grid>(engine.landscape.ground().view(engine.plans[root].view).open_cells());
    by_name[engine.table().state(root).full_name] = grid;
  }
  return by_name;
}

void replan_after_reload(Engine& engine, const OpenCells& before) {
  std::vector<std::vector<Cell>> blocked;
  std::map<std::pair<const nav::Grid*, nav::ViewId>, std::size_t> known;
  std::vector<std::size_t> list_of(engine.program->machines.size());
  for (std::size_t machine = 0; machine < list_of.size(); ++machine) {
    const StateId root = engine.table().root(machine);
    const auto old = before.find(engine.table().state(root).full_name);
    if (old == before.end()) continue;
    const auto [list, is_new] = known.try_emplace({old->second.get(), engine.plans[root].view}, blocked.size());
    if (is_new)
      blocked.push_back(
          walls_added(*old->second, engine.landscape.ground().view(engine.plans[root].view).open_cells()));
    list_of[machine] = list->second;
  }
  replan_routes_through(engine, blocked, [&](StateId state) { return list_of[engine.table().state(state).machine]; });
}

// A route must leave room for the size that its NPC has now, and only a point keeps to its leg.
void replan_for_new_sizes(Engine& engine, const program::Program& old_program, const WorldState& before) {
  if (!engine.npcs.has_bodies && before.bodies.empty()) return;
  for_each_saved_npc(old_program, before, [&](const SavedNpc& saved) {
    const std::uint32_t column = old_program.machine_of(saved.record.state).field_columns[lang::kRadiusField];
    const Slot slot = engine.npcs.slots.find(saved.record.id);
    const Fixed radius = column == lang::kNoColumn ? 0 : saved.values[column];
    if (engine.npcs.has(slot, kRouted) && nav::size_for(radius) != nav::size_for(engine.radius_of(slot)))
      Walker(engine, engine.workers[0], slot).replan();
  });
}

}  // namespace

void reload_rules(Engine& engine, std::shared_ptr<const program::Program> program) {
  const std::shared_ptr<const program::Program> old_program = engine.program;
  refuse_what_needs_a_restart(*old_program, *program);
  const WorldState before = save_state(engine);
  const OpenCells open_before = open_cells_of(engine);
  Migration migration(*old_program, *program);
  restore_state(engine, std::move(program), migration.migrate(before));
  try {
    fill_gaps(engine, migration.gaps());
  } catch (const InputError& error) {
    restore_state(engine, old_program, before);
    throw InputError(error.diagnostics());
  }
  replan_for_new_sizes(engine, *old_program, before);
  replan_after_reload(engine, open_before);
}

}  // namespace npcsim::sim
