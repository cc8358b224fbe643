// The reference's reload: everything is carried over by name, one NPC at a time.
#include <algorithm>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {
namespace {

std::optional<std::int64_t> constant_of(const lang::Code& code) {
  return code.tree.op == lang::Op::Constant ? std::optional(code.tree.immediate) : std::nullopt;
}

std::string name_of(const program::Program& program, StateId state) {
  return state == kNoState ? "" : program.table().state(state).full_name;
}

// 0 for transitions that cannot be the same one, and up to 4 for those that are most alike.
int likeness(const program::Program& from, TransitionId old, const program::Program& to, TransitionId now) {
  const fsm::TransitionRow& a = from.table().transition(old);
  const fsm::TransitionRow& b = to.table().transition(now);
  const program::TransitionCode& a_code = from.transitions[old];
  const program::TransitionCode& b_code = to.transitions[now];
  if (a.trigger != b.trigger || name_of(from, a.source) != name_of(to, b.source)) return 0;
  if (a.trigger == fsm::Trigger::Event && from.event_name(a.event) != to.event_name(b.event)) return 0;
  if (constant_of(a_code.delay) != constant_of(b_code.delay)) return 0;
  if (!constant_of(a_code.delay) && a_code.delay.whole_text() != b_code.delay.whole_text()) return 0;
  if (name_of(from, a.target) != name_of(to, b.target)) return 1;
  if (a_code.action.source.text != b_code.action.source.text) return 2;
  return a_code.guard.source.text != b_code.guard.source.text ? 3 : 4;
}

// From each new transition to its old self.
std::map<TransitionId, TransitionId> pair_transitions(const program::Program& from, const program::Program& to) {
  std::map<TransitionId, TransitionId> pairs;
  std::vector<bool> taken(from.transitions.size());
  for (int wanted = 4; wanted > 0; --wanted) {
    for (TransitionId now = 0; now < to.transitions.size(); ++now) {
      for (TransitionId old = 0; old < taken.size() && !pairs.contains(now); ++old) {
        if (taken[old] || likeness(from, old, to, now) < wanted) continue;
        taken[old] = true;
        pairs[now] = old;
      }
    }
  }
  return pairs;
}

}  // namespace

// The map's cells must be the same.
PlainWorld::PlainWorld(const program::Program& program, const PlainWorld& before)
    : program_(program),
      table_(program.table()),
      map_(*program.scenario.map),
      shared_(before.shared_),
      halts_failing_npcs_(before.halts_failing_npcs_) {
  for (const auto& [cell, terrain] : before.changed_terrain_) {
    if (const auto same = map_.find_terrain(before.map_.terrains[terrain].name))
      set_terrain({cell.second, cell.first}, *same);
  }
  const program::Program& from = before.program_;
  const std::map<TransitionId, TransitionId> pairs = pair_transitions(from, program);
  shared_.world.clear();
  for (const lang::Symbol& variable : program.symbols.world) {
    const auto old = from.symbols.world.find(variable.name);
    const bool kept = old && from.symbols.world[*old].value.type == variable.value.type &&
                      still_fits(variable.value.type, variable.enumeration, before.shared_.world[*old]);
    shared_.world.push_back(kept ? before.shared_.world[*old] : variable.value.bits);
  }
  shared_.entered.clear();
  for (const fsm::StateRow& row : table_.states()) {
    const auto old = from.table().find_state(row.full_name);
    shared_.entered.push_back(old ? before.shared_.entered[*old] : 0);
  }
  shared_.taken.assign(program.transitions.size(), 0);
  for (const auto& [now, old] : pairs) shared_.taken[now] = before.shared_.taken[old];
  for (Birth& birth : shared_.births) birth.state = survivor_of(before, birth.state);

  std::vector<std::function<void()>> gaps;
  npcs_.reserve(before.npcs_.size());
  for (const PlainNpc& old : before.npcs_) {
    PlainNpc& npc = npcs_.emplace_back(old);
    carry_states(before, old, npc);
    const std::size_t earlier_gaps = gaps.size();
    carry_values(before, old, npc, gaps);
    if (program.machine_of(npc.state).field_columns[lang::kRadiusField] == lang::kNoColumn) npc.body.reset();
    if (npc.route && !npc.body) npc.route->quarry = kNoNpc;
    if (!from.has_field(lang::kRadiusField) && !from.usage.reads_velocity) npc.movement = {};
    npc.timers.clear();
    std::vector<TransitionId> timers;
    for (const StateId state : inside_out(npc, *npc.active.begin())) {
      timers.insert(timers.end(), table_.state(state).timers.begin(), table_.state(state).timers.end());
    }
    for (const TransitionId id : timers) {
      if (pairs.contains(id) && old.active.contains(from.table().transition(pairs.at(id)).source)) {
        if (old.timers.contains(pairs.at(id))) npc.timers[id] = old.timers.at(pairs.at(id));
        continue;
      }
      gaps.emplace_back([this, &npc, id] {
        Turn turn{npc};
        start_timer(turn, id);
      });
    }
    if (npc.next_think == kNever) gaps.resize(earlier_gaps);  // a halted NPC runs no code
  }
  as_tick_began_ = npcs_;
  rebuild_ground();
  for (const auto& fill : gaps) fill();
  grant_claims();
  for (std::size_t machine = 0; machine < from.machines.size(); ++machine) {
    const StateId root = survivor_of(before, from.table().root(machine));
    note_closed(table_.state(root).machine, before.view_of(from.table().root(machine)).open_cells(),
                view_of(root).open_cells());
  }
  auto old = before.npcs_.begin();
  for (PlainNpc& npc : npcs_) {
    if (nav::size_for(before.field_of(*old++, lang::kRadiusField)) != nav::size_for(radius_of(npc)) && npc.route)
      replan(npc);
    replan_if_cut(npc);
  }
  end_tick();
}

