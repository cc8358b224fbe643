// Lua against code blocks. Random calls of every row of the tables are written in both, from the rows' own parameters.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "lang/builtins.hpp"
#include "load/loader.hpp"
#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

using lang::Argument;

struct Bilingual {
  explicit Bilingual(const std::string& both = "") : code(both), lua(both) {}
  Bilingual(std::string in_code, std::string in_lua) : code(std::move(in_code)), lua(std::move(in_lua)) {}

  std::string code;
  std::string lua;
};

World scripted_world(const std::string& toml, const std::string& script, std::uint64_t seed = 1) {
  const load::Bundle bundle{{"s.toml"}, {{"s.toml", "script = 's.lua'\n" + toml}, {"s.lua", script}}};
  return {program::compile(load::load_bundle(bundle).scenario), {.seed = seed}};
}

// Each result goes into a variable of its own, so the hash sees them all.
class ThinkWriter {
 public:
  explicit ThinkWriter(Dice& dice) : dice_(dice) {
    add("k", Bilingual("random(-3, 12)"), "true");
    add("pal", {"pick(any)", "pick('any')"}, "true");
    for (const lang::Builtin& builtin : lang::kBuiltins) {
      if (builtin.effect != lang::Effect::Observes) add_call(builtin);
    }
    for (const auto& field : lang::kComputedFields) add_field(field.name, field.type);
    for (const auto& field : lang::kStoredFields) add_field(field.name, field.type);
    add(variable_for(Type::Point), Bilingual("pal - self"), "pal");
  }

  Bilingual think;
  std::string vars;

 private:
  void add(const std::string& variable, const Bilingual& value, const std::string& when) {
    const auto target = [&](const char* owner) { return variable.empty() ? "" : owner + variable + " = "; };
    think.code += fmt::format("if {} then {}{} end\n", when, target(""), value.code);
    think.lua += fmt::format("if {} then {}{} end\n", when, target("self."), value.lua);
  }

  std::string variable_for(Type type, const char* first_name = "") {
    const std::map<Type, const char*> first{{Type::Number, "0"},   {Type::Duration, "0s"}, {Type::Boolean, "false"},
                                            {Type::Point, "here"}, {Type::Npc, "nil"},     {Type::Enum, first_name}};
    vars += fmt::format("vars.v{} = '{}'\n", ++variables_, first.at(type));
    return fmt::format("v{}", variables_);
  }

  void add_field(std::string_view name, Type type) {
    add(variable_for(type), Bilingual(std::string(name)), "true");
    add(variable_for(type), Bilingual(fmt::format("pal.{}", name)), "pal");
  }

  void add_call(const lang::Builtin& builtin) {
    const lang::Parameters& parameters = builtin.parameters;
    std::size_t given = parameters.required() + dice_.below(parameters.size() - parameters.required() + 1);
    if (builtin.op == lang::Op::Random && given == 1) given = 2;
    std::vector<std::string> code;
    std::vector<std::string> lua;
    for (const lang::Parameter& parameter : std::span(parameters.begin(), given)) {
      Bilingual written = argument(parameter.kind);
      if (builtin.op == lang::Op::Sqrt) written = Bilingual("abs(k)");
      if (builtin.op == lang::Op::Spawn && parameter.kind == Argument::Place) written = Bilingual("here");
      code.push_back(written.code);
      lua.push_back(written.lua);
    }
    if (parameters.has(Argument::Radius) && dice_.one_in(2)) {
      const std::string test = dice_.pick({"it.k > k", "it.id % 2 == 0", "sees(it) and it ~= pal"});
      code[0] += " where " + test;
      lua.resize(parameters.size(), "nil");
      lua.push_back(fmt::format("function(it) return {} end", test));
    }
    const std::string_view name = builtin.op == lang::Op::WanderIn && dice_.one_in(2) ? "wander" : builtin.name;
    const Bilingual call{fmt::format("{}({})", name, fmt::join(code, ", ")),
                         fmt::format("{}({})", name, fmt::join(lua, ", "))};
    const bool has_result = builtin.result != lang::StaticType::Nothing;
    const char* first_name = builtin.op == lang::Op::Terrain ? "ground" : "area()";
    add(has_result ? variable_for(static_cast<Type>(builtin.result), first_name) : "", call, how_often(builtin));
  }

