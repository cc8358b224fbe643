"""The tools that say where time goes, what will be slow or hidden, and where two runs part."""
import re

import pytest

from harness import npcsim, npcsim_json, write

SCENARIO = """script = "work.lua"
[machine.m]
vars = { thoughts = 0 }
[machine.m.a]
think = "thoughts += 1; work(); send(self, 'poke')"
on.poke = { when = "thoughts < 0", to = "b" }
[machine.m.b]
think = "idle()"
[[spawn]]
machine = "m"
count = 3
[[expect]]
name = "counts up"
for = "m"
always = "thoughts >= 0"
[metrics]
total = "sum(m, thoughts)"
"""
SCRIPT = "function idle() end\nfunction work() for i = 1, 2000 do local rest = i % 3 end end\n"
TICKS, NPCS = 20, 3
THINKS = NPCS * TICKS // 5
# For one seed: each place's file, line and calls.
BEHAVIOUR = {"think of m.a": ("busy.toml", 5, THINKS),
             "when of a transition of m.a": ("busy.toml", 6, THINKS),
             "Lua function work": ("work.lua", 2, THINKS)}
EXPECTATION = {"condition of the expectation 'counts up'": ("busy.toml", 15, NPCS * (TICKS + 1))}


@pytest.fixture
def busy():
    write("work.lua", SCRIPT)
    return write("busy.toml", SCENARIO)


def places_in_json(profile):
    assert sum(line["share"] for line in profile) == pytest.approx(1, abs=1e-3)
    assert [line["ms"] for line in profile] == sorted((line["ms"] for line in profile), reverse=True)
    return {line["what"]: (line["file"], line["line"], line["calls"]) for line in profile}


def places_in_text(text):
    rows = re.findall(r"^ +[\d.]+% +[\d.]+ +(\d+)  (\S+):(\d+): (.*)$", text, re.MULTILINE)
    return {what: (file, int(line), int(calls)) for calls, file, line, what in rows}


@pytest.mark.parametrize("threads", [1, 2])
def test_bench_lists_blocks_guards_and_lua_functions_and_keeps_its_hash(busy, threads):
    command = ["bench", busy, "--ticks", TICKS, "--threads", threads]
    plain, profiled = npcsim_json(*command), npcsim_json(*command, "--profile")
    assert "profile" not in plain and "profile" not in npcsim(*command).stdout
    assert profiled["hash"] == plain["hash"] and profiled["metrics"]["total"] == THINKS
    for places in (places_in_json(profiled["profile"]), places_in_text(npcsim(*command, "--profile").stdout)):
        assert BEHAVIOUR.items() <= places.items()
        assert not {"think of m.b", "Lua function idle"} & set(places)


def test_test_lists_expectations_too_and_adds_up_its_seeds(busy):
    command = ["test", busy, "--ticks", TICKS, "--seeds", "1..2"]
    expected = {what: (file, line, 2 * calls) for what, (file, line, calls) in (BEHAVIOUR | EXPECTATION).items()}
    report = npcsim_json(*command, "--profile")
    assert expected.items() <= places_in_json(report["scenarios"][0].pop("profile")).items()
    assert report == npcsim_json(*command)
    assert expected.items() <= places_in_text(npcsim(*command, "--profile").stdout).items()


@pytest.mark.parametrize("name", ["tag", "monster"])
def test_a_profile_changes_no_built_ins_hash(name):
    assert npcsim_json("bench", name, "--ticks", 200, "--profile")["hash"] == \
        npcsim_json("run", name, "--ticks", 200)["hash"]


def warnings_of(scenario):
    result = npcsim("check", scenario)
    return re.findall(r"^\S+:(\d+):\d+: warning: (.*)$", result.stdout + result.stderr, re.MULTILINE)


def asking(query, count=101, more=""):
    return write("ask.toml", f'[machine.m]\nvars = {{ level = "id" }}\nthink = "if {query} then level += 1 end"\n'
                             f'{more}\n[[spawn]]\nmachine = "m"\ncount = {count}\n')


@pytest.mark.parametrize("count, more, is_crowd", [(100, "", False), (0, "", True), (2, "enter = 'spawn(m)'", True)])
def test_a_slow_query_is_no_fault_among_a_few_npcs(count, more, is_crowd):
    assert len(warnings_of(asking("nearest(m where it.level * level % 7 == 3)", count, more))) == is_crowd


@pytest.mark.parametrize("function, query", [("nearest", "nearest(m where it.level * level % 7 == 3)"),
                                             ("count", "count(m where it.level * level % 7 == 3) > 0")])
def test_check_warns_of_a_query_that_tries_everyone_for_everyone(function, query):
    [(line, warning)] = warnings_of(asking(query))
    assert line == "3" and warning.startswith(f"this '{function}' may try most candidates for every NPC")


@pytest.mark.parametrize("query", ["nearest(m where it.level * level % 7 == 3, 5)", "nearest(m where it.level > level)",
                                   "nearest(m where it.level % 7 == 3)", "count(m where it.level == level) > 0"])
def test_check_is_silent_on_a_query_with_a_radius_or_an_index(query):
    assert warnings_of(asking(query)) == []


def test_check_warns_of_names_that_lua_hides_and_they_stay_hidden():
    write("names.lua", "function S(self) print(type(count), type(flee), type(health), self.flee, params.count) end")
    scenario = write("names.toml", 'params.count = 3\n[machine.m]\nscript = "names.lua"\ninitial = "S"\n'
                                   'vars = { flee = 7, health = 9 }\n[[spawn]]\nmachine = "m"\n')
    assert warnings_of(scenario) == [
        ("1", "in Lua, the built-in 'count' hides this param; write params.count there, or rename it"),
        ("5", "in Lua, the built-in 'flee' hides this variable; write self.flee there, or rename it")]
    assert re.search(r"function\sfunction\snumber\s7(\.0)?\s3", npcsim("run", scenario, "--ticks", 10).stderr)


def test_diff_names_a_field_whenever_the_hashes_differ():
    hashes = set()
    for name, more in [("a", ""), ("b", "go_to(cell(99, 99))")]:
        scenario = write(f"{name}.toml", f'map.size = [200, 3]\nmachine.m.s.enter = "go_to(cell(190, 1)); {more}"\n'
                                         '[[spawn]]\nmachine = "m"\nat = [0, 1]\n')
        hashes.add(npcsim_json("run", scenario, "--ticks", 5, "--record", f"{name}.npcrec")["hash"])
    assert len(hashes) == 2
    assert "first difference: tick 0, NPC 0, field refused" in npcsim("diff", "a.npcrec", "b.npcrec", status=1).stdout
    found = npcsim_json("diff", "a.npcrec", "b.npcrec", status=1)
    assert [found[key] for key in ("equal", "tick", "npc", "field", "a", "b")] == [False, 0, 0, "refused", False, True]
    assert npcsim_json("diff", "a.npcrec", "a.npcrec")["equal"]
