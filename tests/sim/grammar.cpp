#include "sim/grammar.hpp"

#include <algorithm>

namespace npcsim::sim::test {
namespace {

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
       {"it.n < n",
        "it.flag",
        "it.id % 3 == 0",
        "sees(it)",
        "it ~= pal",
        "distance(it) > 1",
        "it.pal == self",
        "not is(it, {state})",
        "it.time_in_state > 50ms",
        "it.controlled or it.speed > 4",
        "it.n {order} {own}",
        "{theirs} {order} {own}",
        "{theirs} {order} {theirs} + {own}",
        "abs({theirs} - {own}) < 3",
        "({filter}) and ({filter})",
        "({filter}) or ({filter})",
        "not ({filter})",
        "it.flag == flag",
        "it.pal and it.pal.n {order} n",
        "pal and it.n {order} pal.n",
        "(it.pal or self) == self",
        "min({theirs}, {own}) * (n - 4) / 3 {order} floor(distance(it))",
        "(it.n + n) % 3 == 1",
        "(flag and it.n or it.x) > max(n, it.y)",
        "inside(\"field\", it)",
        "count(any where it.n > n, 3) > it.id % 3"}},
      {"order", {"<", "<=", ">", ">=", "==", "~="}},
      {"theirs", {"it.n", "it.id % 4", "it.x", "floor(it.y)", "it.id", "it.n - world.total"}},
      {"own", {"n", "id % 4", "x", "floor(y)", "{digit}", "world.total"}},
      {"total", {"sum", "mean", "lowest", "highest"}},
      {"observed",
       {"it.id % 2 == 0", "it.n >= {total}({state}, n)", "count({state} where it.n > n) % 2 == 0",
        "{total}(any where it.flag == flag, x + n) % 3 < 1", "(entered({state}) + id) % 2 == 0"}},
      {"test",
       {"flag", "chance(0.5)", "moving()", "arrived()", "controlled", "({number} < {number})", "({number} >= {number})",
        "({duration} > 90ms)", "({npc} == {npc})", "({npc} ~= nil)", "sees({place})", "is({npc}, {group})",
        "inside(\"field\")", "inside(\"field\", {place})", "(not {test})", "({test} and {test})", "({test} or {test})",
        "go_to({place})"}},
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
        "pal = nearest(any where it.pal.n > 2)", "n = count(any where 1 / it.n > 0, 4)", "spawn({state}, {point})",
        "pal = nearest(any where it.n > n or 1 / (it.n - n) > 9)", "n = count(any where it.flag and it.n > pal.n)"}},
  };
}

// More choices for the names above.
Grammar choosing_and_points() {
  return {
      {"number",
       {"{total}({group}, {measure}) % 100", "{total}({group}, {measure}, {radius}) % 100", "claims({npc})",
        "place_in_line()", "capacity", "carry_offset.x", "length({point})", "angle({point} - here)",
        "sqrt(abs({number}))", "sin({number} * 9)", "cos({number})", "round({number})", "clamp({number}, 1, {digit})",
        "random(-2, {number} % 9)", "twice({number} % 50)", "grade({number})",
        "({test} and 1 or {test} and {number} or 3)", "crowd({group})"}},
      {"measure",
       {"it.n", "n", "it.id % 3", "x + spot.y", "distance(it)", "it.n - n", "it.n * 2 - floor(distance(it))", "1",
        "twice(it.x)", "grade(it.n)", "claims(it)"}},
      {"duration", {"random(10ms, 90ms)", "highest({group}, time_in_state)", "clamp(wait, 5ms, 60ms)"}},
      {"point",
       {"(here + direction({number} * 30) * 2)", "({point} - point(1, 0.5))", "(here + rotate(spot - self, 77) / 3)",
        "(0.5 * {point} + -carry_offset)"}},
      {"npc",
       {"least({group}, {measure})", "most({group}, {measure}, {radius})", "pick({group})", "pick({group}, {radius})",
        "claimed", "carrier", "(pal and pal.claimed)", "closest({state}, {radius})"}},
      {"filter",
       {"free(it)", "it.job == job", "it.job ~= hauler", "rival(it)", "grade(it.n) > n", "it.carrier == nil",
        "it.claimed ~= nil", "near(it.n, n)"}},
      {"group", {"betters({state}, {own})", "betters({state} where it.flag, 1) where {filter}"}},
      {"job", {"farmer", "hauler", "job.none", "job", "({test} and none or farmer)", "(pal and pal.job or job)"}},
      {"test", {"(job == {job})", "(mood == none)", "free({npc})", "teleport({place})"}},
      {"step",
       {"job = {job}", "world.task = {job}", "emit(cry, {number})", "bump({number} % 9)", "{sending}", "{carry}"}},
      {"carry",
       {"detach()", "detach()", "attach({npc})", "attach({npc}, point({digit} - 2, 1))",
        "teleport({place}); wander(4)"}},
      {"send", {"tell({npc}, {event})"}},
      {"write", {"if chance(0.1) and count(any) < npcs then spawn({state}, here, {digit}) end"}},
      {"fault", {"pal = least(any, 1 / (it.n - 3))", "n = sum(any where it.flag, it.pal.n, 5)", "n = sqrt(n - 4)"}},
      {"claim",
       {"nearest({state} where free(it))", "nearest({group})", "least(any, claims(it), 6)", "{npc}", "world.chosen"}},
  };
}

