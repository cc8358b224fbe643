// How a world is run.
#pragma once

#include <cstdint>

namespace npcsim::sim {

using NanosecondClock = std::uint64_t (*)();

// Only `seed` and `halts_failing_npcs` bear on results.
struct WorldOptions {
  std::uint64_t seed = 1;
  unsigned threads = 1;
  bool log_transitions = false;
  bool halts_failing_npcs = false;          // an NPC whose code fails runs none again, and the run goes on
  bool keeps_velocities = false;            // even if the scenario has no bodies and reads none
  NpcId watched = kNoNpc;                   // as by `World::watch`, but from tick 0
  std::uint32_t job_size = 16'384;          // NPCs in one worker's job; tests lower it to spread a few over threads
  bool shuffle_storage = false;             // for tests: reorder storage and rebuild every index at each tick
  bool always_sieve = false;                // for tests: judge candidates in groups, however few they are
  NanosecondClock profile_clock = nullptr;  // with one, `World::profile` says where the time goes
};

}  // namespace npcsim::sim
