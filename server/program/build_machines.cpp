// The code of states and transitions. Parents are compiled before their children.
#include <algorithm>
#include <array>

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

}  // namespace

void Builder::compile_state(StateId id) {
  const fsm::StateRow& row = symbols_.table.state(id);
  const fsm::Machine& definition = scenario_.machines[row.machine];
  const fsm::State& state = definition.state(row.key);
  const lang::Context acting = context(lang::Mode::Act, id);
  MachineCode& machine = program_.machines[row.machine];

  StateCode code{.enter = lang::compile_block(acting, state.behaviour.enter),
                 .exit = lang::compile_block(acting, state.behaviour.exit),
                 .think = lang::compile_block(acting, state.behaviour.think),
                 .think_function = state.behaviour.think_function,
                 .color = inherited_color(definition, row.key)
                              .value_or(kPalette[(id - row.machine + kPalette.size() - 1) % kPalette.size()]),
                 .where = state.where};
  if (state.behaviour.resume && row.initial != kNoState) code.history = machine.histories++;
  if (row.parent != kNoState) {
    const std::size_t parents_timers = symbols_.table.state(row.parent).timers.size();
    code.first_timer = program_.states[row.parent].first_timer + static_cast<std::uint32_t>(parents_timers);
  }
  machine.timers = std::max(machine.timers, code.first_timer + static_cast<std::uint32_t>(row.timers.size()));
  if (machine.timers > kMaxVars || machine.histories > kMaxVars) {
    errors_.error(definition.state(fsm::kRoot).where,
                  "a machine may have at most 1000 timers running at once, and 1000 states with resume");
  }
  program_.states.push_back(std::move(code));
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
  program_.transitions.push_back(std::move(code));
}

}  // namespace npcsim::program
