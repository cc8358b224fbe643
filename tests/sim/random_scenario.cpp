#include "sim/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace npcsim::sim::test {
namespace {

// {name} stands for any of that name's choices. The first choices alone must lead to an end.
using Grammar = std::map<std::string, std::vector<std::string>>;

// An answer to an event sends only later events, and the last event changes no state, so no loop can form.
constexpr int kEvents = 4;

Grammar values() {
  return {
      {"digit", {"0", "1", "2", "3", "5", "8"}},
      {"radius", {"3", "0", "1", "1.1", "2.5", "5", "12", "100", "{number} % 9 - 1"}},
      {"pause", {"20ms", "0ms", "30ms", "60ms", "100ms", "210ms", "20ms * (id % 5)", "random() * 300ms"}},
      {"pace", {"5", "0", "0.3", "12", "40", "300", "1 + id % 7", "random() * 30"}},
      {"number",
       {"{digit}",
        "0.37",
        "n",
        "id",
        "x",
        "y",
        "speed",
        "value",
        "world.total",
        "spot.x",
        "random()",
        "self.n",
        "({number} + {number})",
        "({number} - {number})",
        "({number} % 50 * ({number} % 50))",
        "({number} / 3)",
        "min({number}, {number})",
        "max({number}, {number})",
        "abs({number})",
        "floor({number})",
        "(-{number})",
        "({duration} / 1s)",
        "count({group})",
        "count({group}, {radius})",
        "distance({point})",
        "({test} and {number} or {number})",
        "(pal and pal.{field} or 0)",
        "(pal and distance(pal) or 1)"}},
      {"field", {"n", "id", "x", "speed", "spot.y", "time_in_state / 1s", "think_every / 1s"}},
      {"duration", {"time_in_state", "time", "wait", "think_every", "({duration} + 15ms)", "({duration} / 2)"}},
      {"point", {"here", "spot", "cell({column}, {row})", "place(\"yard\")", "point(x + {digit} - 3, y - 1.5)"}},
      {"npc",
       {"pal", "nil", "self", "sender", "world.chosen", "nearest({group})", "nearest({group}, {radius})",
        "nearest({group}, {radius})", "nearest_visible({group}, {radius})", "({npc} or {npc})", "(pal and pal.pal)"}},
      {"place", {"{point}", "{npc}"}},
      {"group", {"{state}", "{state}", "any", "{state} where {filter}"}},
      {"filter",
       {"it.n < n", "it.flag", "it.id % 3 == 0", "sees(it)", "it ~= pal", "distance(it) > 1", "it.pal == self",
        "not is(it, {state})", "it.time_in_state > 50ms", "it.controlled or it.speed > 4"}},
      {"test",
       {"flag", "chance(0.5)", "moving()", "arrived()", "controlled", "({number} < {number})", "({number} >= {number})",
        "({duration} > 90ms)", "({npc} == {npc})", "({npc} ~= nil)", "sees({place})", "is({npc}, {group})",
        "(not {test})", "({test} and {test})", "({test} or {test})", "go_to({place})"}},
  };
}

Grammar statements() {
  return {
      {"step",
       {"n = {number} % 100", "n += 1", "flag = {test}", "pal = {npc}", "pal = {npc}", "spot = {point}",
        "wait = {duration} % 1s", "speed = {pace}", "think_every = {pause}", "{move}", "{move}", "{move}", "{sending}",
        "{sending}", "{write}", "if {test} then {steps} end",
        "if {test} then {steps} elseif {test} then {step} else {step} end",
        "local other = {npc}; if other and distance(other) <= {radius} then n = other.n; go_to(other) end",
        "local sum = {number}; sum = {test} and sum + 1 or -sum; n = sum % 9"}},
      {"steps", {"{step}", "{step}; {step}", "{step}; {step}; {step}"}},
      {"move", {"wander({radius})", "go_to({place})", "go_to(cell({column}, {row}))", "flee({place})", "stop()"}},
      {"write",
       {"world.total += {digit} - 3", "world.total = {number} % 100", "world.chosen = {npc}", "unblock()",
        "if chance(3 / npcs) then block() end", "if chance(0.05) then despawn() end",
        "if chance(0.2) and count(any) < npcs then spawn({state}) end",
        "if chance(0.1) and count(any) < npcs then spawn({state}, place(\"yard\")) end"}},
      {"send",
       {"raise({event}, {number} % 50)", "send({npc}, {event}, id)", "send(sender, {event})",
        "if chance(2 / npcs) then broadcast({group}, {radius}, {event}, n) end"}},
      {"fault",
       {"n = pal.n", "n = 1 / (id % 3)", "n = distance({npc})", "n = 100000000 * 10000000 * (id % 2)", "speed = n - 3",
        "pal = nearest(any where it.pal.n > 2)", "n = count(any where 1 / it.n > 0, 4)", "spawn({state}, {point})"}},
  };
}

std::vector<std::string> numbered(const std::string& prefix, int first, int end) {
  std::vector<std::string> names;
  for (int number = first; number < end; ++number) names.push_back(prefix + std::to_string(number));
  return names;
}

class Author {
 public:
  Author(Dice& dice, const ScenarioShape& shape) : dice_(dice), shape_(shape), grammar_(values()) {
    grammar_.merge(statements());
    grammar_["column"] = numbered("", 0, shape.map.x + 1);
    grammar_["row"] = numbered("", 0, shape.map.y + 1);
    if (shape.faulty) grammar_["step"].emplace_back("if time > 200ms and chance(0.2) then {fault} end");
  }

