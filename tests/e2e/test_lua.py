"""Lua scripts, as their authors meet them: the vocabulary, the library, hidden state and the budgets."""
import os
import re

import pytest

from harness import SOURCE, npcsim, npcsim_json, read_csv, refusal, write

# Only NPC 0 has the script. The wall hides NPC 2 from it.
SCENARIO = '''
script = "shared.lua"

[map]
rows = """
..........
.#........
..........
"""

[places]
gate = [9, 2]

[params]
reach = 2.5
pause = "300ms"

[world]
total = 0

[machine.m]
script = "m.lua"
think_every = "20ms"
vars = { health = 10, friend = "nil", home = "cell(0, 0)" }
on.poke = { do = "health += value" }

[machine.sheep]
vars = { wool = "id" }
on.shear = { do = "wool = value" }

[[spawn]]
machine = "m"
at = [0, 1]

[[spawn]]
machine = "sheep"
at = [0, 2]

[[spawn]]
machine = "sheep"
at = [2, 1]

[[spawn]]
machine = "sheep"
at = [8, 0]

[metrics]
health = "sum(m, health)"
wool = "sum(sheep, wool)"
total = "world.total"
'''


def scenario(script, shared="", more=""):
    write("m.lua", script)
    write("shared.lua", shared)
    return write("s.toml", SCENARIO + more)


def state(body, top=""):
    """The top level is line 1, and the body starts on line 3."""
    return scenario(f"{top}\nfunction only(self)\n{body}\nend\n")


def printed(path, ticks=1, **options):
    return re.findall(r"<<(.*)>>", npcsim("run", path, "--ticks", ticks, **options).stderr)


def check_values(cases, top=""):
    show = "local function show(...) print('<<' .. table.concat({...}, ' ') .. '>>') end "
    show += "local function all(...) local t = table.pack(...) "
    show += "for i = 1, t.n do t[i] = tostring(t[i]) end return t end "
    body = "\n".join(f"show(table.unpack(all({expression})))" for expression in cases)
    assert dict(zip(cases, printed(state(body, show + top)))) == cases


def test_senses_and_fields():
    check_values({
        "self, self.id, self.x, self.here, self.speed, self.think_every": "NPC 0 0 0.5 (0.5, 1.5) 5 0.02",
        "self.health, health, self.friend, self.home, self.controlled": "10 10 nil (0.5, 0.5) false",
        "time, self.time_in_state, sender, value": "0.02 0.02 nil 0",
        "reach, params.pause, params.absent, world.total": "2.5 0.3 nil 0",
        "nearest('sheep'), nearest('sheep', 0.5), nearest('sheep', math.huge).wool": "NPC 1 nil 1",
        "nearest('sheep', nil, function(it) return it.wool > 2 end)": "NPC 3",
        "nearest('sheep', 7, function(it) return it.wool > 2 end)": "nil",
        "nearest_visible('any', 5), nearest_visible('any', 5, function(it) return it.id > 1 end)": "NPC 1 nil",
        "count('any'), count('sheep', 2), count('sheep', nil, function(it) return it.x > 1 end)": "3 2 2",
        "distance(cell(3, 5)), distance({x = 0, y = 0}, vec2(6, 8)), sees(cell(2, 1)), sees(nil)": "5 10 false false",
        "vec2()": "(0, 0)",
        "is(self, 'only'), is(self, 'sheep'), is(nil, 'any')": "true false false",
        "moving(), go_to(cell(1, 1)), go_to(nil), go_to(place('gate')), moving()": "false false false true true",
        "stop(), moving(), arrived(), flee(cell(0, 2)), wander(3)": "nil false false true true",
        "chance(1), chance(0), random() < 1, min(1, 2), max(1, 2), abs(-1), floor(1.5)": "true false true 1 2 1 1",
        "(point(1, 2) + cell(0, 0)) * 2 - -vec2(1, 1) / 2, cell(1, 1) == point(1.5, 1.5)": "(3.5, 5.5) true",
        "(function(p) p.x = p.x + 0.5 return p, self.here, {x = 1, y = 1} + p end)(self.here)":
            "(1, 1.5) (0.5, 1.5) (2, 2.5)",
        "FindNearestNPC(self), FindNearestNPC(nearest('any')), GetCatcher()": "NPC 1 NPC 0 nil",
        "FindNearestNPC(nearest('sheep', nil, function(it) return it.id == 3 end))": "NPC 2",
        "IsCatch(self, vec2(1.6, 1.5)), IsCatch(self, vec2(1.60002, 1.5))": "true false",
        "self:IsSeeEnemy(cell(0, 0)), self:IsSeeEnemy(cell(2, 1))": "true false",
    })


