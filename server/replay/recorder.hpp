// Writes a recording. Where its frames begin and end depends on the run alone, never on the clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "replay/frames.hpp"
#include "replay/input_codec.hpp"
#include "replay/recording.hpp"
#include "sim/world.hpp"

namespace npcsim::replay {

// Everything here throws os::WriteError if the file cannot be written.
class Recorder {
 public:
  // Whether a replay runs tick 0 again, or begins with the world as it is now.
  enum class Origin : std::uint8_t { Seed, Checkpoint };

  // With a `hash_every` of 0, the number of NPCs decides which ticks are hashed.
  Recorder(const std::string& path, const Rules& rules, const sim::World& world, Tick hash_every,
           Origin origin = Origin::Seed);
  // Goes on from a copy of `source`.
  Recorder(const std::string& path, const Recording& source, Tick hash_every);

  // The tick that `world` has just run, with its inputs and the rules of the tick before.
  void add_tick(const sim::World& world, const TickInputs& inputs, const Rules& before);
  // Forgets the ticks after this one.
  void cut(Tick tick);
  // Writes the ticks of the open frame, to be overwritten when that has grown.
  void flush();

  // The three ways to end: with the world at the last tick, without it, and with an error in the tick after.
  void finish(const sim::World& world, const Breach* breach = nullptr);
  void finish();
  void finish(const std::string& error, const TickInputs& inputs, const Rules& before);

 private:
  Tick last_tick() const { return open_.first() + open_.count() - 1; }
  void add_inputs(Tick tick, const TickInputs& inputs, const Rules& before, stored::TickInputs& message);
  void append(std::string_view bytes);
  void seal_ticks();
  void add_checkpoint(const sim::World& world);
  void reopen_ticks_at(Tick tick);
  void write_end(const stored::End& end);

  os::File file_;
  Tick hash_every_;
  std::uint64_t sealed_bytes_ = 0;
  stored::Ticks open_;
  std::map<Tick, std::uint64_t> checkpoint_offsets_;
  std::chrono::steady_clock::time_point flushed_at_ = std::chrono::steady_clock::now();
};

}  // namespace npcsim::replay
