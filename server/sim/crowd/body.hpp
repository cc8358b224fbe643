// One body, laid out for the vector kernel, which reads it four words at a time. docs/bodies.md states the rules.
// Lengths are in 2^-16 cells, and directions have the length kUnit.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/geometry.hpp"
#include "core/hash.hpp"
#include "core/ids.hpp"
#include "sim/store/slot.hpp"
#include "sim/world_state.hpp"

namespace npcsim::sim {

inline constexpr std::int32_t kCell = kOne;
inline constexpr int kUnitBits = 12;
inline constexpr std::int32_t kUnit = 1 << kUnitBits;

// A tick's stride is taken in passes, each a step no longer than the radius, held between these two.
inline constexpr std::int32_t kShortestStepLimit = kCell / 16;
inline constexpr std::int32_t kLongestStep = kCell / 4;
inline constexpr std::int32_t kMostPasses = 256;
inline constexpr std::int32_t kPassesPerSteering = 4;
inline constexpr std::int32_t kTopLevel = 11;  // of counterflow
inline constexpr std::int32_t kWallTolerance = 32;
inline constexpr std::int32_t kLongestStall = 1 << 30;

// Within these gaps a body gives way, and looks ahead. Small bodies have shorter ones.
inline constexpr std::int32_t kYieldGap = kCell * 2 / 5;
inline constexpr std::int32_t kLookGap = kCell * 7 / 4;
constexpr std::int32_t yield_gap(std::int32_t radius) { return std::min(kYieldGap, radius + radius / 4); }
constexpr std::int32_t look_gap(std::int32_t radius) { return std::min(kLookGap, 5 * radius); }

// The lower rank goes first. From the top: whether it can be pushed, the length left to walk, and how many neighbours
// have handed the rank on.
inline constexpr int kHopBits = 7;
inline constexpr int kRankLengthShift = 9;
inline constexpr std::int32_t kPushableRank = 1 << 29;
inline constexpr std::int32_t kIdleRank = 2 * kPushableRank - (1 << kHopBits);
inline constexpr std::int32_t kReturningRank = kPushableRank + kPushableRank / 2;  // below every walker
inline constexpr std::int32_t kLongestRanked = (kPushableRank / 2 >> kHopBits) - 4;

// The parts of Shown::shape.
inline constexpr std::int32_t kRadiusMask = (1 << 20) - 1;
inline constexpr std::int32_t kFixed = 1 << 20;    // it cannot be pushed
inline constexpr std::int32_t kSettled = 1 << 21;  // see is_settled
inline constexpr std::int32_t kAsleep = 1 << 22;
inline constexpr std::int32_t kDefers = 1 << 23;  // it lets others go first, since going first got it nowhere
inline constexpr int kLevelShift = 24;            // 4 bits: of counterflow
inline constexpr int kAttemptShift = 28;          // 3 bits: at getting round fixed bodies; odd ones go right
inline constexpr std::int32_t kLastAttempt = 7;

constexpr bool is_settled(Stage stage) { return stage >= Stage::Gathered && stage <= Stage::Retrying; }
constexpr bool has_route(Stage stage) { return stage >= Stage::Retrying; }

// Bodies with one goal are a party. Those that make for another body are one whatever its place, and have a negative
// number. No party is 0.
constexpr std::int32_t party_after(NpcId quarry) { return static_cast<std::int32_t>(quarry | 0x8000'0000); }
constexpr std::int32_t party_at(Point goal) {
  const std::uint64_t place = pair_words(static_cast<std::uint32_t>(goal.y), static_cast<std::uint32_t>(goal.x));
  return static_cast<std::int32_t>(scramble(place) >> 33) | 1;
}

// Two numbers of 16 bits in one word.
constexpr std::int32_t pack_pair(Point pair) { return (pair.x & 0xFFFF) | pair.y << 16; }
constexpr Point unpack_pair(std::int32_t word) { return {static_cast<std::int16_t>(word), word >> 16}; }

inline constexpr int kSpreadShift = 11;
constexpr Point spread_aim(Point goal, Point spread) {
  return {goal.x + spread.x * (1 << kSpreadShift), goal.y + spread.y * (1 << kSpreadShift)};
}

// What neighbours see of it, which stays as it is throughout a pass.
struct alignas(32) Shown {
  Point position() const { return {x, y}; }
  std::int32_t radius() const { return shape & kRadiusMask; }
  bool is(std::int32_t flag) const { return (shape & flag) != 0; }
  void set(std::int32_t flag, bool on) { shape = (shape & ~flag) | (on ? flag : 0); }

  // Far from every map, so that a body that is gone touches nobody.
  std::int32_t x = -(1 << 29);
  std::int32_t y = -(1 << 29);
  std::int32_t shape = kAsleep;
  std::int32_t rank = kIdleRank;

  std::int32_t wish = 0;  // a pair, as are the last two
  std::int32_t party = 0;
  std::int32_t velocity = 0;
  std::int32_t heading = 0;
};

// The rest of it.
struct alignas(64) Body {
  // What the kernel remembers.
  std::int32_t steer = 0;          // a pair
  std::int32_t slow_and_veer = 0;  // a pair: the share of its speed lost, and kUnit for each right angle turned aside
  std::int32_t headway = 0;        // made since `stalled_ticks` was last 0
  std::int32_t stalled_ticks = 0;

  // What its route and its speed ask of it.
  Point aim;
  std::int32_t beyond = 0;  // the route's length after `aim`, as a rank counts it
  std::int32_t step = 0;

  std::int32_t chasers = 0;  // the party of those who make for this body
  Stage stage = Stage::Idle;
  std::int32_t passes = 0;
  std::int32_t enough_headway = 0;

  // Not for the kernel.
  Slot slot = kNil;
  std::int32_t spread = 0;  // a pair: from its goal to `aim`, while its party comes as a group
  std::uint32_t view = 0;
};

}  // namespace npcsim::sim