def test_actions():
    summary = npcsim_json("run", state("""
        if time > 0.02 then return end
        self.health, self.friend, self.home = 1, nearest("sheep"), {x = 1, y = 2}
        raise("poke", 2)
        send(self.friend, "shear", 100)
        send(nil, "shear")
        broadcast("sheep", 20, "shear", 1000, function(it) return it.id == 3 end)
        add_to_world("total", 3)
        add_to_world("total", 4)
        spawn("sheep", place("gate"))
    """), "--ticks", 3)
    assert summary["metrics"] == {"health": 3, "wool": 100 + 2 + 1000 + 4, "total": 7}
    assert npcsim_json("run", state("block() unblock() despawn()"), "--ticks", 3)["npcs"] == 3


def test_a_state_chosen_by_a_script_runs_at_the_next_think():
    path = scenario("function b(self) self:SetScriptName('a') end\nfunction a(self) print('<<' .. time .. '>>') end")
    assert printed(path, 2) == ["0.04"]
    npcsim("run", path, "--ticks", 2, "--transitions", "t.csv")
    [row] = read_csv("t.csv")
    assert (row["tick"], row["from"], row["to"], row["cause"]) == ("1", "b", "a", "script")


def test_code_blocks_and_machines_call_the_scenarios_functions():
    shared = "function triple(n) return 3 * n end\nfunction flock() return count('sheep') end\nprint('<<loaded>>')"
    path = scenario("function a(self) self.health = triple(2) end", shared, 'tripled = "triple(flock()) + triple(2s)"')
    metrics = npcsim_json("run", path, "--ticks", 1)["metrics"]
    assert (metrics["health"], metrics["tripled"]) == (6, 15)
    assert printed(path) == ["loaded"]


def test_the_standard_library_still_does_what_lua_says():
    top = """
        local LIST, Class = {10, 20, 30, name = "x"}, {}
        Class.__index = Class
        function Class:twice() return 2 * self.n end
        local ONE = setmetatable({n = 1}, Class)
        local function keys(t, each) local s = "" for k in each(t) do s = s .. tostring(k) .. "," end return s end
        local function by_next(t) return next, t end
        local function edited(edit, ...) local t = {1, 2, 3} edit(t, ...) return table.concat(t, ",") end
        local function emptied(t) for k in next, t do t[k] = nil; next(t) end return next(t) end
        function math.double(n) return 2 * n end
    """
    check_values({
        "#LIST, #'abc', rawlen(LIST), LIST[#LIST], rawget(LIST, 1), table.unpack(LIST)": "3 3 3 30 10 10 20 30",
        "keys(LIST, pairs), keys(LIST, ipairs), keys(LIST, by_next)": "1,2,3,name, 1,2,3, 1,2,3,name,",
        "keys({b = 1, a = 1, [true] = 1, [2.5] = 1, [-1] = 1, [self] = 1}, pairs)": "-1,2.5,a,b,true,NPC 0,",
        "emptied({a = 1, b = 2, 3}), next({})": "nil nil",
        "ONE:twice(), setmetatable({n = 4}, Class):twice(), getmetatable(ONE) == Class": "2 8 true",
        "getmetatable(LIST), getmetatable(setmetatable({}, Class)) == Class, math.double(4)": "nil true 8",
        "edited(table.insert, 4), edited(table.insert, 1, 0), edited(table.remove)": "1,2,3,4 0,1,2,3 1,2",
        "edited(table.remove, 1), edited(table.sort, function(a, b) return a > b end)": "2,3 3,2,1",
        "table.remove({}), edited(table.sort, function(a, b) return a % 2 < b % 2 end)": "nil 2,1,3",
        "2^3^2, -2^2, 2^-1, 2^#LIST, -#LIST + 1, '3'^2, 9^0.5": "512.0 -4.0 0.5 8.0 -2 9.0 3.0",
        "'#^\\'#', \"^\\\\\", [==[#]]^]==] --[[ ' # ]], #[[ab]]": "#^'# ^\\ #]]^ 2",
        "#setmetatable({}, {__len = function() return 7 end}), math.log(8, 2), math.atan(1, 1) == math.pi / 4":
            "7 3.0 true",
        "('a=1, b=2'):gsub('(%w)=(%w)', '%2=%1'), ('abc'):match('b.'), ('a.b'):find('.', 1, true)": "1=a, 2=b bc 2 2",
        "('%5.2f %s %f'):format(1, self, 0/0), 0/0, utf8.len('é'), tonumber('0x10')": " 1.00 NPC 0 nan nan 1 16",
        "xpcall(error, function(e) return e .. '!' end, 'no')": "false no!",
        "math.random(5, 5), math.random() < 1, math.type(math.random(0))": "5 true integer",
        "io, os, load, require, debug, coroutine, string.dump, getmetatable('')": "nil nil nil nil nil nil nil false",
    }, top)


