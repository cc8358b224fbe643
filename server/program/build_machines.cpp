// The code of states and transitions. Parents are compiled before their children.
#include <algorithm>
#include <array>
#include <bitset>
#include <set>

#include <fmt/core.h>

#include "program/builder.hpp"

namespace npcsim::program {
namespace {

constexpr auto kPalette = std::to_array<std::uint32_t>(
    {0x4C9BE8, 0xE8554C, 0x5CC27A, 0xF2B84B, 0xB07CE8, 0x45C8C8, 0xF07FB4, 0xB5C94F, 0xE88A45, 0x9AA7B8, 0x7C86F2});

std::optional<std::uint32_t> inherited_color(const fsm::Machine& machine, std::optional<fsm::StateKey> key) {
  for (; key; key = machine.state(*key).parent) {
    if (const auto color = machine.state(*key).behaviour.color) return color;
  }
  return std::nullopt;
}

using TakenColors = std::bitset<kPalette.size()>;

// NPCs are drawn by their innermost states, so no two of those share a colour until all are taken.
std::uint32_t default_color(std::size_t number, bool innermost, TakenColors& taken) {
  if (innermost) {
    if (taken.all()) taken.reset();
    while (taken[number % kPalette.size()]) ++number;
    taken.set(number % kPalette.size());
  }
  return kPalette[number % kPalette.size()];
}

}  // namespace

void Builder::compile_states() {
  const fsm::Table& table = symbols_.table;
  const auto has_claim = [&](StateId id) {
    return !scenario_.machines[table.state(id).machine].state(table.state(id).key).behaviour.claim.empty();
  };
  const auto timers =
      table.share_out([&](StateId id) { return static_cast<std::uint32_t>(table.state(id).timers.size()); });
  const auto claims = table.share_out([&](StateId id) { return has_claim(id) ? 1U : 0U; });
  TakenColors taken_colors;
  for (std::size_t number = 0; number < table.states().size(); ++number) {
    const auto id = static_cast<StateId>(number);
    const fsm::StateRow& row = table.state(id);
    StateCode code = compile_state(id);
    const std::optional<std::uint32_t> color = inherited_color(scenario_.machines[row.machine], row.key);
    code.color =
        color ? *color : default_color(id - row.machine + kPalette.size() - 1, row.initial == kNoState, taken_colors);
    code.first_timer = timers[id].first;
    if (row.parent != kNoState) code.enclosing_claim = program_.states[row.parent].enclosing_claim;
    if (has_claim(id)) code.enclosing_claim = claims[id].first;
    program_.states.push_back(std::move(code));
  }
  for (std::size_t number = 0; number < program_.machines.size(); ++number) {
    const StateId root = table.root(number);
    MachineCode& machine = program_.machines[number];
    machine.timers = timers[root].count;
    machine.claims = claims[root].count;
    machine.regions = table.state(root).regions;
    if (machine.timers > kMaxVars || machine.histories > kMaxVars) {
      errors_.error(program_.states[root].where,
                    "a machine may have at most 1000 timers running at once, and 1000 states with resume");
    }
    if (machine.regions > kMaxRegions || machine.claims > kMaxClaims) {
      errors_.error(
          program_.states[root].where,
          fmt::format("a machine may have at most {} regions and {} claims active at once", kMaxRegions, kMaxClaims));
    }
  }
}

StateCode Builder::compile_state(StateId id) {
  const fsm::StateRow& row = symbols_.table.state(id);
  const fsm::Machine& definition = scenario_.machines[row.machine];
  const fsm::State& state = definition.state(row.key);
  const lang::Context acting = context(lang::Mode::Act, id);
  MachineCode& machine = program_.machines[row.machine];

  StateCode code{.enter = lang::compile_block(acting, state.behaviour.enter),
                 .exit = lang::compile_block(acting, state.behaviour.exit),
                 .think = lang::compile_block(acting, state.behaviour.think),
                 .think_function = state.behaviour.think_function,
                 .where = state.where};
  if (state.behaviour.resume && row.initial != kNoState) code.history = machine.histories++;
  if (!state.behaviour.claim.empty()) code.claim = lang::compile_expression(acting, state.behaviour.claim, Type::Npc);
  compile_show(id, code);
  return code;
}

// A label may be of any type.
void Builder::compile_show(StateId id, StateCode& code) {
  const fsm::StateRow& row = symbols_.table.state(id);
  const auto& shown = scenario_.machines[row.machine].state(row.key).behaviour.show;
  for (std::size_t part = 0; part < shown.size(); ++part) {
    if (shown[part].empty()) continue;
    const lang::Wanted wanted = fsm::kShowKeys[part] == "label" ? lang::Wanted() : Type::Number;
    code.show[part] = lang::compile_expression(context(lang::Mode::Observe, id), shown[part], wanted);
  }
}

void Builder::compile_transition(TransitionId id) {
  const fsm::TransitionRow& row = symbols_.table.transition(id);
  const fsm::StateRow& source = symbols_.table.state(row.source);
  const fsm::Transition& transition = scenario_.machines[source.machine].state(source.key).transitions[row.index];
  const lang::Context acting = context(lang::Mode::Act, row.source);

  TransitionCode code{.action = lang::compile_block(acting, transition.action), .where = transition.where};
  if (transition.target == fsm::kRoot) {
    errors_.error(transition.where, "a transition leads to one of a machine's states, not to the machine itself");
  }
  if (!transition.guard.empty()) code.guard = lang::compile_expression(acting, transition.guard, Type::Boolean);
  if (row.trigger == fsm::Trigger::After || row.trigger == fsm::Trigger::Every) {
    code.delay = lang::compile_expression(acting, transition.delay, Type::Duration);
    if (code.delay.tree.op == lang::Op::Constant && code.delay.tree.immediate < 0) {
      errors_.error(transition.delay.where, "a delay cannot be negative");
    }
  }
  if (!transition.score.empty()) code.score = lang::compile_expression(acting, transition.score, Type::Number);
  program_.transitions.push_back(std::move(code));
}

void Builder::mark_scored_lists() {
  const auto list_of = [&](TransitionId id) {
    const fsm::TransitionRow& row = symbols_.table.transition(id);
    return std::tuple(row.source, row.trigger, row.event);
  };
  std::set<decltype(list_of(0))> scored;
  for (TransitionId id = 0; id < program_.transitions.size(); ++id) {
    if (!program_.transitions[id].score.empty()) scored.insert(list_of(id));
  }
  for (TransitionId id = 0; id < program_.transitions.size(); ++id)
    program_.transitions[id].is_scored = scored.contains(list_of(id));
}

}  // namespace npcsim::program
