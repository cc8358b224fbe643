// A scenario that uses every kind of state, seeded inputs for it, and files to record it to.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <string>

#include "core/hash.hpp"
#include "replay/recording.hpp"
#include "replay/timeline.hpp"

namespace npcsim::replay {

inline constexpr std::string_view kHive = R"toml(
map.rows = """
............
...##...#...
...#....#...
........#...
............
"""
params = { reach = 4 }
world = { honey = 0 }

[machine.bee]
initial = "busy"
vars = { load = 0, friend = "nil" }
after = { every = "700ms", do = "world.honey += load" }

[machine.bee.busy]
initial = "seeking"
resume = true
on.buzz = { to = "resting", do = "friend = sender" }

[machine.bee.busy.seeking]
think = "if not moving() then wander(reach) end"
next = { when = "chance(0.1)", to = "busy.carrying" }

[machine.bee.busy.carrying]
enter = """
  load += 1
  go_to(friend)
  send(nearest(bee, 3), buzz)
  if count(bee, 20) < 8 then spawn(bee, here) elseif chance(0.2) then despawn() end
"""
after = { delay = "400ms", to = "busy.seeking" }

[machine.bee.resting]
enter = "stop(); block()"
exit = "unblock()"
after = { delay = "300ms", to = "busy" }

[[spawn]]
machine = "bee"
count = 6
)toml";

inline load::Bundle bundle_of(std::string_view text) { return {{"s.toml"}, {{"s.toml", std::string(text)}}}; }

inline std::shared_ptr<const program::Program> program_of(const load::Bundle& bundle) {
  return program::compile(load::load_bundle(bundle).scenario);
}

inline Timeline start(const load::Bundle& bundle, const TimelineOptions& options = {}) {
  return {bundle, program_of(bundle), options};
}

inline void step_to(Tick tick, Timeline& timeline) {
  while (timeline.tick() < tick) timeline.step();
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  std::int32_t below(std::uint64_t bound) {
    state_ = combine(state_, 0);
    return static_cast<std::int32_t>(draw_below(state_, bound));
  }

 private:
  std::uint64_t state_;
};

// One input of any kind for kHive. The world may refuse it.
inline void meddle(Dice& dice, Timeline& timeline) {
  const auto npc = static_cast<NpcId>(dice.below(timeline.world().next_id()));
  const Cell cell{dice.below(12), dice.below(5)};
  const Value number = Value::number(dice.below(kOne * 4));
  switch (dice.below(10)) {
    case 0: timeline.submit(sim::SendEvent{npc, "buzz"}); break;
    case 1: timeline.submit(sim::SetVariable{npc, "load", number}); break;
    case 2: timeline.submit(sim::SetWorldVariable{"honey", number}); break;
    case 3: timeline.submit(sim::SpawnNpc{"bee", centre_of(cell)}); break;
    case 4: timeline.submit(sim::RemoveNpc{npc}); break;
    case 5: timeline.submit(sim::SetWall{cell, dice.below(2) == 0}); break;
    case 6: timeline.submit(sim::TakeOver{npc, dice.below(2) == 0}); break;
    case 7: timeline.submit(sim::Steer{npc, centre_of(cell)}); break;
    case 8: timeline.set_param("reach", std::to_string(2 + dice.below(5))); break;
    default: {
      // A state that comes and goes renumbers the others.
      const load::Bundle bundle = bundle_of(std::string(kHive) + (dice.below(2) == 0 ? "[machine.bee.busy.idle]" : ""));
      timeline.reload(bundle, program_of(bundle));
    }
  }
}

class ScratchFile {
 public:
  explicit ScratchFile(const std::string& name)
      : path_(testing::TempDir() + "npcsim-" + std::to_string(getpid()) + "-" + name) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }
  std::string bytes() const { return os::File(path_, os::File::Mode::Read).read(0, UINT64_MAX); }
  std::shared_ptr<const Recording> open() const { return std::make_shared<const Recording>(path_); }

 private:
  std::string path_;
};

}  // namespace npcsim::replay
