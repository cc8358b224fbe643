// Scripts against everything that must not matter: threads, storage order and checkpoints.
#include <gtest/gtest.h>

#include "load/loader.hpp"
#include "sim/world.hpp"

namespace npcsim::script {
namespace {

// It leans on all that plain Lua does differently from run to run, and leaves what traces it can for the next call.
constexpr const char* kRestlessScript = R"lua(
local SHARED = { east = 1, west = 2, north = 3, [{}] = 4, [function() end] = 5 }
local function fold(sum, text)
  for _, byte in ipairs({ tostring(text):byte(1, -1) }) do sum = (sum * 31 + byte) % 1000003 end
  return sum
end

function restless(self)
  local sum = fold(self.sum, pcall(function() return scratch end))
  scratch = { [self] = 1, [{}] = 2, ["k" .. self.id] = 3, [print == nil] = 4, [self.here] = 5 }
  for key in pairs(scratch) do sum = fold(sum, key) end
  local key = next(SHARED)
  for _ = 1, self.id % 5 do key = next(SHARED, key) end
  sum = fold(fold(sum, key), #{ 1, nil, math.random(2) == 1 or nil, nil, 5 })

  local ties = setmetatable({}, { __mode = "v" })
  for index = 1, 20 do ties[index] = { rank = math.random(3), index = index } end
  table.sort(ties, function(a, b) return a.rank < b.rank end)
  sum = fold(fold(sum, ties[10].index), ("%a"):format(math.sin(sum) + math.log(sum + 1) ^ 1.3))

  local asked = 0
  local third = nearest("m", nil, function() asked = asked + 1 return asked == 3 end)
  self.sum = fold(sum, third.sum)
  add_to_world("total", self.sum)
  wander(3)
end
)lua";

constexpr const char* kRestlessScenario = R"(
map = { size = [12, 12] }
[world]
total = 0
[machine.m]
script = "m.lua"
think_every = "60ms"
vars = { sum = 0 }
[[spawn]]
machine = "m"
count = 24
)";

using SharedProgram = std::shared_ptr<const program::Program>;

SharedProgram restless_program() {
  const load::Bundle bundle{{"s.toml"}, {{"s.toml", kRestlessScenario}, {"m.lua", kRestlessScript}}};
  return program::compile(load::load_bundle(bundle).scenario);
}

SharedProgram built_in(const std::string& name, int npcs) {
  return program::compile(load::load_request({name, {{"npcs", std::to_string(npcs)}}}).scenario);
}

bool stand_alike(const sim::World& one, const sim::World& other) {
  const sim::NpcColumns a = one.npcs();
  const sim::NpcColumns b = other.npcs();
  for (std::size_t index = 0; index < a.id.size(); ++index) {
    const std::size_t twin = other.find(a.id[index]).value();
    if (a.x[index] != b.x[twin] || a.y[index] != b.y[twin]) return false;
  }
  return a.id.size() == b.id.size();
}

TEST(Scripts, GiveOneResultOnAnyThreadsAndInAnyStorageOrder) {
  const SharedProgram program = restless_program();
  sim::World plain(program, {});
  sim::World spread(program, {.threads = 3, .job_size = 2, .shuffle_storage = true});
  while (plain.tick() < 40) {
    plain.step();
    spread.step();
    ASSERT_EQ(plain.hash(), spread.hash()) << "tick " << plain.tick();
  }
  EXPECT_GT(plain.world_variables().front().value.bits, 0);
}

TEST(Scripts, GiveOneResultWhetherOrNotTheRunWasResumed) {
  const SharedProgram program = restless_program();
  sim::World unbroken(program, {});
  while (unbroken.tick() < 15) {
    sim::World resumed(program, unbroken.save(), {});
    unbroken.step();
    resumed.step();
    ASSERT_EQ(unbroken.hash(), resumed.hash()) << "tick " << unbroken.tick();
  }
}

TEST(TagLua, HasThePositionsOfTagAtEveryTick) {
  std::uint64_t tags = 0;
  for (const int npcs : {1, 2, 20, 60}) {
    const SharedProgram tag = built_in("tag", npcs);
    const SharedProgram tag_lua = built_in("tag-lua", npcs);
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      sim::World in_toml(tag, {.seed = seed});
      sim::World in_lua(tag_lua, {.seed = seed});
      for (; in_toml.tick() < 1000; in_toml.step(), in_lua.step()) {
        ASSERT_TRUE(stand_alike(in_toml, in_lua)) << npcs << " NPCs, seed " << seed << ", tick " << in_toml.tick();
      }
      tags += in_lua.entered()[tag_lua->table().find_state("tag.Catcher_Init").value()] - 1;
    }
  }
  EXPECT_GT(tags, 50U);
}

}  // namespace
}  // namespace npcsim::script
