// The list of breakpoints, and the judge that those on expectations share.
#include "net/debug/breakpoints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace npcsim::net {

std::uint32_t Breakpoints::add(ClientId owner, proto::Breakpoint asked, const sim::World& world) {
  if (entries_.size() == kMaxBreakpoints) throw InputError(fmt::format("the limit is {} breakpoints", kMaxBreakpoints));
  const auto judges = [](const Entry& entry) { return entry.breakpoint.message().has_expectation_fails(); };
  const bool was_judging = std::any_of(entries_.begin(), entries_.end(), judges);
  asked.set_id(next_id_);
  Entry added{owner, Breakpoint(std::move(asked), world)};
  {
    std::uint64_t left = max_question_steps(world);
    for (const Entry& entry : entries_) left -= std::min(left - 1, entry.steps);
    Allowance allowance(world, left);
    added.breakpoint.check(world, allowance);
    if (allowance.used_up()) {
      throw InputError(fmt::format("with this condition, breakpoints would pass the limit of {} steps of work a tick",
                                   max_question_steps(world)));
    }
    added.steps = allowance.spent();
  }
  entries_.push_back(std::move(added));
  if (!was_judging) check_expectations(world);
  ++version_;
  return next_id_++;
}

void Breakpoints::remove(std::uint32_t id) {
  if (std::erase_if(entries_, [&](const Entry& entry) { return entry.breakpoint.message().id() == id; }) == 0) {
    throw InputError(fmt::format("there is no breakpoint {}", id));
  }
  ++version_;
}

void Breakpoints::remove_all_of(ClientId owner) {
  version_ += std::erase_if(entries_, [&](const Entry& entry) { return entry.owner == owner; });
}

std::optional<Hit> Breakpoints::check(const sim::World& world) {
  std::optional<Hit> hit = check_expectations(world);
  if (entries_.empty()) return hit;
  Allowance allowance(world);
  for (auto& [owner, breakpoint, steps] : entries_) {
    const std::uint64_t before = allowance.spent();
    const std::optional<NpcId> npc = breakpoint.check(world, allowance);
    steps = allowance.spent() - before;
    if (npc && !hit) hit = {breakpoint.message().id(), *npc, breakpoint.message().text()};
  }
  if (allowance.used_up()) {
    const auto costliest = std::ranges::max_element(entries_, {}, &Entry::steps);
    too_costly_.push_back(costliest->breakpoint.message().text());
    entries_.erase(costliest);
    ++version_;
  }
  return hit;
}

std::vector<std::string> Breakpoints::renumber(const Renumbering& renumbering, const sim::World& world) {
  std::vector<std::string> dropped;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++version_) {
    try {
      entry->breakpoint.renumber(renumbering, world);
      ++entry;
    } catch (const InputError&) {
      dropped.push_back(entry->breakpoint.message().text());
      entry = entries_.erase(entry);
    }
  }
  return dropped;
}

void Breakpoints::describe(proto::Status& status) const {
  for (const Entry& entry : entries_) *status.add_breakpoints() = entry.breakpoint.message();
}

std::optional<Hit> Breakpoints::check_expectations(const sim::World& world) {
  std::optional<std::span<const verify::Failure>> failures;
  for (const Entry& entry : entries_) {
    const proto::Breakpoint& asked = entry.breakpoint.message();
    if (!asked.has_expectation_fails()) continue;
    try {
      if (!failures) {
        const Allowance allowance(world);
        failures = judge_.observe(world);
      }
    } catch (const RunError& error) {
      return Hit{asked.id(), error.npc, error.what()};
    }
    for (const verify::Failure& failure : *failures) {
      const std::string& name = world.program()->expectations[failure.expectation].name;
      if (!asked.expectation_fails().empty() && asked.expectation_fails() != name) continue;
      return Hit{asked.id(), failure.npc, verify::describe_in_full(*world.program(), failure)};
    }
  }
  return std::nullopt;
}

}  // namespace npcsim::net