  // Rarely enough that NPCs last, and get to walk.
  static std::string how_often(const lang::Builtin& builtin) {
    if (builtin.op == lang::Op::Spawn || builtin.op == lang::Op::Despawn) return "chance(0.03)";
    return builtin.effect == lang::Effect::Changes ? "chance(0.15)" : "true";
  }

  Bilingual name_among(const std::vector<std::string>& names) {
    const std::string& name = dice_.pick(names);
    return {name, fmt::format("'{}'", name)};
  }

  Bilingual argument(Argument kind) {
    switch (kind) {
      case Argument::Number:
      case Argument::Quantity: return Bilingual(dice_.pick({"k", "-k", "k * 30", "x", "id", "0.25"}));
      case Argument::Radius: return Bilingual(dice_.pick({"k", "3", "6.5", "100000"}));
      case Argument::Point:
        return Bilingual(dice_.pick({"point(k, -1)", "here - cell(4, 4)", "direction(k * 30) * 2"}));
      case Argument::PlaceOrNil:
        if (dice_.one_in(3)) return Bilingual("carrier or pal");
        [[fallthrough]];
      case Argument::Place: return Bilingual(dice_.pick({"pal or self", "cell(k, id % 8)", "here + point(k, 1)"}));
      case Argument::Npc: return Bilingual(dice_.pick({"pal", "pal", "claimed"}));
      case Argument::Terrain: return name_among({"ground", "mud", "road", "water", "bush"});
      case Argument::Area: return Bilingual(dice_.pick({"'yard'", "'beat'", "area()", "home"}));
      case Argument::Event:
      case Argument::Emitted: return name_among({"ping", "unheard"});
      case Argument::Selector: return name_among({"any", "m", "otter", "m.mind.wanting", "mind.resting"});
      case Argument::Machine: return name_among({"m", "otter", "m.mind.resting"});
      case Argument::Measure: break;
    }
    const std::string measure = dice_.pick({"it.k", "it.id % 3", "distance(it) - k", "claims(it)"});
    return {measure, fmt::format("function(it) return {} end", measure)};
  }

  Dice& dice_;
  int variables_ = 0;
};

std::string marsh(Dice& dice) {
  std::string rows;
  for (int cell = 0; cell < 12 * 8; ++cell) {
    rows += dice.pick({".", ".", ".", ".", ".", ",", "=", "=", "~", "b", "#"}) + (cell % 12 == 11 ? "\n" : "");
  }
  return fmt::format(R"toml(rules = {}
    map.rows = '''{}'''
    map.legend = {{ "," = "mud", "=" = "road", "~" = "water", b = "bush" }}
    terrain = {{ mud.cost = 3, road.cost = 0.25, water.walk = false, bush.see = false }}
    places = {{ yard = {{ from = [1, 1], to = [5, 4] }}, beat.points = [[0, 0], [9, 2], [4, 7]] }}
    spawn = [{{ machine = "m", count = 5 }}, {{ machine = "otter", count = 4 }}]
    [machine.otter]
    extends = "m"
    terrain = {{ water = {{ walk = true }} }}
    [machine.m.clock.ticking]
    after = {{ delay = "140ms", to = "clock.ticking" }}
    [machine.m.mind.resting]
    after = {{ delay = "60ms", to = "mind.wanting" }}
    [machine.m]
    parallel = true
    capacity = "id % 3"
    radius = "id % 3 * 0.2"
    pushable = "id > 2"
    fov = 200
    turn_speed = "id % 2 * 1000000 + 400"
    on.ping = {{ do = "heard += value + (sender and sender.id or 0)" }}
    vars.k = 0
    vars.heard = "0"
    vars.pal = "nil"
    vars.home = 'area("yard")'
    enter = "heard = value"
    )toml",
                     1 + dice.below(2), rows);
}