StateId PlainWorld::survivor_of(const PlainWorld& before, StateId old) const {
  const auto same = table_.find_state(name_of(before.program_, old));
  return same ? *same : survivor_of(before, before.table_.state(old).parent);
}

void PlainWorld::carry_states(const PlainWorld& before, const PlainNpc& old, PlainNpc& npc) const {
  npc.last_child.clear();
  npc.active.clear();
  npc.entered_at.clear();
  npc.claims.clear();
  carry_state(before, old, survivor_of(before, *old.active.begin()), npc);
  npc.state = innermost_states(npc)[0];
  for (const auto& [parent, child] : old.last_child) {
    const auto same = table_.find_state(name_of(before.program_, child));
    if (same && before.program_.states[parent].history) npc.last_child[table_.state(*same).parent] = *same;
  }
}

// Makes it active, with what lies inside it.
void PlainWorld::carry_state(const PlainWorld& before, const PlainNpc& old, StateId state, PlainNpc& npc) const {
  const auto old_self = [&](StateId now) {
    const StateId same = before.table_.find_state(name_of(program_, now)).value_or(kNoState);
    return old.active.contains(same) ? same : kNoState;
  };
  const StateId same = old_self(state);
  npc.active.insert(state);
  const bool was_innermost = same != kNoState && before.children_of(same).empty();
  npc.entered_at[state] = was_innermost ? old.entered_at.at(same) : shared_.tick * program_.tick_length;
  if (old.claims.contains(same) && !program_.states[state].claim.empty()) {
    npc.claims[state] = {old.claims.at(same).wanted, old.claims.at(same).since};
  }
  const std::vector<StateId> children = children_of(state);
  if (children.empty()) return;
  const StateId survivor = std::ranges::min(children, {}, old_self);
  const StateId chosen = old_self(survivor) != kNoState ? survivor : table_.state(state).initial;
  for (const StateId child : children) {
    if (child == chosen || table_.state(state).parallel) carry_state(before, old, child, npc);
  }
}

bool PlainWorld::still_fits(Type type, std::uint32_t enumeration, std::int64_t bits) const {
  return type != Type::Enum || program_.symbols.enums[enumeration].has(bits);
}

void PlainWorld::carry_values(const PlainWorld& before, const PlainNpc& old, PlainNpc& npc,
                              std::vector<std::function<void()>>& gaps) {
  const program::MachineCode& was = before.program_.machine_of(old.state);
  const program::MachineCode& is = program_.machine_of(npc.state);
  npc.values.clear();
  for (const program::ValueColumn& column : is.columns) {
    const std::size_t number = npc.values.size();
    const auto same = std::ranges::find(was.columns, column.name, &program::ValueColumn::name);
    if (same == was.columns.end() || same->type != column.type ||
        !still_fits(column.type, column.enumeration,
                    old.values[static_cast<std::size_t>(same - was.columns.begin())])) {
      npc.values.push_back(column.fallback);
      if (column.starting_value.empty()) continue;
      gaps.emplace_back([this, &npc, &column, number] {
        Turn turn{npc};
        set_value(npc, number, run(turn, *npc.active.begin(), column.starting_value));
      });
      continue;
    }
    const std::int64_t value = old.values[static_cast<std::size_t>(same - was.columns.begin())];
    const bool follows_key =
        !is.is_var(number) && column.name != "facing" && constant_of(same->starting_value) == value;
    npc.values.push_back(follows_key ? constant_of(column.starting_value).value_or(value) : value);
  }
}

}  // namespace npcsim::sim::test
