// A client's terrain is the world's, through commands, seeks and reloads, and costs little to send.
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "net/rig.hpp"

namespace npcsim::net {
namespace {

// The variants number their terrains differently, and have the same walls with or without terrain on the map.
std::string marsh(unsigned variant) {
  const std::array<std::string, 4> terrains = {
      "terrain = { mud = { cost = 2 }, water = { walk = false } }\nmap.legend = { m = \"mud\", w = \"water\" }\n",
      "terrain = { water = { walk = false }, mud = { cost = 2 } }\nmap.legend = { m = \"mud\", w = \"water\" }\n",
      "terrain = { mud = { cost = 2 }, water = { walk = false } }\nmap.legend = { m = \"ground\", w = \"wall\" }\n",
      "map.legend = { m = \"ground\", w = \"wall\" }\n"};
  return terrains[variant] + R"toml(
map.rows = """
..mm#.
.wwm..
"""
spawn = [{ machine = "frog", at = [0, 0] }]
[machine.frog]
think = "if chance(0.5) then block() else unblock(); wander(3) end"
think_every = "40ms"
)toml";
}

proto::Request random_change(std::mt19937& random, Tick last_tick) {
  proto::Request request;
  proto::Cell cell;
  cell.set_x(static_cast<int>(random() % 6));
  cell.set_y(static_cast<int>(random() % 2));
  const auto kind = random() % 8;
  if (kind == 0) {
    request.mutable_seek()->set_tick(static_cast<Tick>(random() % (last_tick + 1)));
  } else if (kind == 1) {
    *request.mutable_command()->mutable_set_wall()->mutable_cell() = cell;
    request.mutable_command()->mutable_set_wall()->set_wall(random() % 2 == 0);
  } else if (kind < 5) {
    *request.mutable_command()->mutable_set_terrain()->mutable_cell() = cell;
    request.mutable_command()->mutable_set_terrain()->set_terrain(
        std::array{"ground", "wall", "mud", "water"}[random() % 4]);
  } else {
    request.mutable_step();
  }
  return request;
}

TEST(ClientTerrain, EqualsTheWorldsThroughCommandsSeeksAndReloads) {
  std::mt19937 random(1);
  Rig rig(marsh(0));
  Peer& peer = rig.join();
  proto::Request look;
  look.mutable_view()->set_rate(0);
  look.set_with_snapshot(true);
  int rounds_with_paint = 0;
  for (int round = 0; round < 200; ++round) {
    if (round % 10 == 9) rig.host.reload(load_scenario_text(marsh(random() % 4)));
    for (int change = 0; change <= round % 4; ++change) rig.ask(peer, random_change(random, rig.timeline.last_tick()));
    rig.ask(peer, look);
    const sim::World& world = rig.timeline.world();
    for (int at = 0; at < 12; ++at) {
      const Cell cell{at % 6, at / 6};
      ASSERT_EQ(peer.picture.scene().terrains(peer.picture.terrain(cell.x, cell.y)).name(),
                world.program()->scenario.map->terrains[world.ground().terrain(cell)].name)
          << "round " << round << ", cell " << at;
      ASSERT_EQ(peer.picture.ground(cell.x, cell.y) == proto::Ground::Wall, !world.walls().open(cell));
    }
    rounds_with_paint += peer.picture.changed_terrain().empty() ? 0 : 1;
  }
  EXPECT_GT(rounds_with_paint, 50);
}

TEST(ClientTerrain, IsSentOnceAndInRuns) {
  const auto bytes_sent = [](const std::string& terrain) {
    Rig rig("map.size = [512, 512]\nparams.p = 1\n" + terrain + "\n[machine.frog]\n");
    Peer& peer = rig.join();
    const std::size_t at_first = peer.bytes;
    proto::Request request;
    request.mutable_command()->mutable_set_param()->set_name("p");
    request.mutable_command()->mutable_set_param()->set_value("2");
    EXPECT_EQ(rig.ask(peer, request).error(), "");
    EXPECT_LT(peer.bytes - at_first, 500);
    EXPECT_EQ(peer.picture.terrain(9, 9), terrain.empty() ? 0 : 2);
    return at_first;
  };
  constexpr std::size_t kWallBytes = 512 * 512 / 8;
  EXPECT_LT(bytes_sent(""), kWallBytes + 500);
  EXPECT_LT(bytes_sent("terrain.mud.cost = 2\nplaces.bog = { from = [5, 5], to = [300, 300], terrain = \"mud\" }"),
            kWallBytes + 6000);
}

}  // namespace
}  // namespace npcsim::net
