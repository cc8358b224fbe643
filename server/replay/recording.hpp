// A recording opened for reading. Every checksum is verified at once; checkpoints are decoded when asked for.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"
#include "replay/rules.hpp"
#include "sim/world_state.hpp"

namespace npcsim::replay {

// A recording has the older format, which more releases read, unless it is a game's, begins at a save, places an NPC,
// or has a reload that leaves out unchanged files.
inline constexpr std::uint32_t kRecordingFormat = 1;
inline constexpr std::uint32_t kNewestRecordingFormat = 2;
inline constexpr std::string_view kRecordingExtension = ".npcrec";

// Whether the path names a file that begins as a recording does, or that has a recording's extension.
bool is_recording(const std::string& path);

enum class Ending : std::uint8_t {
  Finished,
  Failed,   // the tick after the last met a scenario's error
  Cut,      // the file stops early
  Damaged,  // what follows the last tick cannot be read
};

// The expectation for whose failure a recording was kept. It failed at the last tick.
struct Breach {
  std::string expectation;
  std::string text;
  NpcId npc = kNoNpc;
};

struct TickHash {
  Tick tick = 0;
  std::uint64_t hash = 0;
};

class Recording {
 public:
  struct Checkpoint {
    Tick tick = 0;
    Rules rules;
    std::uint64_t offset = 0;
  };

  // Throws InputError unless the file is a recording of a known format, and whole as far as its first tick.
  explicit Recording(const std::string& path);
  // The same for a recording held in memory.
  Recording(const std::string& name, std::string bytes);
  ~Recording();

  const std::string& path() const;
  const std::string& release() const { return release_; }  // of the program that wrote it
  std::uint64_t seed() const { return seed_; }
  const Rules& first_rules() const { return first_rules_; }
  bool halts_failing_npcs() const { return halts_failing_npcs_; }
  // Otherwise its first tick is tick 0, which is run from the seed.
  bool begins_at_checkpoint() const { return begins_at_checkpoint_; }
  Tick first_tick() const { return hashes_.front().tick; }
  Tick last_tick() const { return last_tick_; }
  Ending ending() const { return ending_; }
  // For a warning or an error: where and how the file ends. Empty if it is Finished.
  const std::string& problem() const { return problem_; }
  const std::optional<Breach>& breach() const { return breach_; }

  const std::map<Tick, TickInputs>& inputs() const { return inputs_; }
  std::optional<std::uint64_t> hash_at(Tick tick) const;
  const std::vector<TickHash>& hashes() const { return hashes_; }
  const std::vector<Checkpoint>& checkpoints() const { return checkpoints_; }
  // The last one that is not after `tick`, or null.
  const Checkpoint* checkpoint_before(Tick tick) const;
  sim::WorldState read(const Checkpoint& checkpoint) const;

  // The file, and how much of it holds ticks and checkpoints that can be read.
  const os::File& file() const { return *file_; }
  std::uint64_t sound_bytes() const { return sound_bytes_; }

 private:
  class Indexer;

  std::unique_ptr<os::File> file_;
  std::string release_;
  std::uint64_t seed_ = 0;
  Rules first_rules_;
  bool halts_failing_npcs_ = false;
  bool begins_at_checkpoint_ = false;
  Tick last_tick_ = 0;
  Ending ending_ = Ending::Cut;
  std::string problem_;
  std::optional<Breach> breach_;
  std::map<Tick, TickInputs> inputs_;
  std::vector<TickHash> hashes_;
  std::vector<Checkpoint> checkpoints_;
  std::uint64_t sound_bytes_ = 0;
};

}  // namespace npcsim::replay
