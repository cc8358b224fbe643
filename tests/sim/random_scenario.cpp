#include "sim/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/grammar.hpp"

namespace npcsim::sim::test {
namespace {

// An answer to an event sends only later events, and the last event changes no state, so no loop can form.
constexpr int kEvents = 4;

std::vector<std::string> numbered(const std::string& prefix, int first, int end) {
  std::vector<std::string> names;
  for (int number = first; number < end; ++number) names.push_back(prefix + std::to_string(number));
  return names;
}

class Author {
 public:
  Author(Dice& dice, const ScenarioShape& shape) : dice_(dice), shape_(shape), grammar_(code_grammar()) {
    grammar_["column"] = numbered("", 0, shape.map.x + 1);
    grammar_["row"] = numbered("", 0, shape.map.y + 1);
    if (shape.walks_only) {
      grammar_["carry"] = {"detach()"};
      std::erase(grammar_["test"], "teleport({place})");
    }
    if (shape.has_bodies) {
      grammar_["step"].insert(grammar_["step"].end(), {"if chance(0.1) then radius = {girth} end", "pushable = {test}",
                                                       "go_to(place(\"yard\"))", "go_to(world.chosen)"});
      grammar_["pace"] = {"5", "0", "0.3", "12", "40", "1 + id % 7", "random() * 20"};
    }
    if (shape.faulty) grammar_["step"].emplace_back("if time > 200ms and chance(0.2) then {fault} end");
  }

  std::string write() && {
    std::vector<std::string> machines = numbered("m", 0, 1 + dice_.below(3));
    for (const std::string& machine : machines) invent_states(machine, 0);
    line("rules = {}", 1 + dice_.below(2));
    line("tick = '{}'", dice_.pick({"20ms", "20ms", "7ms", "50ms"}));
    write_map();
    line("[params]\nnpcs = {}\n[world]\ntotal = 0\nchosen = 'nil'\ntask = 'farmer'{}", shape_.npcs,
         kGrammarDefinitions);
    for (const std::string& state : grammar_["state"]) write_state(state);
    if (dice_.one_in(2)) machines.push_back(write_heir());
    for (const std::string& machine : machines) write_spawns(machine, static_cast<int>(machines.size()));
    for (int event = 0; event < kEvents; ++event) {
      line("[[input]]\nat = '{}ms'\nevent = 'e{}'\nvalue = 7", dice_.below(600), event);
      line("to = {}", expand(dice_.pick({"{digit}", "'{state}'", "'any where {observed}'"})));
    }
    return std::move(text_);
  }

 private:
  std::string expand(const std::string& pattern) { return test::expand(dice_, grammar_, pattern); }

  template <class... Parts>
  void line(const char* format, const Parts&... parts) {
    text_ += fmt::format(fmt::runtime(format), parts...) + "\n";
  }

  std::string block(int first_event) {
    grammar_["event"] = numbered("e", first_event, kEvents);
    grammar_["sending"] = {first_event < kEvents ? "{send}" : "n -= value"};
    return expand("{steps}");
  }

  void invent_states(const std::string& name, int depth) {
    grammar_["state"].push_back(name);
    if (depth > 0) targets_[name.substr(0, 2)].push_back(name.substr(3));
    const int children = depth == 0 || (depth < 3 && dice_.one_in(3)) ? 2 + dice_.below(2) : 0;
    for (const std::string& child : numbered(name + ".s", 0, children)) invent_states(child, depth + 1);
  }

  void write_map() {
    const Cell yard{shape_.map.x / 2, shape_.map.y / 2};
    const std::string_view open = dice_.one_in(2) ? "." : "......,,==~%+";
    line("[map]\nlegend = {{ ',' = 'mud', '=' = 'road', '~' = 'water', '%' = 'bush', '+' = 'gate' }}\nrows = '''");
    for (int y = 0; y < shape_.map.y; ++y) {
      for (int x = 0; x < shape_.map.x; ++x) {
        const char cell = dice_.below(100) < shape_.wall_percent ? '#' : open[dice_.below(open.size())];
        text_ += Cell{x, y} == yard ? '.' : cell;
      }
      text_ += '\n';
    }
    line("'''\n[places]\nyard = [{0}, {1}]\nfield = {{ from = [1, 1], to = [{0}, {1}] }}", yard.x, yard.y);
    line("round = {{ points = [[0, 0], [{0}, 1], [2, {1}]] }}", yard.x, yard.y);
  }

