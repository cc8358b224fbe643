// Of an NPC's open deadlines only the earliest is kept: whatever meets it meets the later ones too.
#include "verify/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace npcsim::verify {
namespace {

using program::ExpectKind;

// On one line.
std::string quoted_code(const lang::Code& code) {
  std::string line;
  for (const char letter : code.source.text) {
    const bool blank = letter == ' ' || letter == '\t' || letter == '\n';
    if (!blank || (!line.empty() && line.back() != ' ')) line += blank ? ' ' : letter;
  }
  if (line.ends_with(' ')) line.pop_back();
  return '`' + line + '`';
}

}  // namespace

std::string describe(const program::Program& program, const Failure& failure) {
  const program::Expectation& expectation = program.expectations[failure.expectation];
  const std::string condition = quoted_code(expectation.condition);
  if (!failure.since) return fmt::format("{} is {}", condition, expectation.kind == ExpectKind::Never);
  const std::string trigger =
      expectation.whenever.empty() ? "" : fmt::format(", when {} became true", quoted_code(expectation.whenever));
  return fmt::format("{} did not hold within {} of tick {}{}", condition,
                     format_duration((failure.tick - *failure.since) * program.tick_length), *failure.since, trigger);
}

std::string describe_in_full(const program::Program& program, const Failure& failure) {
  std::string text =
      fmt::format("'{}' fails: {}", program.expectations[failure.expectation].name, describe(program, failure));
  for (const auto& [name, value] : failure.seen) text += fmt::format("\n{} = {}", name, to_string(value));
  return text;
}

std::span<const Failure> Judge::observe(const sim::World& world) {
  const bool continues = program_ == world.program() && world.tick() == last_tick_ + 1;
  if (!continues) {
    program_ = world.program();
    cases_.assign(program_->expectations.size(), {});
  }
  last_tick_ = world.tick();
  failures_.clear();

  for (std::size_t number = 0; number < cases_.size(); ++number) {
    const program::Expectation& expectation = program_->expectations[number];
    const std::vector<NpcId> selected =
        expectation.subjects ? world.select(*expectation.subjects) : std::vector<NpcId>();
    const std::span<const NpcId> subjects = expectation.subjects ? selected : std::span<const NpcId>(&kNoNpc, 1);
    if (!subjects.empty()) cases_[number].tally.matched = true;
    if (expectation.kind == ExpectKind::Eventually) {
      start_deadlines(world, number, subjects, !continues && world.tick() > 0);
      judge_deadlines(world, number);
    } else {
      judge_invariant(world, number, subjects);
    }
  }
  return failures_;
}

void Judge::reset() { program_.reset(); }

std::vector<ExpectationTally> Judge::tallies() const {
  std::vector<ExpectationTally> tallies;
  for (const Case& one : cases_) tallies.emplace_back(one.tally).open = one.deadlines.size();
  return tallies;
}

void Judge::judge_invariant(const sim::World& world, std::size_t number, std::span<const NpcId> subjects) {
  const program::Expectation& expectation = program_->expectations[number];
  Case& one = cases_[number];
  std::vector<NpcId> failing;
  for (const NpcId npc : subjects) {
    if (world.evaluate(expectation.condition, npc).is_true() == (expectation.kind == ExpectKind::Always)) continue;
    failing.push_back(npc);
    if (!std::ranges::binary_search(one.active, npc)) fail(world, number, npc, std::nullopt);
  }
  one.active = std::move(failing);
  one.tally.decided += subjects.size();
}

void Judge::start_deadlines(const sim::World& world, std::size_t number, std::span<const NpcId> subjects,
                            bool joined_late) {
  const lang::Code& whenever = program_->expectations[number].whenever;
  Case& one = cases_[number];
  triggered_.clear();
  std::ranges::copy_if(subjects, std::back_inserter(triggered_),
                       [&](NpcId npc) { return whenever.empty() || world.evaluate(whenever, npc).is_true(); });
  if (triggered_ == one.active) return;

  std::vector<NpcId> fresh;
  if (!joined_late) std::ranges::set_difference(triggered_, one.active, std::back_inserter(fresh));
  one.active.swap(triggered_);
  std::vector<Deadline> started;
  started.reserve(fresh.size());
  for (const NpcId npc : fresh) started.push_back({npc, world.tick()});
  // Of equals, a union keeps the one from its first list.
  std::vector<Deadline> all;
  std::ranges::set_union(one.deadlines, started, std::back_inserter(all), {}, &Deadline::npc, &Deadline::npc);
  one.deadlines = std::move(all);
}

void Judge::judge_deadlines(const sim::World& world, std::size_t number) {
  const program::Expectation& expectation = program_->expectations[number];
  Case& one = cases_[number];
  std::size_t kept = 0;
  for (const Deadline deadline : one.deadlines) {
    if (deadline.npc != kNoNpc && !world.find(deadline.npc)) continue;
    const bool met = world.evaluate(expectation.condition, deadline.npc).is_true();
    const bool missed = !met && expectation.within && world.tick() - deadline.since >= *expectation.within;
    if (missed) fail(world, number, deadline.npc, deadline.since);
    if (met || missed) {
      ++one.tally.decided;
    } else {
      one.deadlines[kept++] = deadline;
    }
  }
  one.deadlines.resize(kept);
}

void Judge::fail(const sim::World& world, std::size_t number, NpcId npc, std::optional<Tick> since) {
  if (!failures_.empty() && failures_.back().expectation == number) return;
  Failure failure{number, world.tick(), npc, since};
  world.evaluate(program_->expectations[number].condition, npc, &failure.seen);
  failures_.push_back(std::move(failure));
}

}  // namespace npcsim::verify
