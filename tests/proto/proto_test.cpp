// Framing, the snapshot codec, a client's checks on what it is sent, and addresses.
#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "proto/address.hpp"
#include "proto/framing.hpp"
#include "proto/picture.hpp"
#include "proto/terrain_runs.hpp"
#include "proto/wire.pb.h"

namespace npcsim::proto {
namespace {

TEST(Framing, FramesSurviveBeingCutAtAnyByte) {
  const std::vector<std::string> texts = {"one", "", std::string(300, 'x')};
  std::string stream;
  for (const std::string& text : texts) {
    Notice notice;
    notice.set_text(text);
    append_frame(stream, notice);
  }
  for (std::size_t piece = 1; piece <= stream.size(); ++piece) {
    FrameReader reader(1000);
    std::vector<std::string> read;
    for (std::size_t at = 0; at < stream.size(); at += piece) {
      reader.append(std::string_view(stream).substr(at, piece));
      for (Notice notice; reader.next(notice);) read.push_back(notice.text());
    }
    ASSERT_EQ(read, texts);
    ASSERT_TRUE(reader.empty());
  }
}

TEST(Framing, ALengthPastTheLimitIsRefusedBeforeItsBytesCome) {
  FrameReader at_limit(256);
  at_limit.append({"\0\0\1\0", 4});
  EXPECT_FALSE(at_limit.next());
  FrameReader past_limit(255);
  past_limit.append({"\0\0\1\0", 4});
  EXPECT_THROW(past_limit.next(), ProtocolError);
}

std::vector<Dot> shaken(const std::vector<Dot>& dots, std::mt19937& random) {
  const auto below = [&](unsigned bound) { return static_cast<std::int32_t>(random() % bound); };
  std::vector<Dot> next;
  auto old = dots.begin();
  for (std::uint32_t id = 0; id < 60; ++id) {
    const bool known = old != dots.end() && old->id == id;
    Dot dot = known ? *old++ : Dot{id};
    if (below(known ? 8 : 2) == 0) continue;
    if (!known || below(9) == 0) dot = {id, below(1U << 30), below(1U << 30), dot.state};
    if (below(2) == 0) dot.x = std::max(0, dot.x - below(9));
    if (below(5) == 0) dot.state = static_cast<std::uint32_t>(below(300));
    next.push_back(dot);
  }
  return next;
}

TEST(Codec, AnyListOfNpcsTurnsIntoAnyOther) {
  std::mt19937 random(1);
  std::vector<Dot> before;
  for (int round = 0; round < 500; ++round) {
    const std::vector<Dot> after = shaken(before, random);
    NpcChanges changes;
    encode_npcs(before, after, {16, 32}, changes);
    before = decode_npcs(before, changes, {16, 32});
    ASSERT_EQ(before, after) << "round " << round;
  }
}

TEST(Codec, AShortMoveTakesTwoBytesAndRestTakesNone) {
  std::vector<Dot> before(1000);
  for (std::uint32_t at = 0; at < before.size(); ++at) before[at] = {at * 7, 5000, 5000, 1};
  const auto bytes_if_moving = [&](std::size_t every, std::int32_t cells) {
    std::vector<Dot> after = before;
    for (std::size_t at = every - 1; at < after.size(); at += every) after[at].x = after[at].y += cells * 16;
    NpcChanges changes;
    encode_npcs(before, after, {}, changes);
    return changes.ByteSizeLong();
  };
  constexpr std::size_t kListHeader = 3;
  EXPECT_EQ(bytes_if_moving(1, 0), 0);
  EXPECT_EQ(bytes_if_moving(1, 1), kListHeader + 2000);
  EXPECT_EQ(bytes_if_moving(10, 1), kListHeader + 300);
}

TEST(Codec, DensityLayersComeBackAsTheyWere) {
  const std::vector<Tally> tallies = {{0, 0, 1}, {0, 1, 70'000}, {0, 99, 2}, {4, 50, 3}};
  Density density;
  density.set_columns(10);
  density.set_rows(10);
  encode_layers(tallies, density);
  EXPECT_EQ(decode_layers(density), tallies);
  density.set_rows(9);
  EXPECT_THROW(decode_layers(density), ProtocolError);
}

TEST(Codec, TerrainComesBackAsItWasAndNeverGrowsMuch) {
  std::mt19937 random(1);
  for (const unsigned longest_run : {1U, 2U, 4U, 140U, 1000U}) {
    std::vector<std::uint8_t> cells;
    while (cells.size() < 5000)
      cells.insert(cells.end(), 1 + random() % longest_run, static_cast<std::uint8_t>(random()));
    const std::string runs = encode_terrain_runs(cells);
    EXPECT_EQ(decode_terrain_runs(runs, cells.size()), cells);
    EXPECT_LE(runs.size(), cells.size() + cells.size() / 128 + 1);
    EXPECT_THROW(decode_terrain_runs(runs, cells.size() - 1), ProtocolError);
    EXPECT_THROW(decode_terrain_runs(runs.substr(0, runs.size() - 1), cells.size()), ProtocolError);
  }
  EXPECT_EQ(encode_terrain_runs(std::vector<std::uint8_t>{2, 3, 4, 4, 4, 4}), "\x01\x02\x03\x82\x04");
}

Scene small_scene() {
  Scene scene;
  scene.set_tick_us(20'000);
  scene.mutable_walls()->mutable_area()->set_width(8);
  scene.mutable_walls()->mutable_area()->set_height(2);
  scene.mutable_walls()->set_bits("\x01\x80");
  scene.add_machines();
  scene.add_states();
  return scene;
}

Snapshot small_keyframe() {
  Snapshot snapshot;
  snapshot.set_keyframe(true);
  snapshot.add_population(2);
  encode_npcs({}, std::vector<Dot>{{3, 1, 0, 0}, {9, 2, 1, 0}}, {}, *snapshot.mutable_npcs());
  snapshot.mutable_cells()->add_held(3);
  return snapshot;
}

TEST(Picture, ShowsNpcsAndGround) {
  Picture picture;
  picture.apply(small_scene());
  picture.apply(small_keyframe());
  ASSERT_NE(picture.find(9), nullptr);
  EXPECT_EQ(*picture.find(9), (Dot{9, 2, 1, 0}));
  EXPECT_EQ(picture.find(4), nullptr);
  EXPECT_EQ(picture.ground(0, 0), Ground::Wall);
  EXPECT_EQ(picture.ground(1, 0), Ground::Open);
  EXPECT_EQ(picture.ground(3, 0), Ground::Held);
  EXPECT_EQ(picture.ground(7, 1), Ground::Wall);
  EXPECT_EQ(picture.traits(picture.terrain(0, 0), 0).name(), "wall");
  EXPECT_EQ(picture.traits(picture.terrain(3, 0), 0).name(), "ground");
}

TEST(Picture, RefusesWhatABrokenServerSends) {
  const std::vector<std::function<void(Scene&, Snapshot&)>> faults = {
      [](Scene& scene, Snapshot&) { scene.mutable_walls()->set_bits("x"); },
      [](Scene& scene, Snapshot&) { scene.mutable_states(0)->set_parent(0); },
      [](Scene& scene, Snapshot&) { scene.add_transitions()->set_to_state(1); },
      [](Scene& scene, Snapshot&) { scene.set_tick_us(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.set_keyframe(false); },
      [](Scene&, Snapshot& snapshot) { snapshot.set_precision(17); },
      [](Scene&, Snapshot& snapshot) { snapshot.add_population(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_npcs()->add_removed_skips(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_npcs()->add_moves(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_npcs()->add_added_x(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_npcs()->set_added_ids(1, 0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_npcs()->set_added_states(0, 1); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_cells()->add_walled(16); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_density()->set_bin_size(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_inspection()->add_timers(); },
      [](Scene& scene, Snapshot&) { scene.add_terrains(); },
      [](Scene& scene, Snapshot&) { scene.set_terrain_runs("\x8e\x02"); },
      [](Scene& scene, Snapshot&) { scene.set_terrain_runs("\x8f\x01"); },
      [](Scene& scene, Snapshot&) { scene.mutable_machines(0)->add_terrains(); },
      [](Scene& scene, Snapshot&) { scene.mutable_machines(0)->set_extends(1); },
      [](Scene& scene, Snapshot&) { scene.add_params()->set_enumeration(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_cells()->add_painted(0); },
      [](Scene&, Snapshot& snapshot) { snapshot.mutable_inspection()->add_states(1); },
  };
  for (std::size_t number = 0; number < faults.size(); ++number) {
    Scene scene = small_scene();
    Snapshot snapshot = small_keyframe();
    faults[number](scene, snapshot);
    Picture picture;
    EXPECT_THROW((picture.apply(scene), picture.apply(snapshot)), ProtocolError) << "fault " << number;
  }
}

TEST(Address, EitherPartMayBeLeftOut) {
  EXPECT_EQ(to_string(parse_address("localhost:80")), "localhost:80");
  EXPECT_EQ(to_string(parse_address("localhost")), "localhost:7447");
  EXPECT_EQ(to_string(parse_address(":0")), "127.0.0.1:0");
  EXPECT_EQ(to_string(parse_address("[::1]")), "[::1]:7447");
  EXPECT_EQ(parse_address("[::1]:9").host, "::1");
  for (const char* bad : {"7447", "::1", "[::1", "[::1]9", "host:", "host:65536", "host:-1", "host:8o"}) {
    EXPECT_THROW(parse_address(bad), std::invalid_argument) << bad;
  }
}

}  // namespace
}  // namespace npcsim::proto
