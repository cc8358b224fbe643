// What code means and how its mistakes are reported, as far as that is settled at load. tests/sim runs it.
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::lang {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

std::shared_ptr<const program::Program> compile_text(const std::string& toml, const load::Settings& settings = {}) {
  return program::compile(load::load_bundle({{"s.toml", settings}, {{"s.toml", toml}}}).scenario);
}

// A line of "line:column: message" for each.
std::string errors_in(const std::string& toml, const load::Settings& settings = {}) {
  std::string lines;
  try {
    compile_text(toml, settings);
  } catch (const InputError& failure) {
    for (const auto& [where, message, severity] : failure.diagnostics()) {
      lines += std::to_string(where.line) + ":" + std::to_string(where.column) + ": " + message + "\n";
    }
  }
  return lines;
}

// The block starts line 3.
std::string with_think(const std::string& code) {
  return "[machine.m.idle]\nthink = '''\n" + code + R"('''
    [machine.m]
    vars = { health = 5, pal = "nil" }
    [machine.other]
    vars = { mood = true }
    [machine.other.asleep]
    [params]
    sight = 6
    [world]
    alarm = false
    [places]
    gate = [3, 4])";
}

// Each text's errors must be one line, which starts as given.
template <class Wrap>
void expect_errors(Wrap wrap, const Cases& cases) {
  for (const auto& [text, start] : cases) {
    const std::string errors = errors_in(wrap(text));
    EXPECT_EQ(errors.substr(0, start.size()), start) << text << "\n" << errors;
    EXPECT_EQ(errors.find('\n') + 1, errors.size()) << text << "\n" << errors;
  }
}

void expect_values(const Cases& cases) {
  const auto program = compile_text(with_think(""));
  for (const auto& [text, value] : cases)
    EXPECT_EQ(to_string(program::evaluate_constant(*program, {text})), value) << text;
}

TEST(Values, OperatorsBindAsInLua) {
  expect_values({{"1 + 2 * 3", "7"},
                 {"(1 + 2) * 3", "9"},
                 {"10 - 3 - 2", "5"},
                 {"24 / 4 / 2", "3"},
                 {"-7 % 3", "2"},
                 {"2 - -1", "3"},
                 {"1 < 2 == true", "true"},
                 {"true or false and false", "true"},
                 {"not true or true", "true"},
                 {"1 ~= 2 and 1 != 2", "true"},
                 {"1 -- 2", "1"}});
}

TEST(Values, LiteralsRoundToTheNearestAndOperatorsDown) {
  expect_values({{"0.1 * 65536", "6554"},
                 {"1 / 3 * 65536", "21845"},
                 {"-1 / 3 * 65536", "-21846"},
                 {"0.00002 * 0.5", "0"},
                 {"-0.00002 * 0.5 * 65536", "-1"},
                 {"7 % -3", "-2"},
                 {"5.5 % 2", "1.5"},
                 {"100000000000000 / 4", "25000000000000"},
                 {"floor(-0.5)", "-1"},
                 {"abs(-2) + min(1, 2) + max(1, 2)", "5"}});
}

TEST(Values, DurationsAddCompareScaleAndDivide) {
  expect_values({{"1s + 300ms", "1.3s"},
                 {"2min - 1h", "-3480s"},
                 {"2 * 300ms", "600ms"},
                 {"1s * 0.25", "250ms"},
                 {"1s / 4", "250ms"},
                 {"3s / 2s", "1.5"},
                 {"3s % 2s", "1s"},
                 {"1000ms == 1s and 1s < 1min", "true"},
                 {"max(1s, abs(-2s))", "2s"}});
}

TEST(Values, PointsNilAndChoices) {
  expect_values({{"cell(3, 4)", "(3.5, 4.5)"},
                 {"cell(3.9, -0.1)", "(3.5, -0.5)"},
                 {"point(3, 4.25).y", "4.25"},
                 {"place('gate') == cell(3, 4)", "true"},
                 {"not nil", "true"},
                 {"sight > 5 and 0 or 2", "0"},
                 {"sight > 6 and 1s or 2s", "2s"}});
}

