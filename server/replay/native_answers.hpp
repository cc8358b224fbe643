// What a game's native functions gave in one tick, so that its recording replays without the game.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sim/extension.hpp"

namespace npcsim::replay {

// Threads and indexes change the order of calls, and which needless ones are made. So an answer is found by its call.
struct NativeAnswer {
  std::uint64_t call = 0;  // a hash of the function's name, the tick, the caller and the arguments
  Value value;
  std::optional<std::string> error;
  friend bool operator==(const NativeAnswer&, const NativeAnswer&) = default;
};

class AnswerCollector final : public sim::NativeTap {
 public:
  Value call(const sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments,
             FunctionRef<Value()> native) override;
  // By call, and for one call in order. Its last answer stands for all repeats of it.
  std::vector<NativeAnswer> take();

 private:
  void add(NativeAnswer answer);

  std::mutex mutex_;
  std::vector<NativeAnswer> answers_;
};

class AnswerPlayer final : public sim::NativeTap {
 public:
  // As `AnswerCollector::take` gives them.
  explicit AnswerPlayer(std::span<const NativeAnswer> answers) : answers_(answers) {}

  Value call(const sim::Actor& actor, std::uint32_t function, std::span<const Value> arguments,
             FunctionRef<Value()> native) override;

 private:
  std::span<const NativeAnswer> answers_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::size_t> times_called_;  // of the calls with several answers
};

}  // namespace npcsim::replay
