// Sums what worlds have counted, and names what is missing.
#include "verify/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "program/lineage.hpp"
#include "verify/runs.hpp"

namespace npcsim::verify {
namespace {

void add_counts(std::span<const std::uint64_t> counts, std::vector<std::uint64_t>& sums) {
  sums.resize(counts.size());
  for (std::size_t at = 0; at < counts.size(); ++at) sums[at] += counts[at];
}

template <class Id>
std::vector<std::uint64_t> summed_into(const std::vector<Id>& bases, Id none, std::span<const std::uint64_t> counts) {
  std::vector<std::uint64_t> sums(bases.size());
  for (std::size_t own = 0; own < counts.size(); ++own) {
    for (auto copy = static_cast<Id>(own); copy != none; copy = bases[copy]) sums[copy] += counts[own];
  }
  return sums;
}

std::string spell_trigger(const program::Program& program, TransitionId id) {
  const fsm::TransitionRow& row = program.table().transition(id);
  const std::string& delay = program.transitions[id].delay.source.text;
  switch (row.trigger) {
    case fsm::Trigger::Event: return "on " + program.event_name(row.event);
    case fsm::Trigger::After: return "after " + delay;
    case fsm::Trigger::Every: return "every " + delay;
    case fsm::Trigger::Next: break;
  }
  return "next";
}

std::string spell_transition(const program::Program& program, TransitionId id) {
  const fsm::Table& table = program.table();
  const fsm::TransitionRow& row = table.transition(id);
  const std::string target = row.target == kNoState ? "" : " -> " + table.state(row.target).full_name;
  return fmt::format("transition {}{} ({})", table.state(row.source).full_name, target, spell_trigger(program, id));
}

}  // namespace

void Coverage::add(const sim::World& world) {
  add_counts(world.entered(), entered);
  add_counts(world.taken(), taken);
}

Coverage Coverage::with_heirs(const program::Program& program) const {
  return {summed_into(program::base_states(program), kNoState, entered),
          summed_into(program::base_transitions(program), kNoTransition, taken)};
}

Coverage measure_coverage(const std::shared_ptr<const program::Program>& program, std::uint64_t first_seed,
                          std::uint64_t last_seed, Tick ticks, unsigned threads) {
  Coverage coverage;
  std::mutex mutex;
  for_each_run(last_seed - first_seed + 1, threads, [&](const RunSlot& slot) {
    sim::World world(program, {.seed = first_seed + slot.number, .threads = slot.threads});
    while (world.tick() < ticks) world.step();
    const std::scoped_lock lock(mutex);
    coverage.add(world);
  });
  return coverage;
}

double CoverageReport::exact_percent() const {
  const std::size_t all = states + transitions;
  return all == 0 ? 100 : static_cast<double>(100 * (states_reached + transitions_reached)) / static_cast<double>(all);
}

double CoverageReport::percent() const { return std::floor(exact_percent() * 10) / 10; }

CoverageReport report_coverage(const program::Program& program, const Coverage& coverage) {
  const Coverage counts = coverage.with_heirs(program);
  CoverageReport report;
  const std::span<const fsm::StateRow> states = program.table().states();
  for (std::size_t id = 0; id < states.size(); ++id) {
    if (states[id].parent == kNoState && states[id].initial != kNoState) continue;
    ++report.states;
    if (counts.entered[id] > 0) {
      ++report.states_reached;
    } else {
      report.gaps.push_back({program.states[id].where, "state " + states[id].full_name});
    }
  }
  report.transitions = program.transitions.size();
  for (TransitionId id = 0; id < report.transitions; ++id) {
    if (counts.taken[id] > 0) {
      ++report.transitions_reached;
    } else {
      report.gaps.push_back({program.transitions[id].where, spell_transition(program, id)});
    }
  }
  std::ranges::stable_sort(report.gaps, {}, [](const Gap& gap) {
    return std::pair(gap.where.file ? std::string_view(gap.where.file->path) : "", gap.where.line);
  });
  return report;
}

}  // namespace npcsim::verify
