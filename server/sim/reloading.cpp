// Carries a running world over to edited rules. States, variables and transitions are matched by name.
#include <fmt/core.h>

#include <algorithm>

#include "sim/behaviour.hpp"
#include "sim/checkpoint.hpp"
#include "sim/phases.hpp"
#include "sim/state_reader.hpp"

namespace npcsim::sim {
namespace {

bool same_constant(const lang::Code& a, const lang::Code& b) {
  return a.tree.op == lang::Op::Constant && b.tree.op == lang::Op::Constant && a.tree.immediate == b.tree.immediate;
}

class Migration {
 public:
  // What only code can work out, once the world stands again.
  struct Gap {
    NpcId npc = kNoNpc;
    StateId timer_state = kNoState;  // none for a variable
    std::uint32_t number = 0;        // the column, or the timer among its state's
  };

  Migration(const program::Program& from, const program::Program& to) : from_(from), to_(to) {
    for (const fsm::StateRow& state : from.table().states())
      new_states_.push_back(to.table().find_state(state.full_name).value_or(kNoState));
    for (const fsm::StateRow& state : to.table().states())
      old_states_.push_back(from.table().find_state(state.full_name).value_or(kNoState));
  }

  WorldState migrate(const WorldState& before) {
    WorldState after{.seed = before.seed,
                     .tick = before.tick,
                     .next_id = before.next_id,
                     .transition_count = before.transition_count,
                     .births = before.births,
                     .route_points = before.route_points};
    for (const lang::Symbol& variable : to_.symbols.world) {
      const auto old = match(variable, from_.symbols.world);
      after.world.push_back(old ? before.world[*old] : variable.value.bits);
    }
    for (const Cell cell : before.flipped_walls) {
      if (from_.scenario.map->walls.open(cell) == to_.scenario.map->walls.open(cell))
        after.flipped_walls.push_back(cell);
    }
    for (Birth& birth : after.births) birth.state = survivor_of(birth.state);
    migrate_counts(before, after);
    for_each_saved_npc(from_, before, [&](const SavedNpc& saved) { migrate_npc(saved, after); });
    return after;
  }

  const std::vector<Gap>& gaps() const { return gaps_; }

 private:
  static std::optional<std::uint32_t> match(const lang::Symbol& variable, const lang::NamedList<lang::Symbol>& old) {
    const auto number = old.find(variable.name);
    return number && old[*number].value.type == variable.value.type ? number : std::nullopt;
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
    std::map<std::pair<StateId, std::uint32_t>, std::uint64_t> taken;
    for (TransitionId id = 0; id < before.taken.size(); ++id) {
      const fsm::TransitionRow& row = from_.table().transition(id);
      taken[{new_states_[row.source], row.index}] = before.taken[id];
    }
    for (const fsm::TransitionRow& row : to_.table().transitions())
      after.taken.push_back(taken[{row.source, row.index}]);
  }

  void migrate_npc(const SavedNpc& saved, WorldState& after) {
    NpcRecord& record = after.npcs.emplace_back(saved.record);
    record.state = to_.table().innermost(survivor_of(saved.record.state));
    const std::size_t machine = to_.table().state(record.state).machine;
    const std::size_t first_value = after.values.size();
    migrate_values(saved, machine, after.values);
    if (old_states_[record.state] != saved.record.state)
      after.values[first_value + lang::kEnteredColumn] = after.tick * to_.tick_length;

    after.timers.resize(after.timers.size() + to_.machines[machine].timers, kNever);
    migrate_timers(saved, record.state, std::span(after.timers).last(to_.machines[machine].timers));

    const std::size_t first_history = after.histories.size();
    after.histories.resize(first_history + to_.machines[machine].histories, kNoState);
    for (const StateId old : saved.histories) {
      if (old == kNoState || new_states_[old] == kNoState) continue;
      const auto& history = to_.states[to_.table().state(new_states_[old]).parent].history;
      if (history) after.histories[first_history + *history] = new_states_[old];
    }
  }