def test_mathematics_does_not_follow_the_c_librarys_choice_of_instructions():
    path = state("""local digest = 0
        for n = 1, 20000 do
          local x = n / 777
          local results = {x ^ 1.7, math.sin(x), math.cos(x), math.tan(x), math.atan(x), math.exp(x), math.log(x)}
          for _, y in ipairs(results) do
            digest = digest * 31 + math.tointeger(y * 0x1p53 % 0x1p53 // 1)
          end
        end
        print("<<" .. digest .. ">>")""")
    without_fma = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4"}
    assert printed(path) == printed(path, env=without_fma) == ["6555614787999674095"]


def test_undeclared_globals_are_scratch():
    body = """enemy = nil; distance = 3; speed = 1
        print('<<' .. tostring(enemy) .. distance .. speed .. self.speed .. '>>')"""
    assert printed(state(body), 2) == ["nil315", "nil315"]


ADVICE = "keep lasting state in the machine's vars"


@pytest.mark.parametrize("top, body, cause", [
    ("", "calls = (calls or 0) + 1", ADVICE),
    ("", "if time == 0.02 then kept = 1 else print(kept) end", ADVICE),
    ("calls = 0", "calls = calls + 1", ADVICE),
    ("local seen = {}", "seen[self] = true", ADVICE),
    ("local seen = {{n = 0}}", "seen[1].n = 1", ADVICE),
    ("local seen = {}", "table.insert(seen, 1)", ADVICE),
    ("local seen = {}", "rawset(seen, 1, 1)", ADVICE),
    ("local seen = {}", "setmetatable(seen, {})", ADVICE),
    ("local seen = {[{}] = 1}", "next(seen).n = 1", ADVICE),
    ("local seen = setmetatable({}, {})", "getmetatable(seen).n = 1", ADVICE),
    ("local home = cell(1, 1)", "home.x = 2", ADVICE),
    ("", "self.here.z = 2", "a point has only 'x' and 'y'"),
    ("", "math.pi = 3", ADVICE),
    ("", "rawset(_G, 'n', 1)", ADVICE),
    ("", "health = 3", "write 'self.health'"),
    ("", "self.mood = 1", "declare it in its 'vars'"),
    ("", "world.totl = 1", "did you mean 'total'"),
    ("", "nearest('sheep').wool = 1", "only its own 'wool'"),
    ("", "nearest('sheep'):SetWay(cell(0, 0))", "only the NPC that is running"),
    ("", "self.x = 1", "can only be read"),
    ("", "self.health = 'full'", "'health' holds a number, not a string"),
    ("", "self.health = 0/0", "NaN"),
    ("", "self.speed = 1e300", "too large"),
    ("", "self:SetScriptName('onyl')", "no state 'onyl'; did you mean 'only'"),
    ("", "self:SetScriptName(3)", "bad argument #1 to 'SetScriptName'"),
    ("", "IsCatch(self, nil)", "IsCatch needs two NPCs"),
    ("", "go_to(self.here + 1)", "a point and a number"),
    ("", "self:SetPos(1)", "did you mean 'GetPos'"),
    ("", "self:SetSpeed('fast')", "SetSpeed needs a number"),
    ("", "nerest('sheep')", "did you mean 'nearest'"),
    ("", "nearest('shep')", "did you mean 'sheep'"),
    ("", "go_to('home')", "bad argument #1 to 'go_to' (point or NPC expected, got string)"),
    ("", "distance(nil)", "bad argument #1 to 'distance'"),
    ("", "os.exit()", "scripts have no 'os'"),
    ("", "print(('%p'):format({}))", "address"),
    ("", "error({})", "raised a table"),
    ("", "setmetatable({}, {__gc = print})", "'__gc'"),
    ("", "while true do end", "endless loop"),
    ("", "while true do pcall(function() while true do end end) end", "endless loop"),
    ("", "xpcall(error, function() while true do end end)", "endless loop"),
    ("", "local c <close> = setmetatable({}, {__close = function() while true do end end}) error()", "endless loop"),
    ("", "while true do go_to(place('gate')) end", "endless loop"),
    ("", "pcall(string.find, ('a'):rep(200), ('a*'):rep(20) .. 'b')", "steps"),
    ("", "table.move({}, 1, 1 << 50, 2)", "steps"),
    ("", "local function f() return 1 + f() end f()", "stack overflow"),
    ("", "pcall(string.rep, 'x', 1 << 30)", "64 MiB"),
    ("", "local s = 'x' while true do s = s .. s end", "64 MiB"),
    ("", "local t = {} for i = 1, 1e9 do t[i] = {} end", "64 MiB"),
])
def test_a_mistake_stops_the_run_with_its_line_tick_and_npc(top, body, cause):
    message = refusal("run", state(body, top), "--ticks", 3).splitlines()[0]
    assert re.search(r"m\.lua:3: .* \(tick [12], NPC 0 in m\.only\)", message), message
    assert cause in message


