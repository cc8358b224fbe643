#include "fuzz/stage.hpp"

#include <cstdint>

namespace npcsim::fuzz {
namespace {

constexpr const char* kStage = R"toml(
map.rows = """
......
..#.#.
..#..#
"""
places = { gate = [5, 0], yard = { from = [0, 0], to = [1, 2] } }
params = { sight = 3, pause = "40ms" }
world = { alarm = false, score = 0, boss = "nil" }
spawn = [{ machine = "wolf", count = 2 }, { machine = "sheep", count = 2 }, { machine = "goat", count = 3 }]
terrain = { mud = { cost = 3 }, water = { walk = false } }
enums.job = ["hunter", "scout"]

[functions]
"weaker(kind, margin)" = "kind where it.health < health - margin"
"series(last)" = "local all = 0; for n = 1, last do all += n end return all"

[machine.wolf]
think_every = "20ms"
fov = 120
vars = { health = 5, prey = "nil", home = "here", rest = "1s", angry = false, job = "hunter", range = 'area("yard")' }
[machine.wolf.calm]
on.hit = "mad"
[machine.wolf.mad]
on.hit = "calm"

[machine.sheep]
vars = { health = 2 }
on.hit = { do = "health -= value" }

[machine.goat]
parallel = true
radius = 0.35
turn_speed = 360
think_every = "20ms"
legs.think = "if not moving() then go_to(claimed) end"
legs.claim = "nearest(sheep)"
head.up.after = { delay = "60ms", to = "head.down", do = "set_terrain(here, mud)" }
head.down.after = { delay = "60ms", to = "head.up" }
)toml";

}  // namespace

const load::Bundle& stage_bundle() {
  static const load::Bundle bundle{{"stage.toml"}, {{"stage.toml", kStage}}};
  return bundle;
}

const std::shared_ptr<const program::Program>& stage_program() {
  static const auto compiled = program::compile(load::load_bundle(stage_bundle()).scenario);
  return compiled;
}

bool is_small(const program::Program& compiled) {
  std::uint64_t npcs = 0;
  for (const program::SpawnRule& spawn : compiled.spawns) npcs += spawn.count;
  const nav::Grid& walls = compiled.scenario.map->walls;
  return npcs <= 30 && walls.width() <= 64 && walls.height() <= 64;
}

}  // namespace npcsim::fuzz
