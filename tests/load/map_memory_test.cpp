// Loading a scenario again keeps its map only if nothing that makes the map has changed.
#include "load/map_memory.hpp"

#include <gtest/gtest.h>

namespace npcsim::load {
namespace {

TEST(MapMemory, KeepsTheMapUntilItsFileOrASettingChanges) {
  MapMemory memory;
  const auto map_of = [&](const std::string& text, const std::string& rows) {
    const Bundle bundle{{"s.toml"}, {{"s.toml", text + "\n[machine.m]\n"}, {"m.txt", rows}}};
    return load_bundle(bundle, {}, &memory).scenario.map;
  };
  const std::string plain = "map = 'm.txt'";
  const auto first = map_of(plain, "..#\n");
  EXPECT_EQ(map_of("# an edit\nparams = { n = 1 }\n" + plain, "..#\n"), first);

  const auto redrawn = map_of(plain, ".##\n");
  EXPECT_FALSE(redrawn->walls.open({1, 0}));
  EXPECT_EQ(map_of(plain + "\nplaces = { well = [0, 0] }", ".##\n")->places.size(), 1U);
  const std::string with_legend = "map = { file = 'm.txt', legend = { '#' = 'ground' } }";
  EXPECT_TRUE(map_of(with_legend, ".##\n")->walls.open({1, 0}));

  for (int again = 0; again < 2; ++again)
    EXPECT_THROW(map_of(plain + "\nplaces = { far = [9, 9] }", ".##\n"), InputError);
}

}  // namespace
}  // namespace npcsim::load
