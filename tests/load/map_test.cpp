// Shapes, the names of walls, legends, terrain, objects and spawn tables.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "load/spawn_sheet.hpp"
#include "load/support.hpp"
#include "load/tiled/shapes.hpp"
#include "load/wall_words.hpp"

namespace npcsim::load {
namespace {

std::string tiled_map(const std::string& body) {
  return R"(<map width="4" height="3" tilewidth="10" tileheight="10">)" + body + "</map>";
}

std::string tile_layer(const std::string& name, const std::string& tiles, const std::string& more = "") {
  return fmt::format(R"(<layer name="{}" {}><data encoding="csv">{}</data></layer>)", name, more, tiles);
}

std::string walls_of_shape(const std::string& object) {
  return rows_of(map_of(tiled_map(R"(<objectgroup name="collision">)" + object + "</objectgroup>")).walls);
}

program::Scenario with_map(const std::string& map, const std::string& settings) {
  return scenario_of("rules = 2\n[machine.m]\n[map]\nfile = 'm'\n" + settings, {{"m", map}});
}

std::string terrain_digits(const program::Map& map) {
  std::string digits;
  for (const nav::TerrainId terrain : map.cells) digits += static_cast<char>('0' + terrain);
  return digits;
}

TEST(MapShapes, BlockTheCentresTheyCoverOrElseWhatTheyCross) {
  EXPECT_EQ(walls_of_shape(R"(<object x="6" y="0" width="20" height="14"/>)"), ".##./..../....");
  EXPECT_EQ(walls_of_shape(R"(<object x="0" y="10" width="30" height="2"/>)"), "..../###./....");
  EXPECT_EQ(walls_of_shape(R"(<object x="9" y="0" width="2" height="20"/>)"), "##../##../....");
  EXPECT_EQ(walls_of_shape(R"(<object x="10" y="0" height="20"/>)"), ".#../.#../....");
  EXPECT_EQ(walls_of_shape(R"(<object x="-10" y="0" width="11" height="30"/>)"), "..../..../....");
  EXPECT_EQ(walls_of_shape(R"(<object x="20" y="0" width="30" height="10" rotation="90"/>)"), ".#../.#../.#..");
  EXPECT_EQ(walls_of_shape(R"(<object width="40" height="30"><ellipse/></object>)"), ".##./####/.##.");
  EXPECT_EQ(walls_of_shape(R"(<object><polygon points="0,0 32,0 0,32"/></object>)"), "###./##../#...");
  EXPECT_EQ(walls_of_shape(R"(<object><polyline points="0,10 20,10 40,25"/></object>)"), "..../####/...#");
  EXPECT_EQ(walls_of_shape(R"(<object x="5" y="5"><point/></object>)"), "..../..../....");
}

TEST(MapShapes, TurnedOnesMatchATestOfEachCentre) {
  constexpr int kSide = 16;
  std::mt19937 chance(1);
  const auto between = [&](double low, double high) { return low + (high - low) * (chance() % 100'003) / 100'003; };
  for (int round = 0; round < 300; ++round) {
    const tiled::Vector start{between(-2, kSide), between(-2, kSide)};
    const tiled::Vector size{between(2, 12), between(2, 12)};
    const double degrees = between(-360, 360);
    tiled::Shape shape =
        tiled::box_shape({}, size).moved([&](tiled::Vector point) { return start + tiled::rotated(point, degrees); });
    if (round % 2 == 0) shape.form = tiled::Shape::Form::Ellipse;
    nav::Grid found(kSide, kSide);
    tiled::Rasteriser({kSide, kSide}, {}).cover(shape, [&](Cell cell) { found.set_open(cell, false); });
    nav::Grid expected(kSide, kSide);
    for (int at = 0; at < kSide * kSide; ++at) {
      const Cell cell{at % kSide, at / kSide};
      const tiled::Vector own = tiled::rotated(tiled::Vector{cell.x + 0.5, cell.y + 0.5} - start, -degrees);
      const double x = std::abs(2 * own.x / size.x - 1);
      const double y = std::abs(2 * own.y / size.y - 1);
      expected.set_open(cell, round % 2 == 0 ? x * x + y * y > 1 : std::max(x, y) > 1);
    }
    ASSERT_EQ(rows_of(found), rows_of(expected)) << round;
  }
}

TEST(MapShapes, EndlessOverdrawIsRefused) {
  tiled::Rasteriser rasteriser({1, kMaxMapSide}, {});
  tiled::Shape comb{tiled::Shape::Form::Polygon, std::vector<tiled::Vector>(1'000'000)};
  comb.points[1] = {1, kMaxMapSide};
  EXPECT_TRUE(says(errors_of([&] { rasteriser.cover(comb, [](Cell) {}); }), "too many times over"));
}

TEST(WallWords, AreFoundInAnySpelling) {
  for (const char* name : {"MAP_COLLISION_LAYER", "trees_blocking", "collisionlayer", "Walls2", "ObstacleObjects",
                           "not walkable", "Colisiones", "wallmap"})
    EXPECT_NE(layer_likeness(name), WallLikeness::None) << name;
  for (const char* name : {"Wallpaper", "wall decorations", "NoCollision", "non_blocking", "Wall_tops", "swallows", ""})
    EXPECT_EQ(layer_likeness(name), WallLikeness::None) << name;
  EXPECT_TRUE(names_a_wall("InvisibleWall") && names_a_wall("collision-line") && names_a_wall("wall_top_2"));
  EXPECT_FALSE(names_a_wall("WallSwitch") || names_a_wall("npc blockers") || names_a_wall("top"));
  EXPECT_EQ(solidity_of("isSolid", "true"), Solidity::Solid);
  EXPECT_EQ(solidity_of("ge_collide", "false"), Solidity::NotSolid);
  EXPECT_EQ(solidity_of("ge_collide_up", "true"), Solidity::Unsaid);
}

TEST(WallGuesses, AHiddenMaskOutranksArtAndMayHaveABlankTile) {
  const std::string art = tile_layer("Walls", "0,0,0,0,0,0,0,0,3,3,3,3");
  const auto masked = with_map(tiled_map(art + tile_layer("Collision", "2,0,0,0,0,0,0,0,0,0,0,0", "visible='0'")), "");
  EXPECT_EQ(rows_of(masked.map->walls), "#.../..../....");
  EXPECT_TRUE(says(masked.warnings.at(0).message, R"(walls = ["Collision", "Walls"])"));

  const std::string full =
      tiled_map(R"(<tileset firstgid="1" name="mask"/>)" + tile_layer("Collision", "2,1,1,1,1,1,1,1,1,1,1,2"));
  const auto guessed = with_map(full, "");
  EXPECT_EQ(rows_of(guessed.map->walls), "#.../..../...#");
  EXPECT_TRUE(says(guessed.warnings.at(0).message, R"(legend = { "mask:0" = "ground" })"));
  const auto told = with_map(full, "walls = ['Collision']\nlegend = { 'mask:0' = 'ground' }");
  EXPECT_EQ(told.map->walls, guessed.map->walls);
  EXPECT_TRUE(told.warnings.empty());
}

TEST(WallGuesses, AreNeverSilentAboutALikelySecondReading) {
  const std::string tiles = "1,0,0,0,0,0,0,0,0,0,0,0";
  const auto scenario = with_map(tiled_map(tile_layer("Walls", tiles) + tile_layer("Top Walls", tiles)), "");
  EXPECT_TRUE(says(scenario.warnings.at(0).message, R"(walls = ["Walls", "Top Walls"])"));
  const std::string unnamed = tiled_map(tile_layer("rocks", tiles) + tile_layer("pond", tiles));
  EXPECT_TRUE(says(errors_of([&] { with_map(unnamed, "legend.pond = 'water'\n[terrain]\nwater.walk = false"); }),
                   "No name tells"));
}

TEST(Legend, GivesLayersClassesAndTilesTheirTerrain) {
  const std::string map =
      tiled_map(R"(<tileset firstgid="1" name="set"><tile id="1" type="Mud"/></tileset>)" +
                tile_layer("walls", "1,0,0,0,1,0,0,0,0,0,0,0") + tile_layer("floor", "2,2,3,1,1,1,1,1,1,1,1,1") +
                tile_layer("river", "0,0,0,0,1,1,1,0,0,0,0,0") +
                R"(<objectgroup><object class="bridge" x="20" y="10" width="10" height="10"/></objectgroup>)");
  const auto scenario =
      with_map(map, R"(legend = { river = "water", "set:2" = "wall", bridge = "ground", rivre = "mud" }
    [terrain]
    mud = { cost = 2.53 }
    water = { walk = false }
    [places]
    ford = { from = [2, 2], to = [3, 2], terrain = "mud" })");
  EXPECT_EQ(terrain_digits(*scenario.map), "121033000022");
  EXPECT_EQ(rows_of(scenario.map->walls), "#.#./##../....");
  EXPECT_EQ(scenario.map->terrains.at(2).traits, (nav::TerrainTraits{.cost = 40, .speed = 26'214}));
  ASSERT_EQ(scenario.warnings.size(), 1);
  EXPECT_TRUE(says(scenario.warnings[0].message, "'rivre'"));
}

TEST(Legend, TakesSpacesAndAnyAlphabet) {
  const auto scenario = with_map("\n ≈█\n█\n", "legend = { ' ' = 'ground', '≈' = 'mud', '█' = 'wall' }\n[terrain.mud]");
  EXPECT_EQ(terrain_digits(*scenario.map), "021100");
  EXPECT_TRUE(says(errors_of([] { with_map("≈≈\n≈x", "legend = { '≈' = 'wall' }"); }), "m:2:2: unknown character"));
  EXPECT_TRUE(says(errors_of([] { with_map("≈\n≈≈", "legend = { '≈' = 'wall' }"); }), "m:2:2: this row has 2 cells"));
  EXPECT_TRUE(says(errors_of([] { with_map(".", "legend = { W = 'wal' }"); }), "did you mean 'wall'"));
}

TEST(Terrain, TheIncludingFileWinsButTwoIncludedOnesClash) {
  const FileSet files{{"a.toml", "terrain.mud.cost = 2"}, {"b.toml", "terrain.mud.cost = 3"}};
  const auto scenario = scenario_of("include = 'a.toml'\nterrain.mud.cost = 4\n[machine.m]", files);
  ASSERT_EQ(scenario.map->terrains.size(), 3);
  EXPECT_EQ(scenario.map->terrains[2].traits.cost, 64);
  EXPECT_TRUE(says(errors_of([&] { scenario_of("include = ['a.toml', 'b.toml']\n[machine.m]", files); }), "twice"));
  EXPECT_TRUE(says(errors_of([] { scenario_of("terrain.mud.cost = -1\n[machine.m]"); }), "from 0.0625 to 64"));
}

TEST(Terrain, AChangedCostMovesOnlyASpeedThatWasNotWritten) {
  const auto scenario = scenario_of("terrain = { mud.cost = 4, lawn = { cost = 8, speed = 1 } }\n[machine.m]");
  Diagnostics errors;
  const auto changes =
      read_terrain_changes(parse_toml(decode_text("t", "mud.cost = 2\nlawn.cost = 2\nmdu.see = false")), errors);
  const auto traits = changed_traits(scenario.map->terrains, changes, errors);
  EXPECT_EQ(traits.at(2), (nav::TerrainTraits{.cost = 32, .speed = kOne / 2}));
  EXPECT_EQ(traits.at(3), (nav::TerrainTraits{.cost = 32, .speed = kOne}));
  EXPECT_TRUE(says(errors_of([&] { errors.throw_if_any(); }), "t:3:1: no terrain is called 'mdu'"));
}

TEST(MapObjects, KeepTheirReferencesWhenTheScenarioTakesAName) {
  const auto scenario =
      with_map(R"({"type": "map", "width": 4, "height": 3, "tilewidth": 10, "tileheight": 10, "layers": [
    {"type": "objectgroup", "objects": [
      {"id": 1, "type": "guard", "x": 5, "y": 5, "point": true, "properties": [
        {"name": "beat", "type": "object", "value": 2}, {"name": "body", "type": "class", "value": {"hp": 1.5}}]},
      {"id": 2, "name": "round", "x": 5, "y": 5, "polyline": [{"x": 0, "y": 0}, {"x": 20, "y": 10}]}]}]})",
               "walls = []\n[places]\nround = { points = [[3, 2], [0, 1]] }");
  const program::Map& map = *scenario.map;
  const program::MapObject& guard = map.objects.at(0);
  EXPECT_EQ(to_string(guard.where), "m:3:7");
  EXPECT_FALSE(guard.area);
  EXPECT_EQ(guard.properties.at(0).value, map.objects.at(1).area.value());
  EXPECT_EQ(map.points_of(map.objects[1].area.value())[1], centre_of({2, 1}));
  EXPECT_EQ(guard.properties.at(1).name, "body.hp");
  EXPECT_EQ(guard.properties[1].value, kOne * 3 / 2);
  ASSERT_EQ(map.places.size(), 1);
  EXPECT_EQ(map.points_of(0)[0], centre_of({3, 2}));
}

TEST(MapObjects, StandInOneOfTheirOwnCells) {
  const auto map =
      map_of(tiled_map(R"(<objectgroup name="walls"><object x="5" y="5" width="10" height="10"/></objectgroup>)"));
  EXPECT_EQ(cell_of(map.objects.at(0).position), map.objects[0].cells.first);
}

TEST(Ldtk, ReadsALevelSavedApartWithItsValuesAndPaths) {
  const FileSet files{{"p.ldtk", R"({"defs": {"layers": [{"type": "IntGrid", "identifier": "Map", "intGridValues": [
      {"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "Mud"}, {"value": 3, "identifier": "floor"}]}]},
      "levels": [], "jsonVersion": "1.5.3",
      "worlds": [{"identifier": "W", "levels": [{"identifier": "A", "externalRelPath": "p/A.ldtkl"}]}]})"},
                      {"p/A.ldtkl", R"({"pxWid": 24, "pxHei": 8, "layerInstances": [
      {"__identifier": "Things", "__type": "Entities", "__gridSize": 4, "entityInstances": [
        {"__identifier": "Guard", "px": [20, 8], "__pivot": [0.5, 1], "width": 8, "height": 8, "fieldInstances": [
          {"__identifier": "beat", "__type": "Array<Point>", "__value": [{"cx": 2, "cy": 0}, {"cx": 5, "cy": 1}]}]}]},
      {"__identifier": "Map", "__type": "IntGrid", "__gridSize": 8, "__cWid": 3, "__cHei": 1, "intGridCsv": [1, 2, 3]}]})"}};
  const auto scenario = scenario_of("map = 'p.ldtk'\n[terrain.mud]\n[machine.m]", files);
  const program::Map& map = *scenario.map;
  EXPECT_EQ(terrain_digits(map), "120");
  EXPECT_EQ(map.objects.at(0).position, centre_of({2, 0}));
  EXPECT_EQ(map.cells_of(map.objects[0].area.value()), (CellBox{{1, 0}, {2, 0}}));
  EXPECT_EQ(map.places.at(1).name, "Guard.beat");
  EXPECT_TRUE(scenario.warnings.empty());
}

std::string spawn_cells(const std::string& text) {
  const program::SpawnTable table = read_spawn_sheet(decode_text("t", text));
  std::string cells;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.columns.size(); ++column)
      cells += fmt::format("{}={} ", table.columns[column].name, table.text(row, column));
  }
  return cells;
}

