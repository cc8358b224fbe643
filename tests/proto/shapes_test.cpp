// Bodies and facings on the wire.
#include <gtest/gtest.h>

#include <random>

#include "proto/codec.hpp"
#include "proto/framing.hpp"
#include "proto/world.pb.h"

namespace npcsim::proto {
namespace {

std::vector<Dot> without_shapes(std::vector<Dot> dots) {
  for (Dot& dot : dots) dot = {dot.id, dot.x, dot.y, dot.state};
  return dots;
}

NpcChanges changes_between(const std::vector<Dot>& before, const std::vector<Dot>& after) {
  NpcChanges changes;
  encode_npcs(before, after, {}, changes);
  return changes;
}

TEST(Shapes, SurviveAnyMixOfChangesAndLeaveTheOlderFieldsAlone) {
  std::mt19937 random(1);
  const auto below = [&](unsigned end) { return static_cast<std::uint8_t>(random() % end); };
  std::vector<Dot> held;
  for (int round = 0; round < 400; ++round) {
    const unsigned rarity = 2 + round % 40;
    std::vector<Dot> next;
    auto old = held.begin();
    for (std::uint32_t id = 0; id < 200; ++id) {
      const bool was_there = old != held.end() && old->id == id;
      Dot dot = was_there ? *old++ : Dot{id, 50, 50};
      if (below(rarity) == 0) ++dot.x;
      if (below(rarity) == 0) dot.facing = below(4) == 0 ? kNoFacing : below(kFacingSteps);
      if (below(4 * rarity) == 0) dot.radius = static_cast<std::uint16_t>(below(3) * 300);
      if (was_there != (below(rarity) == 0)) next.push_back(dot);
    }
    NpcChanges changes = changes_between(held, next);
    ASSERT_EQ(decode_npcs(held, changes, {}), next) << round;
    changes.clear_turns();
    changes.clear_shaped_skips();
    changes.clear_shaped_radii();
    changes.clear_shaped_facings();
    ASSERT_EQ(changes.SerializeAsString(),
              changes_between(without_shapes(held), without_shapes(next)).SerializeAsString());
    held = next;
  }
}

TEST(Shapes, FacingTakesAtMostAByteForEachWhoMoves) {
  for (const std::uint32_t moves_every : {1, 2, 7}) {
    for (const std::uint32_t turns_every : {1, 2, 3, 69'999}) {
      std::vector<Dot> before;
      std::vector<Dot> after;
      std::size_t movers = 0;
      for (std::uint32_t id = 0; id < 70'000; ++id) {
        const bool moves = id % moves_every == 0;
        const bool turns = moves && movers++ % turns_every == 0;
        before.push_back({id, 0, 0, 0, 90, 0});
        after.push_back({id, moves ? 1 : 0, 0, 0, 90, static_cast<std::uint8_t>(turns ? 239 : 0)});
      }
      const NpcChanges changes = changes_between(before, after);
      EXPECT_LE(changes.turns().size(), movers);
      EXPECT_EQ(changes.shaped_skips_size(), 0);
      EXPECT_TRUE(decode_npcs(before, changes, {}) == after);
      EXPECT_EQ(changes_between(after, after).ByteSizeLong(), 0);
    }
  }
}

TEST(Shapes, NonsenseIsRefused) {
  const std::vector<Dot> held = {{1, 0, 0, 0, 0, 5}, {2}};
  NpcChanges turns;
  turns.set_turns("ab");
  EXPECT_THROW(decode_npcs(held, turns, {}), ProtocolError);
  const auto shape = [&](std::uint32_t skip, std::uint32_t radius, const std::string& facings) {
    NpcChanges changes;
    changes.add_shaped_skips(skip);
    changes.add_shaped_radii(radius);
    changes.set_shaped_facings(facings);
    return decode_npcs(held, changes, {});
  };
  EXPECT_EQ(shape(1, 90, "a")[1], (Dot{2, 0, 0, 0, 90, 'a'}));
  EXPECT_THROW(shape(2, 90, "a"), ProtocolError);
  EXPECT_THROW(shape(1, 70'000, "a"), ProtocolError);
  EXPECT_THROW(shape(1, 90, ""), ProtocolError);
  EXPECT_THROW(shape(1, 90, "\xf0"), ProtocolError);
}

}  // namespace
}  // namespace npcsim::proto
