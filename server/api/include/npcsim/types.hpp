// What the library's classes share: ids, values and exceptions.
#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <variant>

namespace npcsim {

using Tick = std::uint32_t;
using NpcId = std::uint32_t;    // counted from 0 in spawn order, and never reused
using StateId = std::uint16_t;  // of one Scenario or one Batch
using EventId = std::uint16_t;  // of one Batch

// Any mistake, in a call or in a scenario. `what()` has the cause, and the file and line if there are any.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The scenario's code, or a native function, failed as it ran.
class CodeError : public Error {
 public:
  using Error::Error;
};

// A place, in cells. x runs right and y down; the centre of the first cell is (0.5, 0.5).
struct Vec2 {
  double x = 0;
  double y = 0;
  friend bool operator==(Vec2, Vec2) = default;
};

struct Npc {
  NpcId id = 0;
  friend bool operator==(Npc, Npc) = default;
};

// A value of the scenario language; std::monostate is nil. A world rounds numbers and places to 1/65,536.
using Datum = std::variant<std::monostate, bool, double, std::chrono::microseconds, Vec2, Npc>;

}  // namespace npcsim