  void migrate_values(const SavedNpc& saved, std::size_t machine, std::vector<std::int64_t>& values) {
    const std::size_t old_machine = from_.table().state(saved.record.state).machine;
    // An NPC that still has its machine's speed or think_every follows an edit of it.
    for (const std::uint32_t column : {lang::kSpeedColumn, lang::kThinkEveryColumn}) {
      const lang::Node& old = from_.machines[old_machine].starting_values[column].tree;
      const lang::Node& now = to_.machines[machine].starting_values[column].tree;
      const bool follows =
          old.op == lang::Op::Constant && now.op == lang::Op::Constant && saved.values[column] == old.immediate;
      values.push_back(follows ? now.immediate : saved.values[column]);
    }
    values.push_back(saved.values[lang::kEnteredColumn]);
    std::uint32_t column = lang::kFirstVarColumn;
    for (const lang::Symbol& variable : to_.symbols.vars[machine]) {
      const auto old = match(variable, from_.symbols.vars[old_machine]);
      values.push_back(old ? saved.values[lang::kFirstVarColumn + *old] : 0);
      if (!old) gaps_.push_back({saved.record.id, kNoState, column});
      ++column;
    }
  }

  // A timer runs on if its delay is unchanged, and otherwise starts now.
  void migrate_timers(const SavedNpc& saved, StateId innermost, std::span<Tick> timers) {
    for (StateId state = innermost; state != kNoState; state = to_.table().state(state).parent) {
      const StateId old = old_states_[state];
      const bool was_active = old != kNoState && from_.table().holds(old, saved.record.state);
      const std::vector<TransitionId>& declared = to_.table().state(state).timers;
      for (std::uint32_t number = 0; number < declared.size(); ++number) {
        if (was_active && number < from_.table().state(old).timers.size() &&
            same_timer(from_.table().state(old).timers[number], declared[number])) {
          timers[to_.states[state].first_timer + number] = saved.timers[from_.states[old].first_timer + number];
        } else {
          gaps_.push_back({saved.record.id, state, number});
        }
      }
    }
  }

  bool same_timer(TransitionId old, TransitionId now) const {
    const lang::Code& old_delay = from_.transitions[old].delay;
    const lang::Code& new_delay = to_.transitions[now].delay;
    if (from_.table().transition(old).trigger != to_.table().transition(now).trigger) return false;
    return same_constant(old_delay, new_delay) ||
           (new_delay.tree.op != lang::Op::Constant && old_delay.source.text == new_delay.source.text);
  }

  const program::Program& from_;
  const program::Program& to_;
  std::vector<StateId> new_states_;  // by old id
  std::vector<StateId> old_states_;  // by new id
  std::vector<Gap> gaps_;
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
  for (const Migration::Gap& gap : gaps) {
    Behaviour(engine, engine.workers[0], engine.npcs.slots.find(gap.npc)).attempt([&](Behaviour& npc) {
      if (gap.timer_state == kNoState) {
        npc.set_starting_value(gap.number, kNoNpc);
      } else {
        npc.start_timer(gap.timer_state, gap.number);
        npc.find_next_timer();
      }
    });
  }
  merge_workers(engine);
  throw_if_failed(engine);
  // Between ticks there is no phase in which these could take effect.
  engine.queue.clear();
  engine.writes.clear();
  for (const Migration::Gap& gap : gaps) engine.npcs.clear(engine.npcs.slots.find(gap.npc), kHalted);
  publish(engine);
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

}  // namespace

void reload_rules(Engine& engine, std::shared_ptr<const program::Program> program) {
  const std::shared_ptr<const program::Program> old_program = engine.program;
  refuse_what_needs_a_restart(*old_program, *program);
  const WorldState before = save_state(engine);
  const nav::Grid open_before = engine.terrain.open_cells();
  Migration migration(*old_program, *program);
  restore_state(engine, std::move(program), migration.migrate(before));
  try {
    fill_gaps(engine, migration.gaps());
  } catch (const InputError& error) {
    restore_state(engine, old_program, before);
    throw InputError(error.diagnostics());
  }
  replan_routes_through(engine, walls_added(open_before, engine.terrain.open_cells()));
}

}  // namespace npcsim::sim