TEST(Blocks, WhatIsAllowedCompiles) {
  for (const char* code : {
           "",
           ";; health = 1 health -= 1 -- no separator is needed",
           "if pal then elseif health > 1 then stop() else despawn() end",
           "local größe = 2; local größe = größe * 1s; think_every = größe",
           "self.health += 1; world.alarm = not world.alarm",
           "if nearest(any).mood then send(nearest(other.asleep), \"wake up\", 2) end",
           "pal = nearest(idle where it.health < health, sight) or nearest(m)",
           "local count = count(m); local time = count; local for = time; for = 1",
           "if false then health = 1 / 0 end",
           "health\xC2\xA0= 1",
       }) {
    EXPECT_EQ(errors_in(with_think(code)), "") << code;
  }
}

TEST(Blocks, MistakesOfSyntax) {
  expect_errors(with_think, {{"if pal then stop()", "3:19: expected 'end', but the code ends"},
                             {"if health = 1 then end", "3:11: '=' assigns"},
                             {"if pal && pal then end", "3:8: unexpected '&'; write and, or, not"},
                             {"stop() # halt", "3:8: unexpected '#'; a comment"},
                             {"stop()\n  wander(1", "4:11: expected ')'"},
                             {"while true do end", "3:1: code blocks have no 'while'"},
                             {"for k = 1, 2 stop() end", "3:14: expected 'do', not 'stop'"},
                             {"stop", "3:5: expected '=' or '('"},
                             {"stop() end", "3:8: unexpected 'end'"},
                             {"think_every = 3sec", "3:16: unknown unit 'sec'"},
                             {"health = 1.2.3", "3:10: '1.2.3' is malformed"},
                             {"health = 140737488355328", "3:10: '140737488355328' is malformed, or too large"},
                             {"raise(\"go)", "3:7: this quote is not closed"}});
}

TEST(Blocks, UnknownNamesGetTheNearestSpelling) {
  expect_errors(with_think,
                {{"helth = 1", "3:1: unknown name 'helth'; did you mean 'health'?"},
                 {"pal = naerest(m)", "3:7: unknown function 'naerest'; did you mean 'nearest'?"},
                 {"pal = nearest(idel)", "3:15: no machine or state is called 'idel'; did you mean 'idle'?"},
                 {"health = pal.helth", "3:14: no machine has a variable 'helth'; did you mean 'health'?"},
                 {"alarm = true", "3:1: unknown name 'alarm'; did you mean 'world.alarm'?"},
                 {"world.alram = true", "3:7: [world] has no variable 'alram'; did you mean 'alarm'?"},
                 {"go_to(place(\"gat\"))", "3:13: no place is called 'gat'; did you mean 'gate'?"},
                 {"if pal then local q = 1 end health = q", "3:38: unknown name 'q'"},
                 {"for k = 1, 2 do end health = k", "3:30: unknown name 'k'"},
                 {"pal = nearest(m where true) or it", "3:32: unknown name 'it'"}});
}

TEST(Blocks, HabitsFromElsewhereAreToldWhatToWrite) {
  const Cases cases{{"if arrived then end", "did you mean 'arrived()'?"},
                    {"go_to(gate)", "did you mean 'place(\"gate\")'?"},
                    {"go_to('gate')", "write place('gate')"},
                    {"go_to(other)", "nearest(other)"},
                    {"go_to(3, 4)", "cell(x, y)"},
                    {"go_to([3, 4])", "cell(x, y)"},
                    {"go_to(here + 1)", "points add, subtract and scale"},
                    {"health++", "write health += 1"},
                    {"health %= 2", "write health = health % ..."},
                    {"for k, v in pairs(m) do end", "a loop counts, as in 'for n = 1, 5 do ... end'"},
                    {"for k = 1, 2 do break end", "a loop takes all its turns"},
                    {"health = random(6)", "floor(random(1, 7))"},
                    {"health = ceil(1.5)", "-floor(-a)"},
                    {"go_to(normalize(here))", "direction(angle(p))"},
                    {"health = distance(pal, here)", "length(a - b)"},
                    {"health = think_every", "divide it by 1s"},
                    {"health = length(pal)", "its position is its '.here'"},
                    {"health = all(m)", "only Lua has lists"},
                    {"health = math.floor(1)", "'math.floor' cannot be called"},
                    {"health = params.sight", "bare names"},
                    {"if pal == None then end", "write nil"},
                    {"if pal.state == idle then end", "is(npc, STATE)"},
                    {"if pal then elif pal then end", "did you mean 'elseif'?"},
                    {"if pal then else if pal then end", "'else if' needs an 'end' of its own"},
                    {"// a note", "starts with --"},
                    {"print(health)", "a Lua function can print"},
                    {"wait(2s)", "an 'after'"},
                    {"broadcast(any, dawn)", "reaches everyone"}};
  for (const auto& [code, advice] : cases) {
    const std::string errors = errors_in(with_think(code));
    EXPECT_NE(errors.find(advice), std::string::npos) << code << "\n" << errors;
  }
}

