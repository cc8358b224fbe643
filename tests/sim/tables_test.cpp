// Walks the tables of functions and fields against everything that must know each row.
#include <fmt/core.h>

#include <filesystem>

#include "lang/builtins.hpp"
#include "load/loader.hpp"
#include "os/read_bytes.hpp"
#include "script/annotations.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

std::string project_file(const std::string& path) { return os::read_bytes(NPCSIM_SOURCE_DIR "/" + path); }

bool has_word(const std::string& text, std::string_view word, std::string_view followed_by = "") {
  const auto is_letter = [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; };
  const std::string wanted = fmt::format("{}{}", word, followed_by);
  for (std::size_t at = text.find(wanted, 1); at != std::string::npos; at = text.find(wanted, at + 1)) {
    if (!is_letter(text[at - 1]) && !is_letter(text[at + word.size()])) return true;
  }
  return false;
}

// What the script prints in its first think.
std::vector<std::string> printed_by(const std::string& script, const std::string& more_keys = "") {
  const std::string toml = "[machine.m]\nscript = 'm.lua'\nthink_every = '20ms'\n" + more_keys + spawn_at({1, 1});
  World world(program::compile(load::load_bundle({{"s.toml"}, {{"s.toml", toml}, {"m.lua", script}}}).scenario), {});
  world.step();
  std::vector<std::string> lines;
  for (const Message& message : world.messages()) lines.push_back(message.text);
  return lines;
}

TEST(Tables, TheManualHasEveryFunctionAndField) {
  const std::string manual = project_file("docs/language.md");
  for (const lang::Builtin& builtin : lang::kBuiltins) {
    EXPECT_TRUE(manual.find(fmt::format("`{}(", builtin.name)) != std::string::npos) << builtin.name;
  }
  for (const std::string_view field : lang::kFieldNames) EXPECT_TRUE(has_word(manual, field, "`")) << field;
}

TEST(Tables, TheEditorFilesFollowThem) {
  EXPECT_TRUE(project_file("scenarios/npcsim.lua") == script::lua_annotations())
      << "run: npcsim manual --format lua > scenarios/npcsim.lua";
  const std::string schema = project_file("scenarios/scenario.schema.json");
  for (const lang::StoredField& field : lang::kStoredFields) {
    EXPECT_TRUE(!field.has_key || has_word(schema, field.name, "\":")) << field.name;
  }
}

TEST(Tables, RandomScenariosUseEveryFunctionAndField) {
  std::string written;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    written += random_scenario(dice, {.has_bodies = true});
  }
  for (const lang::Builtin& builtin : lang::kBuiltins)
    EXPECT_TRUE(has_word(written, builtin.name, "(")) << builtin.name;
  for (const std::string_view field : lang::kFieldNames) EXPECT_TRUE(has_word(written, field)) << field;
}

TEST(Tables, LuaHasEveryFunctionAndField) {
  std::string script = "function S(self)\n";
  for (const lang::Builtin& builtin : lang::kBuiltins) {
    script += fmt::format("if type({0}) ~= 'function' then print('{0}') end\n", builtin.name);
  }
  for (const std::string_view field : lang::kFieldNames) {
    script += fmt::format("if self.{0} ~= {0} then print('{0}') end\n", field);
  }
  EXPECT_EQ(printed_by(script + "print('done'); attach(nil) end", "capacity = 1\n"), std::vector<std::string>{"done"});
}

TEST(Tables, OnlyTheFirstReleasesNamesHideAUsersInLua) {
  ASSERT_TRUE(std::ranges::is_sorted(lang::first_lua_globals()));
  std::vector<std::string_view> names(lang::first_lua_globals().begin(), lang::first_lua_globals().end());
  for (const lang::Builtin& builtin : lang::kBuiltins) names.push_back(builtin.name);
  for (const std::string_view name : names) {
    const std::string script = fmt::format("function S(self) print({} == 7) end", name);
    const std::vector<std::string> wanted{std::ranges::count(lang::first_lua_globals(), name) > 0 ? "false" : "true"};
    EXPECT_EQ(printed_by(script, fmt::format("vars = {{ {} = 7 }}", name)), wanted) << name;
    EXPECT_EQ(printed_by(script, fmt::format("[params]\n{} = 7", name)), wanted) << name;
  }
}

TEST(Tables, AFieldThatCameLaterIsNilWhereItsMachineLacksIt) {
  const std::string script = "function S(self) print(radius or 5, facing, velocity, capacity) end";
  EXPECT_EQ(printed_by(script), std::vector<std::string>{"5\tnil\tnil\tnil"});
}

TEST(Tables, AFieldThatCameLaterHidesNoOtherMachinesVariable) {
  const World world = world_of(R"toml([machine.bomb]
      vars.radius = 3
      [machine.m]
      vars.seen = 0
      enter = "local other = nearest(m); if not other then other = nearest(bomb) end seen = other.radius")toml" +
                               spawn_at({1, 1}) + spawn_at({2, 2}, "bomb"));
  EXPECT_EQ(ask(world, "seen", 0), "3");
}

TEST(Tables, AScriptMayStillSupplyANameThatCameLater) {
  EXPECT_EQ(printed_by("local mean = mean\nsum = sum or function() return 7 end\n"
                       "function S(self) print(sum(), type(mean)) end",
                       "initial = 'S'"),
            std::vector<std::string>{"7\tfunction"});
}

// A room of `sim` includes only itself and those before it.
TEST(Rooms, IncludesRunOneWay) {
  const std::vector<std::string> rooms{"store", "spatial", "crowd", "engine", "npc", "tick", "state"};
  for (auto room = rooms.begin(); room != rooms.end(); ++room) {
    for (const auto& file : std::filesystem::directory_iterator(NPCSIM_SOURCE_DIR "/server/sim/" + *room)) {
      const std::string text = os::read_bytes(file.path());
      EXPECT_EQ(text.find("\"sim/world.hpp"), std::string::npos) << file.path();
      for (auto later = room + 1; later != rooms.end(); ++later) {
        EXPECT_EQ(text.find("#include \"sim/" + *later + "/"), std::string::npos) << file.path() << " uses " << *later;
      }
    }
  }
}

}  // namespace
}  // namespace npcsim::sim::test