TEST(LuaParity, EveryFunctionAndFieldGivesWhatCodeBlocksGet) {
  std::size_t emitted = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    const ThinkWriter writer(dice);
    const std::string start = marsh(dice) + writer.vars + R"toml([machine.m.mind.wanting]
      claim = "nearest(any)"
      after = { delay = "random(100ms, 900ms)", to = "mind.resting" }
      think = )toml";
    const std::string script =
        fmt::format("function act()\n{}end\nfunction entries(of) return entered(of) end", writer.think.lua);
    SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, start, writer.think.code));
    World in_code = scripted_world(fmt::format("{}'''\n{}'''", start, writer.think.code), script, seed);
    World in_lua = scripted_world(start + "'act()'", script, seed);
    while (in_code.tick() < 50) {
      in_code.step();
      in_lua.step();
      for (const NpcId npc : in_code.npcs().id) {
        if (in_code.hash() == in_lua.hash()) break;
        const auto values = in_lua.report(npc).value_or(NpcReport{}).values;
        for (const NamedValue& wanted : in_code.report(npc).value_or(NpcReport{}).values) {
          ASSERT_EQ(std::ranges::count(values, wanted), 1) << wanted.name << " of NPC " << npc;
        }
      }
      ASSERT_EQ(in_code.hash(), in_lua.hash()) << "tick " << in_code.tick();
      ASSERT_TRUE(std::ranges::equal(in_code.emissions(), in_lua.emissions()));
      emitted += in_lua.emissions().size();
    }
    EXPECT_EQ(ask(in_lua, "entries('m.mind.wanting')"), ask(in_code, "entered(m.mind.wanting)"));
  }
  EXPECT_GT(emitted, 50U);
}

constexpr const char* kEntries = R"toml(
[functions]
"loud(a)" = "a * volume"
"free(a)" = "a.volume + 1"
"grow()" = "volume += 1; emit(grown, volume)"
"shout(listeners)" = "count(listeners)"
"echo()" = "act()"
"crowd()" = "count(m)"
[machine.m]
vars = { volume = 3, got = 0 }
enter = "got = pair(1, act())"
[machine.mute]
)toml";

World with_entries(const std::string& body) {
  return scripted_world(kEntries + spawn_at({1, 1}), "function act() " + body +
                                                         " end function pair(a, b) return a * 100 + (b or 0) end\n"
                                                         "function everyone() return crowd() end");
}

std::string error_in_lua(const std::string& call) {
  return error_of([&] { with_entries(call); });
}

TEST(LuaParity, AScriptCallsTheScenariosFunctions) {
  EXPECT_EQ(ask(with_entries("return loud(2)"), "sum(m, got)"), "106");
  EXPECT_EQ(ask(with_entries("return free(self)"), "sum(m, got)"), "104");
  const World grown = with_entries("grow() return loud(1)");
  EXPECT_EQ(ask(grown, "sum(m, got)"), "104");
  EXPECT_EQ(grown.emissions().size(), 1U);
  EXPECT_EQ(ask(grown, "everyone()"), "1");
}

TEST(LuaParity, AScriptIsToldWhyItCannotCallAnEntry) {
  EXPECT_TRUE(mentions(error_in_lua("loud()"), "s.lua:1: wrong number of arguments (0) for 'loud'"));
  EXPECT_TRUE(mentions(error_in_lua("loud(true)"), "expected a number"));
  EXPECT_TRUE(mentions(error_in_lua("loud({})"), "argument 1 may be"));
  EXPECT_TRUE(mentions(error_in_lua("shout('m')"), "'listeners' stands for a selector"));
  EXPECT_TRUE(mentions(error_in_lua("echo()"), "cannot call a script again"));
  EXPECT_TRUE(mentions(error_in_lua("_G['lo' .. 'ud'](1)"), "spells out its name"));
}

TEST(LuaParity, AnNpcIsNoPoint) { EXPECT_TRUE(mentions(error_in_lua("angle(self)"), "expected a point")); }

}  // namespace
}  // namespace npcsim::sim::test
