// Compiling and checking each kind of breakpoint.
#include "net/debug/breakpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "net/debug/queries.hpp"

namespace npcsim::net {
namespace {

// It, and its copy in each subtype that did not replace it.
std::vector<TransitionId> with_inherited(const program::Program& program, TransitionId own) {
  const fsm::Table& table = program.table();
  const fsm::TransitionRow& original = table.transition(own);
  const std::vector<StateId>& heirs = program.symbols.heirs[original.source];
  std::vector<TransitionId> all{own};
  for (TransitionId other = 0; other < table.transitions().size(); ++other) {
    const fsm::TransitionRow& row = table.transition(other);
    if (std::ranges::count(heirs, row.source) > 0 && row.trigger == original.trigger && row.event == original.event &&
        to_string(program.transitions[other].where) == to_string(program.transitions[own].where)) {
      all.push_back(other);
    }
  }
  return all;
}

// An expression that has no value, such as the distance to nobody, is not true.
bool holds_for(const sim::World& world, const lang::Code& condition, NpcId subject, Allowance& allowance) {
  try {
    return world.evaluate(condition, subject).is_true();
  } catch (const RunError&) {
    allowance.count_error();
    return false;
  }
}

}  // namespace

Breakpoint::Breakpoint(proto::Breakpoint asked, const sim::World& world) : asked_(std::move(asked)) { compile(world); }

void Breakpoint::renumber(const Renumbering& renumbering, const sim::World& world) {
  if (asked_.has_takes_transition()) asked_.set_takes_transition(renumbering.transitions[asked_.takes_transition()]);
  compile(world);
  // It must know who is inside before the next tick. If the new rules came with a tick, that tick's check tells it.
  if (state_ && asked_.has_leaves_state() && world.transitions().empty()) state_->who_left(world);
}

std::optional<NpcId> Breakpoint::check(const sim::World& world, Allowance& allowance) {
  if (state_) return asked_.has_enters_state() ? state_->who_entered(world) : state_->who_left(world);
  if (asked_.has_takes_transition()) return who_took(world);
  return asked_.has_condition() ? who_turned_true(world, allowance) : std::nullopt;
}

void Breakpoint::compile(const sim::World& world) {
  const std::string who = asked_.has_npc() ? fmt::format("NPC {}", asked_.npc()) : "an NPC";
  switch (asked_.kind_case()) {
    case proto::Breakpoint::kEntersState:
    case proto::Breakpoint::kLeavesState: return asked_.set_text(who + compile_state(*world.program()));
    case proto::Breakpoint::kTakesTransition: return asked_.set_text(who + compile_transition(*world.program()));
    case proto::Breakpoint::kCondition: return asked_.set_text(compile_condition(world));
    case proto::Breakpoint::kExpectationFails: return asked_.set_text(compile_expectation(*world.program()));
    default: throw InputError("a breakpoint needs a state, a transition, a condition or an expectation");
  }
}

std::string Breakpoint::compile_state(const program::Program& program) {
  const std::string& name = asked_.has_enters_state() ? asked_.enters_state() : asked_.leaves_state();
  const std::optional<StateId> state = program.table().find_state(name);
  if (!state) throw InputError(program.symbols.unknown_selector(name, std::nullopt));
  state_.emplace(program, *state, asked_.has_npc() ? std::optional(asked_.npc()) : std::nullopt);
  return (asked_.has_enters_state() ? " enters " : " leaves ") + name;
}

std::string Breakpoint::compile_transition(const program::Program& program) {
  const fsm::Table& table = program.table();
  if (asked_.takes_transition() >= table.transitions().size()) {
    throw InputError(fmt::format("there is no transition {}", asked_.takes_transition()));
  }
  transitions_ = with_inherited(program, asked_.takes_transition());
  const fsm::TransitionRow& row = table.transition(asked_.takes_transition());
  return fmt::format(" takes {}{}{} ({})", table.state(row.source).full_name, row.target == kNoState ? "" : " -> ",
                     row.target == kNoState ? "" : table.state(row.target).path,
                     sim::cause_of(program, {.transition = asked_.takes_transition()}));
}

std::string Breakpoint::compile_condition(const sim::World& world) {
  const proto::Breakpoint::Condition& condition = asked_.condition();
  std::string whom;
  if (asked_.has_npc()) {
    selector_ = lang::Selector{machine_of(world, asked_.npc())};
    whom = fmt::format(" for NPC {}", asked_.npc());
  } else if (!condition.subjects().empty()) {
    selector_ = program::compile_selector(*world.program(), {condition.subjects()});
    whom = " for " + condition.subjects();
  }
  const std::optional<StateId> names_of = selector_ ? std::optional(selector_->state) : std::nullopt;
  condition_ = program::compile_condition(*world.program(), {condition.expression()}, names_of);
  return condition.expression() + " becomes true" + whom;
}

std::string Breakpoint::compile_expectation(const program::Program& program) const {
  if (asked_.has_npc()) throw InputError("a breakpoint on an expectation is for all NPCs");
  if (program.expectations.empty()) throw InputError("the scenario has no expectations");
  const std::string& name = asked_.expectation_fails();
  if (name.empty()) return "an expectation fails";
  std::vector<std::string> names;
  names.reserve(program.expectations.size());
  for (const program::Expectation& expectation : program.expectations) names.push_back(expectation.name);
  if (std::count(names.begin(), names.end(), name) == 0) {
    throw InputError(fmt::format("no expectation is called '{}'{}", name, suggestion(name, names)));
  }
  return fmt::format("'{}' fails", name);
}

std::optional<NpcId> Breakpoint::who_took(const sim::World& world) const {
  NpcId lowest = kNoNpc;
  const auto search = [&](const auto& records) {
    for (const auto& record : records) {
      if (concerns(record.npc) && std::ranges::count(transitions_, record.transition) > 0) {
        lowest = std::min(lowest, record.npc);
      }
    }
  };
  search(world.transitions());
  search(world.actions());
  return lowest == kNoNpc ? std::nullopt : std::optional(lowest);
}

std::optional<NpcId> Breakpoint::who_turned_true(const sim::World& world, Allowance& allowance) {
  if (allowance.used_up()) return std::nullopt;
  std::vector<NpcId> holding = subjects(world);
  std::erase_if(
      holding, [&](NpcId subject) { return allowance.used_up() || !holds_for(world, condition_, subject, allowance); });
  if (allowance.used_up()) return std::nullopt;
  const std::vector<NpcId> held = std::exchange(holding_, std::move(holding));
  for (const NpcId subject : holding_) {
    if (!std::binary_search(held.begin(), held.end(), subject)) return subject;
  }
  return std::nullopt;
}

std::vector<NpcId> Breakpoint::subjects(const sim::World& world) const {
  if (!selector_) return {kNoNpc};
  if (asked_.has_npc()) return world.find(asked_.npc()) ? std::vector{asked_.npc()} : std::vector<NpcId>();
  try {
    return world.select(*selector_);
  } catch (const RunError&) {
    return {};
  }
}

}  // namespace npcsim::net