@pytest.mark.parametrize("top, body, expected", [
    ("local calls = 0", "calls = calls + 1", "m.lua:3: the local 'calls' outlives"),
    ("local calls = 0", "\n" * 300 + "pcall(function() calls = 1 end)", "m.lua:303: the local 'calls' outlives"),
    ("local up = (function() local n = 0 return function() n = n + 1 end end)()", "up()", "m.lua:1: the local 'n'"),
    ("local word = ('a b'):gmatch('%a')", "word()", "m.lua: an iterator"),
    ("local entry = pairs({1})", "entry()", "m.lua: an iterator"),
    ("", "if then", "m.lua:3: unexpected symbol near 'then'"),
    ("while true do end", "", "m.lua:1: the script ran more than"),
    ("local n = math.random()", "", "m.lua:1: there is no world yet"),
])
def test_a_mistake_keeps_the_script_from_loading(top, body, expected):
    assert expected in refusal("check", state(body, top))


@pytest.mark.parametrize("body", ["while true do end", "local function f() return 1 + f() end f()"])
def test_a_crowd_that_runs_away_is_stopped_without_each_spending_its_budget(body):
    write("m.lua", f"function only(self) {body} end")
    path = write("s.toml", """map = { size = [99, 99] }
        [machine.m]
        script = "m.lua"
        think_every = "20ms"
        [[spawn]]
        machine = "m"
        count = 50000""")
    assert "(tick 1, NPC 0 in m.only)" in refusal("run", path, "--threads", 2)


def test_reading_a_long_script_takes_nothing_from_the_budget_of_its_top_level():
    long_function = "local function unused(a)\n" + "a = a + a + a + a\n" * 50_000 + "end"
    top = f"{long_function} local sum = 0 for _ = 1, 4000000 do sum = sum + 1 end"
    npcsim("check", state("", top))


def test_a_machines_script_needs_a_state_and_text():
    assert "m.lua: a machine's script needs a global function" in refusal("check", scenario("local function a() end"))
    assert "m.lua" in refusal("check", scenario("\x1bLuaT"))


def test_the_annotations_name_all_that_a_script_has_and_no_more():
    text = (SOURCE / "scenarios" / "npcsim.lua").read_text()
    standard = set("_VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget rawlen "
                   "rawset select setmetatable string table tonumber tostring type utf8 xpcall".split())
    library = "\n".join(path.read_text() for path in (SOURCE / "server" / "script").rglob("*.*"))
    functions = set(re.findall(r"^function (\w+)\(", text, re.M))
    values = set(re.findall(r"^(\w+) = nil", text, re.M))
    members = set(re.findall(r"^function NPC:(\w+)", text, re.M) + re.findall(r"^---@field (\w+)", text, re.M))

    # Every word of the library's source is tried as a global and as a field.
    words = ", ".join(f'"{word}"' for word in sorted(set(re.findall(r"[A-Za-z_]\w*", library)) | functions | members))
    found = printed(state(f"""for _, word in ipairs({{{words}}}) do
        if type(_ENV[word]) == "function" then print("<<function " .. word .. ">>") end
        if _ENV[word] ~= nil then print("<<global " .. word .. ">>") end
        if pcall(function() return self[word] end) then print("<<member " .. word .. ">>") end
    end"""))
    have = {kind: {line.split()[1] for line in found if line.startswith(kind)}
            for kind in ("function", "global", "member")}
    own = {"only", "health", "friend", "home", "reach", "pause", "_G"}
    assert have["function"] - standard - own == functions
    assert have["member"] - own == members
    assert have["global"] - have["function"] - standard - own - members == values - {"sender"}
    # As a script it must load. Its `sum` hides the built-in one, so this scenario has no metrics.
    write("annotations.lua", text)
    assert npcsim("check", write("bare.toml", 'script = "annotations.lua"\n[machine.m]')).returncode == 0