  std::string write() && {
    const std::vector<std::string> machines = numbered("m", 0, 1 + dice_.below(3));
    for (const std::string& machine : machines) invent_states(machine, 0);
    line("tick = '{}'", dice_.pick({"20ms", "20ms", "7ms", "50ms"}));
    write_map();
    line("[params]\nnpcs = {}\n[world]\ntotal = 0\nchosen = 'nil'", shape_.npcs);
    for (const std::string& state : grammar_["state"]) write_state(state);
    for (const std::string& machine : machines) write_spawns(machine, static_cast<int>(machines.size()));
    for (int event = 0; event < kEvents; ++event) {
      line("[[input]]\nat = '{}ms'\nevent = 'e{}'\nvalue = 7", dice_.below(600), event);
      line("to = {}", expand(dice_.pick({"{digit}", "'{state}'", "'any where it.id % 2 == 0'"})));
    }
    return std::move(text_);
  }

 private:
  std::string expand(const std::string& pattern, int depth = 0) {
    constexpr int kDeepest = 6;
    const std::size_t open = pattern.find('{');
    if (open == std::string::npos) return pattern;
    const std::size_t close = pattern.find('}', open);
    const std::vector<std::string>& choices = grammar_.at(pattern.substr(open + 1, close - open - 1));
    const bool is_word = choices.back().find('{') == std::string::npos;
    const std::string head = expand(depth < kDeepest || is_word ? dice_.pick(choices) : choices[0], depth + 1);
    return pattern.substr(0, open) + head + expand(pattern.substr(close + 1), depth);
  }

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
    line("[map]\nrows = '''");
    for (int y = 0; y < shape_.map.y; ++y) {
      for (int x = 0; x < shape_.map.x; ++x) {
        text_ += dice_.below(100) < shape_.wall_percent && Cell{x, y} != yard ? '#' : '.';
      }
      text_ += '\n';
    }
    line("'''\n[places]\nyard = [{}, {}]", yard.x, yard.y);
  }

  void write_settings() {
    // In another order for each machine, so that one name lies in different columns.
    std::vector<std::string> vars{expand("n = 'id % 10 + {digit}'"), "flag = 'chance(0.5)'", "pal = 'nil'",
                                  "spot = 'here'", "wait = '40ms'"};
    std::ranges::rotate(vars, vars.begin() + dice_.below(5));
    line("vars = {{ {} }}", fmt::format("{}", fmt::join(vars, ", ")));
    line("speed = '{}'", expand("{pace}"));
    line("think_every = '{}'", expand("{pause}"));
  }

  void write_state(const std::string& name) {
    line("[machine.{}]", name);
    const std::vector<std::string>& targets = targets_[name.substr(0, 2)];
    if (name.size() == 2) write_settings();
    if (std::ranges::count(grammar_["state"], name + ".s0") > 0 && dice_.one_in(2)) line("resume = true");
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
    std::string list;
    for (int left = 1 + dice_.below(2); left > 0; --left) {
      list += "{ " + expand(timer);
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
  switch (dice.below(12)) {
    case 0: return SendEvent{npc, event, amount};
    case 1: return SendEvent{state, event, amount};
    case 2: return SetVariable{npc, dice.pick({"n", "speed"}), Value::number(amount)};
    case 3: return SetVariable{npc, "think_every", Value::duration(amount / 8)};
    case 4: return SetWorldVariable{"total", Value::number(amount)};
    case 5: return SpawnNpc{state, place};
    case 6: return RemoveNpc{npc};
    case 7: return TakeOver{npc, dice.one_in(2)};
    case 8: return Steer{npc, place};
    case 9: return Steer{npc, std::nullopt};
    default:
      // The yard stays open, for the code that spawns there.
      const bool is_yard = cell_of(place) == Cell{map.width() / 2, map.height() / 2};
      return SetWall{cell_of(place), !is_yard && dice.one_in(2)};
  }
}

}  // namespace

std::string random_scenario(Dice& dice, const ScenarioShape& shape) { return Author(dice, shape).write(); }

std::vector<Command> random_commands(Dice& dice, const program::Program& program, NpcId next_id) {
  std::vector<Command> commands;
  while (dice.one_in(2)) commands.push_back(random_command(dice, program, next_id));
  return commands;
}

}  // namespace npcsim::sim::test
