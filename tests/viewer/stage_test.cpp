// What the stage makes of scenes and snapshots.
#include "ui/stage.hpp"

#include <gtest/gtest.h>

namespace npcsim::viewer {
namespace {

// Eight cells in a row, all of the third terrain.
proto::Scene scene_with_door(bool door_is_shut) {
  proto::Scene scene;
  scene.set_tick_us(20'000);
  scene.mutable_walls()->mutable_area()->set_width(8);
  scene.mutable_walls()->mutable_area()->set_height(1);
  scene.mutable_walls()->set_bits(std::string(1, '\0'));
  scene.set_terrain_runs("\x86\x02");
  scene.add_machines();
  scene.add_states();
  for (const bool open : {true, false, !door_is_shut}) {
    scene.add_terrains()->set_see(open);
  }
  return scene;
}

struct Staging {
  void show(const proto::Scene& scene) {
    picture.apply(scene);
    stage.on_scene(picture);
  }
  void show(std::uint32_t tick, int npc_x, bool leapt = false) {
    proto::Snapshot snapshot;
    if (leapt) snapshot.add_leapt(0);
    snapshot.set_keyframe(true);
    snapshot.set_tick(tick);
    snapshot.set_actual_speed(1);
    snapshot.add_population(1);
    proto::encode_npcs({}, std::vector<proto::Dot>{{0, npc_x, 0, 0}}, {}, *snapshot.mutable_npcs());
    picture.apply(snapshot);
    stage.on_snapshot(picture, tick * 0.02);
  }

  proto::Picture picture;
  Stage stage;
};

TEST(Stage, TellsATeleportFromAWalkByTheServersWord) {
  for (const bool leapt : {true, false}) {
    Staging staging;
    staging.show(scene_with_door(false));
    staging.show(0, 1);
    staging.show(2, 6, leapt);
    EXPECT_EQ(staging.stage.crowd().place_of(0)->x, leapt ? 6 : 1);
  }
}

TEST(Stage, RedrawsAnUnchangedMapWhoseTerrainsMeanSomethingElse) {
  Staging staging;
  staging.show(scene_with_door(false));
  EXPECT_FALSE(staging.stage.terrain().is_wall(3, 0));
  proto::Scene reloaded = scene_with_door(true);
  reloaded.clear_walls();
  reloaded.clear_terrain_runs();
  staging.show(reloaded);
  EXPECT_TRUE(staging.stage.terrain().is_wall(3, 0));
}

TEST(Cast, AShapeIsNotDealtAgainToALikeColour) {
  const auto thirteenth_shape = [](Color color) {
    proto::Scene scene;
    scene.add_states()->set_color(0x58c27d);
    for (int state = 1; state < kShapeCount; ++state) scene.add_states()->set_color(0xff0000);
    scene.add_states()->set_color(color);
    Cast cast;
    cast.learn(scene);
    return cast.looks().back().shape;
  };
  EXPECT_EQ(thirteenth_shape(0xffffff), 0);
  EXPECT_EQ(thirteenth_shape(0x2f7a4a), 1);
}

}  // namespace
}  // namespace npcsim::viewer
