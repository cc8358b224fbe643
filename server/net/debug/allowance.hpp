// The work that clients may have the world do between two ticks. It is counted, not timed, so the same question gets
// the same answer on every machine.
#pragma once

#include <algorithm>
#include <cstdint>

#include "net/limits.hpp"
#include "sim/world.hpp"

namespace npcsim::net {

// A very large world gets enough for a few passes over everyone.
inline std::uint64_t max_question_steps(const sim::World& world) {
  return std::max<std::uint64_t>(kMaxQuestionSteps, kMaxQuestionStepsPerNpc * world.npcs().id.size());
}

inline std::uint64_t max_drawing_steps(const sim::World& world) {
  return std::max<std::uint64_t>(kMaxDrawingSteps, 2 * world.npcs().id.size());
}

// While it lives, `evaluate` and `select` throw RunError past that many steps. Only one may live at a time.
class Allowance {
 public:
  Allowance(const sim::World& world, std::uint64_t steps) : limit_(world, steps), steps_(steps) {}
  explicit Allowance(const sim::World& world) : Allowance(world, max_question_steps(world)) {}

  // For a RunError that is caught, since unwinding takes as long as many steps.
  void count_error() { error_steps_ += kStepsPerError; }
  std::uint64_t spent() const { return limit_.spent() + error_steps_; }
  bool used_up() const { return spent() >= steps_; }

 private:
  static constexpr std::uint64_t kStepsPerError = 200;

  sim::World::WorkLimit limit_;
  std::uint64_t steps_;
  std::uint64_t error_steps_ = 0;
};

}  // namespace npcsim::net