TEST(Blocks, AStartingValueCannotReadALaterOne) {
  for (const char* keys : {"speed = 'pace'\nvars = { pace = 1 }", "vars = { first = 'pace', pace = 1 }"}) {
    const std::string errors = errors_in(std::string("[machine.m]\n") + keys);
    EXPECT_NE(errors.find("unknown name 'pace'; it has no value yet"), std::string::npos) << errors;
  }
}

TEST(Blocks, MistakesOfType) {
  expect_errors(with_think, {{"think_every = 300", "3:15: expected a duration, but '300' is a number; give it a unit"},
                             {"if time > 5 then end", "3:9: '>' cannot take a duration and a number; give"},
                             {"health = 1s * 1s", "3:13: '*' cannot take a duration and a duration"},
                             {"health = 1 / 1s", "3:12: '/' cannot take a number and a duration"},
                             {"if health then end", "3:4: expected a condition"},
                             {"if pal == 1 then end", "3:8: '==' cannot compare an NPC with a number"},
                             {"health = nil", "3:10: expected a number"},
                             {"pal += pal", "3:5: '+=' cannot take an NPC and an NPC"},
                             {"go_to(3)", "3:7: expected a place"},
                             {"health = stop()", "3:10: 'stop' gives no value"},
                             {"go_to(1, 2)", "3:1: wrong number of arguments (2) for go_to(place)"}});
}

TEST(Blocks, WhatAnNpcMayNotDo) {
  expect_errors(with_think, {{"pal.health = 0", "3:5: an NPC writes only itself"},
                             {"sight = 1", "3:1: 'sight' is a param"},
                             {"for k = 1, 2 do k = 3 end", "3:17: 'k' counts the loop"},
                             {"world.alarm *= 2", "3:13: many NPCs may write 'world.alarm' in one tick"},
                             {"x = 1", "3:1: 'x' can only be read"},
                             {"time_in_state = 0s", "3:1: 'time_in_state' can only be read"},
                             {"pal = nearest(m where chance(0.5))", "3:23: 'chance' cannot be used after 'where'"},
                             {"health = entered(m)", "3:10: 'entered' is a total"},
                             {"spawn(any)", "3:7: spawn needs one machine or state"}});
}

TEST(Blocks, SlipsWithEnumsAreasAndCandidatesSayWhatToWrite) {
  const auto with_names = [](const std::string& code) {
    return with_think(code) + R"toml(
      [enums]
      job = ["farmer", "hauler"]
      stat = ["speed", "farmer"]
      [functions]
      "two()" = "2")toml";
  };
  expect_errors(
      with_names,
      {{"local j = hauler; j = \"hauler\"", "3:23: in code, write hauler without quotes"},
       {"local j = hauler; j = stat.farmer", "3:28: expected a value of the enum 'job'"},
       {"local j = job.haulr", "3:15: the enum 'job' has no value 'haulr'; did you mean 'hauler'?"},
       {"local job = hauler; job = job.haulr", "3:31: the enum 'job' has no value 'haulr'"},
       {"speed = stat.farmer", "3:1: here 'speed' is a value of an enum; for the NPC's own, write self.speed"},
       {"go_to(area())", "3:7: expected a place, but 'area()' is an area; its middle is place(area())"},
       {"wander(gate)", "3:8: a place's name goes in quotes, as in wander(\"gate\")"},
       {"health = two", "3:10: unknown name 'two'; did you mean 'two()'?"},
       {"health = pal and 1s or 2", "3:24: expected a duration, but '2' is a number"},
       {"pal = least(m, 5, it.health)", "3:19: unknown name 'it'; it is the candidate only after 'where'"},
       {"pal = least(other, x + health)", "3:24: unknown name 'health'; in an expression without 'it'"}});
  EXPECT_EQ(errors_in(with_names("self.speed = 2; local job = here; health = job.x")), "");
}

