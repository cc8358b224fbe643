// Judges a scenario's expectations, tick by tick. It only reads the world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/world.hpp"

namespace npcsim::verify {

struct Failure {
  std::size_t expectation = 0;  // in Program::expectations
  Tick tick = 0;
  NpcId npc = kNoNpc;                 // none without `for`
  std::optional<Tick> since;          // when the time of an `eventually` began to run
  std::vector<sim::NamedValue> seen;  // by the expression
};

// "`x < 4` is false", for a message.
std::string describe(const program::Program& program, const Failure& failure);

// The same, after the expectation's name, and with a line for each value that it saw.
std::string describe_in_full(const program::Program& program, const Failure& failure);

// What one expectation has come to so far.
struct ExpectationTally {
  bool matched = false;       // there was someone to check
  std::uint64_t decided = 0;  // checks that held or failed
  std::uint64_t open = 0;     // deadlines still running
};

class Judge {
 public:
  // Call it after each tick, from tick 0. It returns what has just begun to fail: for each expectation, the lowest
  // such NPC. A mistake in an expression throws RunError.
  // With another program, or a tick that does not follow the last, it resets itself.
  std::span<const Failure> observe(const sim::World& world);
  // Forgets all deadlines. Those that began before the next tick observed are not judged.
  void reset();

  std::vector<ExpectationTally> tallies() const;  // by expectation

 private:
  struct Deadline {
    NpcId npc = kNoNpc;
    Tick since = 0;
  };

  // The lists are in id order. An expectation without `for` has the one subject kNoNpc.
  struct Case {
    ExpectationTally tally;
    std::vector<NpcId> active;  // those who failed, or whose trigger held, at the last tick
    std::vector<Deadline> deadlines;
  };

  void judge_invariant(const sim::World& world, std::size_t number, std::span<const NpcId> subjects);
  void start_deadlines(const sim::World& world, std::size_t number, std::span<const NpcId> subjects, bool joined_late);
  void judge_deadlines(const sim::World& world, std::size_t number);
  void fail(const sim::World& world, std::size_t number, NpcId npc, std::optional<Tick> since);

  std::shared_ptr<const program::Program> program_;
  Tick last_tick_ = 0;
  std::vector<Case> cases_;
  std::vector<Failure> failures_;
  std::vector<NpcId> triggered_;  // scratch
};

}  // namespace npcsim::verify
