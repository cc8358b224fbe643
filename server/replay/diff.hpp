// Where two recordings part. Both are run again side by side, so the tick is exact however few hashes they hold.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "replay/recording.hpp"
#include "replay/timeline.hpp"
#include "replay/transition_log.hpp"
#include "replay/world_diff.hpp"

namespace npcsim::replay {

using RecordingPair = std::array<std::shared_ptr<const Recording>, 2>;

struct Comparison {
  // Its field is "ticks" if one recording only goes on for longer. It is "hash" if running again does not show what
  // the recorded hashes do; the recordings' next checkpoints may then give `later`.
  std::optional<Difference> first;
  std::optional<Difference> later;

  // For each side: the transitions of the NPC at fault, or of anyone, up to that tick.
  std::array<TransitionLog, 2> before;
  std::array<std::optional<Drift>, 2> drift;
  std::vector<Diagnostic> warnings;  // of both scenarios
};

Comparison compare(const RecordingPair& recordings, unsigned threads, FunctionRef<void(Tick)> tick_compared = {});

}  // namespace npcsim::replay