TEST(Blocks, AFunctionMayIgnoreASelectorOrAnEvent) {
  EXPECT_EQ(errors_in(with_think("relay(other where it.mood, noise); relay(other.asleep, noise)") + R"toml(
    [functions]
    "muted(whom, what)" = "0"
    "relay(whom, what)" = "muted(whom, what)")toml"),
            "");
}

TEST(Blocks, EachMistakeIsReportedOnceAndHidesNoOther) {
  EXPECT_EQ(errors_in(with_think("local q = zzz\nhealth = q + 1\nif www then somersault() end")),
            "3:11: unknown name 'zzz'\n5:4: unknown name 'www'\n5:13: unknown function 'somersault'\n");
}

TEST(Blocks, DeepNestingIsRefusedRatherThanOverflowingTheStack) {
  for (const char* piece : {"(", "1 + ", "- ", "not ", "abs(", "pal."}) {
    std::string code = "health = ";
    for (int depth = 0; depth < 5000; ++depth) code += piece;
    EXPECT_NE(errors_in(with_think(code + "1")).find("nest at most"), std::string::npos) << piece;
  }
}

TEST(Scenarios, ObserversChangeNothingAndHaveNoNpcOfTheirOwn) {
  expect_errors([](const std::string& metric) { return "[metrics]\nn = '" + metric + "'\n" + with_think(""); },
                {{"random()", "2:6: 'random' cannot be used in code that only observes"},
                 {"x", "2:6: 'x' needs an NPC"},
                 {"count(m, 5)", "2:6: 'count' needs an NPC"},
                 {"sum(m, value)", "2:13: 'value' belongs to an event"},
                 {"cell(1, 1)", "2:6: a metric is a number, a duration or a boolean"}});
}

TEST(Scenarios, ConstantsAreCheckedAtLoad) {
  expect_errors([](const std::string& text) { return text + "\n[machine.m.a]"; },
                {{"tick = '0s'", "1:9: tick must be above zero"},
                 {"params = { a = '1 / 0', b = 'a' }", "1:19: division by zero"},
                 {"params = { a = 'time' }", "1:17: this must be a constant"},
                 {"params = { a = 'b', b = 1 }", "1:17: unknown name 'b'"},
                 {"params = { end = 1 }", "1:12: code could not use 'end' as a name"},
                 {"[machine.m]\nspeed = -1", "2:9: speed cannot be negative"},
                 {"[machine.m]\nafter = { delay = '-1s' }", "2:20: a delay cannot be negative"},
                 {"[[spawn]]\nmachine = 'm'\ncount = '1 - 2'", "3:10: count cannot be negative"},
                 {"[[spawn]]\nmachine = 'm'\nat = [32, 0]", "3:6: this spawn has nowhere to stand"}});
}

TEST(Scenarios, SettingsOverrideParamsAndKeepTheirType) {
  const std::string toml = "params = { a = 1, b = 'a * 2' }\n[machine.m.a]";
  EXPECT_EQ(to_string(program::evaluate_constant(*compile_text(toml, {{"a", "4"}}), {"b"})), "8");
  EXPECT_EQ(errors_in(toml, {{"a", "4s"}}),
            "0:0: expected a number, but '4s' is a duration; divide it by 1s for its seconds\n");
  EXPECT_EQ(errors_in(toml, {{"aa", "4"}}), "0:0: s.toml has no param 'aa'; did you mean 'a'?\n");
}

TEST(Scenarios, UsersNamesHideBuiltInOnes) {
  EXPECT_EQ(errors_in(R"toml(
    params = { time = 3, nearest = true, world = "cell(1, 2)" }
    [machine.any]
    vars = { x = true, value = "1s", id = "nil" }
    [machine.any.count]
    think = "x = nearest and time > world.y; value += 1s; id = nearest(count); spawn(any); x = id.x")toml"),
            "");
}

}  // namespace
}  // namespace npcsim::lang