TEST(SpawnSheet, ReadsAlikeHoweverItWasSaved) {
  for (const char* text : {"x,y,max_hp\n1.5,2,true\n3,4,\n", "\xEF\xBB\xBFX;Y;Max HP\r\n1,5;2;TRUE\r\n;;\r\n3;4\r\n",
                           "sep=;\nPeople\n# note\n;x;y;max-hp\n;1,5;2;true\n;x;y;max-hp\n;3;4;",
                           "x\ty\tmax hp\n1,5\t2\ttrue\n3\t4", "\"x\", \"y\", max_hp\n\"1,5\", 2, true\n3,4"})
    EXPECT_EQ(spawn_cells(text), "x=1.5 y=2 max_hp=true x=3 y=4 max_hp= ") << text;
  EXPECT_EQ(spawn_cells("hp\n1\n2"), "hp=1 hp=2 ");
  EXPECT_EQ(spawn_cells("at;hp\n3,4;0,5"), "at=3,4 hp=0.5 ");
}

TEST(SpawnSheet, RefusesWhatItCouldMisread) {
  const std::map<std::string, std::string> cases{{"x,y\n1,5,2", "t:2:5: this cell has no title"},
                                                 {"x,y\n\"1,200\",2", "t:2:1: is the comma"},
                                                 {"1,2\nx,y\n3,4", "t:1:1: this row lies above the header"},
                                                 {"x,hp\n1,2", "go together"},
                                                 {"hp,HP\n1,2", "two columns"},
                                                 {"1,2\n3,4", "needs a header"}};
  for (const auto& entry : cases) EXPECT_TRUE(says(errors_of([&] { spawn_cells(entry.first); }), entry.second));
}

TEST(SpawnSheet, MayNameTheMachines) {
  const FileSet files{{"a.csv", "machine,hp\nm,1"}, {"b.csv", "hp\n1"}};
  const auto scenario = scenario_of("[machine.m]\n[[spawn]]\ntable = 'a.csv'\ndistinct = true", files);
  EXPECT_TRUE(scenario.spawns.at(0).distinct);
  EXPECT_EQ(to_string(scenario.spawns[0].table->where(0, 1)), "a.csv:2:3");
  EXPECT_TRUE(says(errors_of([&] { scenario_of("[machine.m]\n[[spawn]]\ntable = 'b.csv'", files); }), "'machine'"));
}

}  // namespace
}  // namespace npcsim::load
