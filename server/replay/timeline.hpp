// A world with its past: inputs stamped with ticks, checkpoints to go back to, and perhaps a recording of both.
// Stepping after a seek replays the same future. A new input cuts that future off, in the recording too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/file.hpp"
#include "replay/rules.hpp"
#include "save/save_file.hpp"
#include "sim/pending_commands.hpp"
#include "sim/world.hpp"

namespace npcsim::replay {

class Recording;
struct Breach;

inline constexpr std::size_t kMaxInputsInTick = 100'000;

struct TimelineOptions {
  sim::WorldOptions world;         // a recording brings its own seed
  std::size_t rewind_bytes = 0;    // for a live run's checkpoints and inputs; with 0 it cannot go back
  std::string record_path;         // empty for no recording
  Tick hash_every = 0;             // in the recording; with 0, the number of NPCs decides
  std::size_t shortcut_bytes = 0;  // for the extra checkpoints that make stepping back quick
  Micros shortcut_time = 100'000;  // the most that a step back should spend on running ticks again
  std::size_t max_inputs = kMaxInputsInTick;
};

// The first tick at which running again gave another hash than the recording holds.
struct Drift {
  Tick tick = 0;
  std::uint64_t recorded = 0;
  std::uint64_t actual = 0;
};

// One thread at a time may use a timeline. After an os::WriteError it goes on without the recording.
class Timeline {
 public:
  // Runs tick 0. `program` is the compiled `bundle`.
  Timeline(load::Bundle bundle, std::shared_ptr<const program::Program> program, const TimelineOptions& options);
  // Goes on with a game's run. After a failed tick it stays failed, until a `load`.
  Timeline(save::Running running, const TimelineOptions& options);
  // Stands at `start`, where 0 means its first tick. The file that is played never changes; a recording of this
  // timeline begins as a copy of it.
  Timeline(std::shared_ptr<const Recording> recording, Tick start, const TimelineOptions& options);
  Timeline(Timeline&&) noexcept;
  Timeline& operator=(Timeline&&) noexcept;
  // Without `finish`, the recording ends as one that was cut.
  ~Timeline();

  // The same object for the timeline's life.
  const sim::World& world() const;
  const Rules& rules() const;
  Tick tick() const { return world().tick(); }
  // `seek` reaches these two and all between. Stepping at the last makes new history.
  Tick first_tick() const;
  Tick last_tick() const;

  // Queues a command for the next tick, or says why the world refuses it; then nothing changes.
  std::optional<std::string> submit(sim::Command command);
  // What the tick after the last will apply.
  const sim::PendingCommands& pending() const;
  // These three change `world().program()` at once. If they throw InputError, nothing has changed.
  void set_param(const std::string& name, const std::string& value);
  // `program` is the compiled `bundle`. Params set earlier give way to the bundle's.
  void reload(load::Bundle bundle, std::shared_ptr<const program::Program> program);
  void change_rules(CompiledRules rules);

  std::string save() const;
  // Continues a save under the present scenario, and forgets the past. A recording cannot go back to an earlier tick,
  // so it ends, and another begins in NAME-2.npcrec. If it throws any InputError but a WriteError, nothing has changed.
  void load(std::string_view save);
  // Grows with each `load`.
  std::uint64_t loads() const;
  // Ends any recording, and begins one at this tick. It forgets the past.
  void record(const std::string& path);

  // After a RunError the world shows the failed tick. The next call that changes anything first goes back to the tick
  // before, as `seek(last_tick())` does, and drops the failed tick's commands.
  void step();
  bool failed() const;
  // Throws InputError if the tick is out of reach.
  void seek(Tick tick);
  // The first part of `seek`: goes to a saved state at or before that tick. Call `step` for the rest of the way.
  void begin_seek(Tick tick);
  // Grows whenever the world is put into a saved state, so that whatever was derived from the old one is stale.
  std::uint64_t restores() const;

  // Once there is one, the world is set right at each checkpoint of the recording.
  const std::optional<Drift>& drift() const;

  void log_transitions(bool wanted);
  void watch(std::vector<NpcId> npcs);

  // `step` writes the recording's newest ticks several times a second. Call this when the steps pause.
  void flush();
  // Ends the recording at `last_tick`.
  void finish(const Breach* breach = nullptr);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

// For a warning: what differs, and what is shown instead.
std::string describe(const Drift& drift, const Recording& recording);

}  // namespace npcsim::replay