  void write_settings() {
    // In another order for each machine, so that one name lies in different columns.
    std::vector<std::string> vars{expand("n = 'id % 10 + {digit}'"),
                                  "flag = 'chance(0.5)'",
                                  "pal = 'nil'",
                                  "spot = 'here'",
                                  "wait = '40ms'",
                                  "home = 'area(\"field\")'",
                                  "job = 'value > 2 and hauler or none'",
                                  "mood = 'id % 2 == 0 and cheery or none'"};
    for (const std::string& spare : numbered("spare", 0, dice_.one_in(3) ? dice_.below(9) : 0))
      vars.push_back(spare + " = 'id'");
    std::ranges::rotate(vars, vars.begin() + dice_.below(std::ssize(vars)));
    line("vars = {{ {} }}", fmt::format("{}", fmt::join(vars, ", ")));
    line("speed = '{}'", expand("{pace}"));
    line("think_every = '{}'", expand("{pause}"));
    if (dice_.one_in(2)) {
      line("terrain = {{ {} }}",
           dice_.pick({"gate = { walk = true }", "mud = { cost = 1 }, water = { walk = true, cost = 4 }",
                       "bush = { walk = false, see = true }, road = { speed = 3 }"}));
    }
    if (shape_.has_bodies && !dice_.one_in(5)) line("radius = '{}'", expand("{girth}"));
    if (shape_.has_bodies && dice_.one_in(5)) line("pushable = '{}'", dice_.pick({"false", "id % 3 > 0"}));
    if (dice_.one_in(3))
      line("fov = {}\nfacing = '{}'", dice_.pick({"100", "0", "200"}), dice_.pick({"-90", "id * 50"}));
    if (dice_.one_in(4)) line("turn_speed = 270");
    if (dice_.one_in(2)) line("capacity = '{}'", dice_.pick({"2", "0", "id % 4"}));
  }

  // It extends the first machine, with a state and a few keys of its own.
  std::string write_heir() {
    std::vector<std::string>& targets = targets_["m9"] = targets_["m0"];
    targets.emplace_back("s9");
    grammar_["state"].insert(grammar_["state"].end(), {"m9", "m9.s9", "m9.s0"});
    line("[machine.m9]\nextends = 'm0'\nvars = {{ n = 3, extra = 'id' }}\non.e1 = [{}]", transitions(targets, 2, ""));
    line("[machine.m9.s0]\nthink = '{}'", block(0));
    write_state("m9.s9");
    return "m9";
  }

  void write_state(const std::string& name) {
    line("[machine.{}]", name);
    const std::vector<std::string>& targets = targets_[name.substr(0, 2)];
    if (name.size() == 2) write_settings();
    if (std::ranges::count(grammar_["state"], name + ".s0") > 0 && !dice_.one_in(3)) {
      line("{} = true", dice_.pick({"resume", "parallel"}));
    }
    if (dice_.one_in(5)) line("claim = '{}'", expand("{claim}"));
    if (dice_.one_in(9)) line("show = {{ bar = 'n / 100', ring = 'count(any, 3)', label = 'job' }}");
    if (dice_.one_in(3)) line("enter = '{}'", block(kEvents - 1));
    if (dice_.one_in(4)) line("exit = '{}'", block(kEvents - 1));
    if (dice_.one_in(2)) line("think = '{}'", block(0));
    if (dice_.one_in(3)) line("next = [{}]", transitions(targets, 0, ""));
    if (dice_.one_in(3)) line("after = [{}]", transitions(targets, 0, "{timer} = '{pause}', "));
    for (int event = 0; event < kEvents; ++event) {
      if (!dice_.one_in(3)) continue;
      line("on.e{} = [{}]", event,
           transitions(event + 1 < kEvents ? targets : std::vector<std::string>{}, event + 1, ""));
    }
  }

  std::string transitions(const std::vector<std::string>& targets, int first_event, const std::string& timer) {
    grammar_["timer"] = {"delay", "every"};
    const bool is_scored = timer.empty() && dice_.one_in(3);
    std::string list;
    for (int left = 1 + dice_.below(is_scored ? 3 : 2); left > 0; --left) {
      list += "{ " + expand(timer);
      if (is_scored && !dice_.one_in(5)) list += expand("score = '{number}', ");
      if (left > 1 || dice_.one_in(2)) list += expand("when = '{test}', ");
      if (!targets.empty() && !dice_.one_in(4)) list += "to = '" + dice_.pick(targets) + "', ";
      list += "do = '" + block(first_event) + "' }, ";
    }
    return list;
  }

  void write_spawns(const std::string& machine, int machines) {
    const int half = (shape_.npcs / machines + 1) / 2;
    line("[[spawn]]\nmachine = '{}'\ncount = {}{}", machine, half, shape_.heaped ? "\nat = 'yard'" : "");
    line("[[spawn]]\nmachine = '{}'\ncount = {}\nstate = '{}'", machine, half, dice_.pick(targets_[machine]));
    line("do = '{}'", block(0));
    if (half * 4 < shape_.map.x * shape_.map.y / 4 && dice_.one_in(2)) line("distinct = true");
  }

