// The scripted session of session/scenario.toml, in C++.
#pragma once

#include <fstream>
#include <npcsim/world.hpp>
#include <string>

namespace npcsim::test {

inline constexpr const char* kSessionFolder = NPCSIM_SOURCE_DIR "/tests/api/session";

inline std::uint64_t session_hash() {
  std::uint64_t hash = 0;
  std::ifstream(std::string(kSessionFolder) + "/hash.txt") >> std::hex >> hash;
  return hash;
}

inline void run_for(World& world, int ticks) {
  while (ticks-- > 0) world.step();
}

inline World begin_session() { return World(Scenario::load(kSessionFolder), {.seed = 7}); }

inline void play_session_after_load(World& world) {
  run_for(world, 40);
  world.reload(Scenario::load(std::string(kSessionFolder) + "/edited.toml"));
  world.remove(1);
  run_for(world, 70);
}

inline void play_session(World& world) {
  const NpcId thief = world.spawn("thief", {2.5, 2.5});
  world.take_over(thief);
  world.place(thief, {3.25, 8.5}, 90);
  run_for(world, 20);

  world.steer(thief, Vec2{20.5, 10.5});
  world.send(0, "whistle", 3);
  world.send_all("guard", "whistle", 1);
  run_for(world, 30);

  world.set_wall({12, 6});
  world.set_terrain({5, 5}, "mud");
  world.set(thief, "gold", 12.5);
  world.set_world("alarm", 2.0);
  world.set_param("sight", "7");
  run_for(world, 30);

  world.send(thief, "loot", 4);
  const std::string save = world.save();
  run_for(world, 10);
  world.restore(save);
  play_session_after_load(world);
}

}  // namespace npcsim::test
