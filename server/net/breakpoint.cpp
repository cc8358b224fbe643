// Compiling and checking each kind of breakpoint.
#include "net/breakpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "net/queries.hpp"

namespace npcsim::net {
namespace {

bool enters(const fsm::Table& table, const sim::TransitionRecord& record, StateId state) {
  const StateId stayed_in = record.transition == kNoTransition ? record.from : table.transition(record.transition).kept;
  return table.holds(state, record.to) && (stayed_in == kNoState || !table.holds(state, stayed_in));
}

NpcId youngest_in(const sim::World& world, StateId state) {
  const std::vector<NpcId> inside = world.select({state});
  return inside.empty() ? kNoNpc : inside.back();
}

// An expression that has no value, such as the distance to nobody, is not true.
bool holds_for(const sim::World& world, const lang::Code& condition, NpcId subject) {
  try {
    return world.evaluate(condition, subject).is_true();
  } catch (const RunError&) {
    return false;
  }
}

}  // namespace

Breakpoint::Breakpoint(proto::Breakpoint asked, const sim::World& world) : asked_(std::move(asked)) {
  compile(world);
  check(world);
}

void Breakpoint::renumber(const Renumbering& renumbering, const sim::World& world) {
  if (asked_.has_takes_transition()) asked_.set_takes_transition(renumbering.transitions[asked_.takes_transition()]);
  compile(world);
  entries_.reset();
}

std::optional<NpcId> Breakpoint::check(const sim::World& world) {
  if (asked_.has_enters_state()) return who_entered(world);
  if (asked_.has_takes_transition()) return who_took(world);
  return asked_.has_condition() ? who_turned_true(world) : std::nullopt;
}

void Breakpoint::compile(const sim::World& world) {
  const std::string who = asked_.has_npc() ? fmt::format("NPC {}", asked_.npc()) : "an NPC";
  switch (asked_.kind_case()) {
    case proto::Breakpoint::kEntersState: return asked_.set_text(who + compile_state(*world.program()));
    case proto::Breakpoint::kTakesTransition: return asked_.set_text(who + compile_transition(*world.program()));
    case proto::Breakpoint::kCondition: return asked_.set_text(compile_condition(world));
    case proto::Breakpoint::kExpectationFails: return asked_.set_text(compile_expectation(*world.program()));
    default: throw InputError("a breakpoint needs a state, a transition, a condition or an expectation");
  }
}

std::string Breakpoint::compile_state(const program::Program& program) {
  const std::optional<StateId> state = program.table().find_state(asked_.enters_state());
  if (!state) throw InputError(program.symbols.unknown_selector(asked_.enters_state(), std::nullopt));
  state_ = *state;
  return " enters " + asked_.enters_state();
}

std::string Breakpoint::compile_transition(const program::Program& program) const {
  const fsm::Table& table = program.table();
  if (asked_.takes_transition() >= table.transitions().size()) {
    throw InputError(fmt::format("there is no transition {}", asked_.takes_transition()));
  }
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

std::optional<NpcId> Breakpoint::who_entered(const sim::World& world) {
  const std::uint64_t entries = world.entered()[state_];
  const std::optional<std::uint64_t> before = std::exchange(entries_, entries);
  if (before == entries) return std::nullopt;
  std::uint64_t by_transition = 0;
  for (const sim::TransitionRecord& record : world.transitions()) {
    if (!enters(world.program()->table(), record, state_)) continue;
    if (concerns(record.npc)) return record.npc;
    ++by_transition;
  }
  // Entries that no transition explains are births.
  if (!before || entries <= *before + by_transition) return std::nullopt;
  const NpcId newborn = youngest_in(world, state_);
  return concerns(newborn) ? std::optional(newborn) : std::nullopt;
}

std::optional<NpcId> Breakpoint::who_took(const sim::World& world) const {
  NpcId lowest = kNoNpc;
  const auto search = [&](const auto& records) {
    for (const auto& record : records) {
      if (record.transition == asked_.takes_transition() && concerns(record.npc)) lowest = std::min(lowest, record.npc);
    }
  };
  search(world.transitions());
  search(world.actions());
  return lowest == kNoNpc ? std::nullopt : std::optional(lowest);
}

std::optional<NpcId> Breakpoint::who_turned_true(const sim::World& world) {
  std::vector<NpcId> holding = subjects(world);
  std::erase_if(holding, [&](NpcId subject) { return !holds_for(world, condition_, subject); });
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