  Dice& dice_;
  ScenarioShape shape_;
  Grammar grammar_;
  std::map<std::string, std::vector<std::string>> targets_;  // by machine
  std::string text_;
};

Command random_command(Dice& dice, const program::Program& program, NpcId next_id) {
  const nav::Grid& map = program.scenario.map->walls;
  const NpcId npc = dice.below(next_id + 1);
  const Point place{dice.below(map.width() << kFractionBits), dice.below(map.height() << kFractionBits)};
  const auto& states = program.table().states();
  const std::string& state = states[dice.below(states.size())].full_name;
  const std::string event = "e" + std::to_string(dice.below(kEvents));
  const Fixed amount = dice.below(to_fixed(20));
  const NpcId sender = dice.one_in(2) ? kNoNpc : dice.below(next_id + 1);
  switch (dice.below(17)) {
    case 15: return PlaceNpc{npc, place};
    case 16: return PlaceNpc{npc, place, 40 * amount - to_fixed(100)};
    case 0: return SendEvent{npc, event, amount, sender};
    case 1: return SendEvent{state, event, amount, sender};
    case 2: return SetVariable{npc, dice.pick({"n", "speed", "facing"}), Value::number(amount)};
    case 14: return SetVariable{npc, "radius", Value::number(amount / 24)};
    case 3: return SetVariable{npc, "think_every", Value::duration(amount / 8)};
    case 4: return SetWorldVariable{"total", Value::number(amount)};
    case 5: return SpawnNpc{state, place};
    case 6: return RemoveNpc{npc};
    case 7: return TakeOver{npc, dice.one_in(2)};
    case 8: return Steer{npc, place};
    case 9: return Steer{npc, std::nullopt};
    case 10: return SetVariable{npc, "job", Value::named(dice.pick({"farmer", "none"}))};
    default:
      // The yard stays open, for the code that spawns there.
      const bool is_yard = cell_of(place) == Cell{map.width() / 2, map.height() / 2};
      if (!is_yard && dice.one_in(2))
        return SetTerrain{cell_of(place), dice.pick({"mud", "water", "gate", "ground", "lava"})};
      return SetWall{cell_of(place), !is_yard && dice.one_in(2)};
  }
}

}  // namespace

std::string random_scenario(Dice& dice, const ScenarioShape& shape) { return Author(dice, shape).write(); }

std::string edit_scenario(Dice& dice, std::string toml) {
  const std::vector<std::pair<std::string, std::string>> edits{
      {"after = [", "after = [{ delay = '60ms', do = 'n += 1' }, "},
      {"after = [", "after = [{ every = '20ms', when = 'false' }, "},
      {"delay = '", "delay = '40ms + "},
      {"\nafter = ", "\n#after = "},
      {"\nnext = ", "\n#next = "},
      {"\nresume = ", "\n#resume = "},
      {"\nparallel = ", "\n#parallel = "},
      {"\nresume = true", "\nparallel = true"},
      {"\nclaim = ", "\n#claim = "},
      {"\ncapacity = ", "\n#capacity = "},
      {"\ncapacity = '2", "\ncapacity = '1"},
      {"[\"farmer\", \"hauler\"", "[\"cook\", \"hauler\", \"farmer\""},
      {"vars = { ", "vars = { added = 'id * 2', "},
      {"\nspeed = '", "\nspeed = '2 + "},
      {"mud = { cost = 2.5", "mud = { cost = 1"},
      {"\nterrain = ", "\n#terrain = "},
      {"\nbush = { ", "\nbush = { cost = 3, "},
      {"[terrain]\n", "[terrain]\nlava = { cost = 9 }\n"},
      {"\nradius = '0.", "\nradius = '1."},
      {"\nradius = ", "\n#radius = "},
      {"\nfov = ", "\n#fov = "},
      {"[world]\n", "[world]\nadded = 3\n"},
  };
  for (const auto& [before, after] : edits) {
    for (std::size_t at = toml.find(before); at != std::string::npos; at = toml.find(before, at + after.size())) {
      if (dice.one_in(3)) toml.replace(at, before.size(), after);
    }
  }
  // To a reload, a state or a value with a new name is one that is gone and one that is new.
  for (const auto& [before, after] :
       {std::pair<std::string, std::string>("s1", "t1"), {"cheery", "merry"}, {"spare0 = 'id'", "spare0 = 'here'"}}) {
    for (std::size_t at = dice.one_in(2) ? 0 : toml.size(); (at = toml.find(before, at)) != std::string::npos;) {
      toml.replace(at, before.size(), after);
    }
  }
  return toml;
}

std::vector<Command> random_commands(Dice& dice, const program::Program& program, NpcId next_id) {
  std::vector<Command> commands;
  while (dice.one_in(2)) commands.push_back(random_command(dice, program, next_id));
  return commands;
}

}  // namespace npcsim::sim::test