Grammar terrain_and_areas() {
  return {
      {"kind", {"mud", "ground", "wall", "road", "water", "bush", "gate", "terrain({point})"}},
      {"area", {"home", "area(\"field\")", "area(\"round\")", "area(\"yard\")", "area()"}},
      {"number",
       {"min(route_cost({place}), 99)", "walls_between({point})", "waypoints({area})", "min(route_cost(spot), 99)"}},
      {"point", {"waypoint({area}, {number})", "place({area})"}},
      {"npc", {"nearest_by_route({group}, {radius})"}},
      {"filter", {"terrain(it) == terrain()", "reachable(it)"}},
      {"test", {"(terrain() == {kind})", "reachable({place})", "inside({area})", "go_near({place})"}},
      {"move", {"wander({radius}, {point})", "wander({area})", "wander_in(\"field\")", "go_near({place})"}},
      {"step", {"home = {area}"}},
      // The yard stays open, for the code that spawns there.
      {"write",
       {"local at = {point}; if chance(2 / npcs) and not inside(\"yard\", at) then set_terrain(at, {kind}) end"}},
  };
}

Grammar facing() {
  return {
      {"number", {"facing", "fov", "min(turn_speed, 99)", "velocity.x", "(pal and pal.facing or 0)", "radius"}},
      {"filter", {"length(it.velocity) > 1", "it.pushable"}},
      {"test", {"stuck()"}},
      {"turn",
       {"face({place})", "face({place})", "facing = {number} * 40 % 900 - 400", "fov = {digit} * 40",
        "turn_speed = {digit} * 90"}},
      {"step", {"{turn}"}},
      {"girth", {"0.35", "0.35", "0.3", "0.5", "0.1", "0", "0.9", "1.5", "0.2 + id % 4 / 10"}},
  };
}

Grammar loops() {
  return {
      {"number", {"series({digit})"}},
      {"step",
       {"for k = 1, {digit} do n = (n + k) % 100; {step} end",
        "for k = {number} % 5, -1, -1.5 do for j = k, 2 do n = (n * 2 + j) % 100 end end",
        "local who = nearest({state}); for k = 0, 1 do wait = who and who.time_in_state % 1s or 0s; who = pal end",
        "n = n % 50; n *= {number} % 3", "n /= 1 + {digit}", "wait /= 2"}},
      {"fault",
       {"for k = 1, 2, id % 3 do n = k end", "for k = 1, 3 do for j = 1, id % 2 * 4000 do flag = true end end"}},
  };
}

}  // namespace

const char* const kGrammarDefinitions = R"toml(
[terrain]
mud = { cost = 2.5 }
road = { cost = 0.5, speed = 1.25 }
water = { walk = false }
bush = { see = false }
gate = { walk = false, see = false }
[enums]
job = ["farmer", "hauler", "none"]
mood = ["none", "cheery"]
[functions]
"twice(a)" = "a + a"
"grade(a)" = "local half = a / 2; if a > 5 then if a > 8 then return 3 end half -= 1 end a = half % 4; return a"
"rival(other)" = "other.job ~= job and other.n >= n"
"near(a, b)" = "abs(a - b) < 2"
"crowd(kind)" = "count(kind where it.flag, 6)"
"closest(kind, reach)" = "nearest(kind where rival(it), reach)"
"bump(by)" = "if by > 6 then return end n = (n + by) % 100"
"series(last)" = "local all = 0; for k = 1, last do all += k * twice(k) end return all"
"betters(kind, margin)" = "kind where it.n > n + margin"
"tell(who, news)" = "send(who, news, twice(1))"
)toml";

Grammar code_grammar() {
  Grammar all;
  for (const Grammar& part : {values(), statements(), choosing_and_points(), terrain_and_areas(), facing(), loops()}) {
    for (const auto& [name, choices] : part) all[name].insert(all[name].end(), choices.begin(), choices.end());
  }
  return all;
}

std::string expand(Dice& dice, const Grammar& grammar, const std::string& pattern, int depth) {
  constexpr int kDeepest = 6;
  const std::size_t open = pattern.find('{');
  if (open == std::string::npos) return pattern;
  const std::size_t close = pattern.find('}', open);
  const std::vector<std::string>& choices = grammar.at(pattern.substr(open + 1, close - open - 1));
  const bool is_word =
      std::ranges::none_of(choices, [](const std::string& one) { return one.find('{') != std::string::npos; });
  const std::string head =
      expand(dice, grammar, depth < kDeepest || is_word ? dice.pick(choices) : choices[0], depth + 1);
  return pattern.substr(0, open) + head + expand(dice, grammar, pattern.substr(close + 1), depth);
}

}  // namespace npcsim::sim::test
