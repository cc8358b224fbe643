"""npcsim test: verdicts, reports and coverage, and faults planted in copies of the built-ins."""
import shlex
from collections import defaultdict
from itertools import groupby
from math import dist
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import SANITIZED, SMALL_BUILT_INS, npcsim, npcsim_json, read_csv, refusal, write

# NPC 1 is lit from tick 0 to 4, and NPC 0 from tick 10 to 14.
LAMPS = """\
tick = "1s"
map = { size = [2, 2] }
params = { limit = 12 }
spawn = [{ machine = "lamp" }, { machine = "lamp", state = "lit" }]
[machine.lamp]
initial = "dark"
vars = { hours = 0 }
dark.after = { delay = "10s", to = "lit", do = "hours += 13" }
lit.after = { delay = "5s", to = "dark" }
lit.on.kick = "broken"
broken.color = "#000000"
"""
HOLDS = 'always = "count(lamp) == 2"'
BREAKS = 'for = "lamp"\nalways = "hours <= limit"'


def lamps(*expectations, path="lamps.toml"):
    return write(path, LAMPS + "".join(f'[[expect]]\nname = "promise {number}"\n{body}\n'
                                       for number, body in enumerate(expectations)))


def checks(*arguments, status):
    return {check["name"]: check for check in npcsim_json("test", *arguments, status=status)["scenarios"][0]["checks"]}


@pytest.mark.parametrize("scenario", SMALL_BUILT_INS)
def test_a_built_in_keeps_its_promises(scenario):
    found = checks(scenario, "--strict", "--seeds", "1..2" if SANITIZED else "1..100", status=0)
    assert len(found) >= 3


def test_a_failure_says_what_where_and_who():
    assert npcsim("test", lamps(HOLDS, BREAKS), "--seeds", "3..4", "--ticks", 20, status=1).stdout == """\
lamps.toml: seeds 3..4, 20 ticks each
  ok         promise 0
  FAILED     promise 1 (2 of 2 seeds)
    lamps.toml:15:1: seed 3, tick 10, NPC 0 in lamp.lit: `hours <= limit` is false
    values:
      hours = 13
      limit = 12
    last transitions:
      tick 10: NPC 0 lamp.dark -> lamp.lit (after)
    also:
      seed 4, tick 10, NPC 0
    reproduce: npcsim test lamps.toml --seeds 3 --ticks 10
  coverage 66.6%: 2 of 3 states, 2 of 3 transitions
    lamps.toml:10:8: never reached: transition lamp.lit -> lamp.broken (on kick)
    lamps.toml:11:1: never reached: state lamp.broken
1 passed, 1 failed
"""


@pytest.mark.parametrize("block, tick", [('enter = "{}"', 0), ('after = {{ delay = "100ms", do = "{}" }}', 5)])
def test_a_failure_names_the_last_move_that_found_no_way(block, tick):
    path = write("s.toml", 'map.size = [9, 9]\nspawn = [{ machine = "ball", count = 2, at = [1, 1] }]\n'
                           'expect = [{ name = "rolls", for = "ball", eventually = "x > 5", within = "1s" }]\n'
                           "[machine.ball]\n" + block.format("go_to(point(30 + id, 1))"))
    call = "go_to, with place = (30, 1)"
    assert f"    last move that found no way: tick {tick}: {call}\n" in npcsim("test", path, status=1).stdout
    assert f'"refused_move": {{"tick": {tick}, "call": "{call}"}}' in npcsim("test", path, "--json", status=1).stdout


def test_the_printed_command_and_the_kept_recording_reproduce_a_failure():
    path = lamps(BREAKS, path="it's a folder/lamps.toml")
    options = ["--set", "limit=20", "--seeds", "5..9", "--ticks", 60]
    first = checks(path, *options, "--failures", "kept/here", status=1)["promise 0"]["first"]
    assert (first["seed"], first["tick"], first["npc"]) == (5, 25, 0)
    again = checks(*shlex.split(first["reproduce"])[2:], status=1)["promise 0"]["first"]
    assert {**again, "recording": first["recording"]} == first
    expected = npcsim_json("run", path, "--set", "limit=20", "--seed", 5, "--ticks", 25)
    path.unlink()
    assert npcsim_json("replay", first["recording"]) == expected


def test_the_report_does_not_depend_on_the_threads():
    path = plant("tag", "scenario.toml", 'on.relieved = "escapee"', "")
    outputs = {npcsim("test", path, "--seeds", "1..13", "--ticks", 300, "--threads", threads, status=1).stdout
               for threads in (1, 5)}
    assert len(outputs) == 1


@pytest.mark.parametrize("expectations, why", [
    ([], "the scenario has no [[expect]]"),
    ([HOLDS, 'for = "lamp.broken"\nalways = "true"'], "its `for` never matched"),
    (['eventually = "false"\nwithin = "1min"'], "no expectation was decided"),
    (['whenever = "false"\neventually = "true"\nwithin = "1s"'], "no expectation was decided"),
])
def test_checking_nothing_is_not_green(expectations, why):
    assert f"nothing was checked: {why}" in npcsim("test", lamps(*expectations), "--ticks", 20, status=1).stdout


def test_no_seeds_is_refused():
    assert "holds no seed" in refusal("test", lamps(HOLDS), "--seeds", "5..4")


def test_an_open_deadline_is_undecided_unless_strict():
    path = lamps(HOLDS, 'eventually = "false"\nwithin = "1min"')
    assert checks(path, "--ticks", 59, status=0)["promise 1"]["status"] == "undecided"
    assert checks(path, "--ticks", 59, "--strict", status=1)["promise 1"]["status"] == "failed"
    assert checks(path, "--ticks", 60, status=1)["promise 1"]["first"]["tick"] == 60


def test_coverage_is_merged_over_seeds_and_can_be_a_gate():
    path = write("coin.toml", """
        map = { size = [1, 1] }
        spawn = [{ machine = "coin" }]
        expect = [{ name = "one coin", always = "count(coin) == 1" }]
        [machine.coin]
        initial = "spinning"
        spinning.next = [{ when = "chance(0.5)", to = "heads" }, { to = "tails" }]
        [machine.coin.heads]
        [machine.coin.tails]""")
    npcsim("test", path, "--ticks", 10, "--seeds", "1..20", "--min-coverage", 100)
    npcsim("test", path, "--ticks", 10, "--seeds", 1, "--min-coverage", 60)
    assert "it is 60%" in npcsim("test", path, "--ticks", 10, "--seeds", 1, "--min-coverage", 60.01, status=1).stdout


def test_an_error_at_run_time_is_reported_with_its_recording():
    path = write("lamps.toml", lamps(HOLDS).read_text().replace("hours += 13", "hours = 1 / hours"))
    first = checks(path, "--failures", ".", status=2)["the scenario runs"]["first"]
    assert (first["tick"], first["npc"]) == (10, 0)
    assert "division by zero" in refusal("replay", first["recording"])
    assert npcsim_json("replay", first["recording"], "--to", 9)["ticks"] == 9


def test_an_expectation_that_cannot_be_evaluated_has_not_passed():
    found = checks(lamps('for = "lamp"\nalways = "1 / (hours - hours) > 0 or true"', HOLDS), status=2)
    assert [check["status"] for check in found.values()] == ["error", "undecided", "undecided"]


def test_junit_holds_every_scenario_and_keeps_names_as_text():
    name = "a < b & \"c\" ]]> é"
    odd = write("odd.toml", lamps(BREAKS).read_text().replace('"promise 0"', f"'{name}'"))
    scenarios = [odd, write("bad.toml", "[oops"), lamps(HOLDS, 'eventually = "false"\nwithin = "1min"')]
    npcsim("test", *scenarios, "--ticks", 20, "--junit", "results.xml", status=2)
    root = ElementTree.parse("results.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    cases = root.iter("testcase")
    assert [(case.get("classname"), case.get("name"), [child.tag for child in case]) for case in cases] == [
        ("odd", name, ["failure"]), ("bad", "the scenario loads", ["error"]),
        ("lamps", "promise 0", []), ("lamps", "promise 1", ["skipped"])]
    assert {key for case in root.iter("testcase") for key in case.keys()} == {"classname", "name", "time"}
    assert "reproduce: npcsim test odd.toml --seeds 1 --ticks 10" in root.find(".//failure").text


def test_junit_classes_end_in_the_scenarios_own_name(tmp_path):
    text = lamps(HOLDS).read_text()
    scenarios = [write("levels/act.1/gate.v2.toml", text), write("village/scenario.toml", text).parent]
    write("scenario.toml", text)
    npcsim("test", *scenarios, ".", "--ticks", 1, "--junit", "results.xml")
    assert [case.get("classname") for case in ElementTree.parse("results.xml").iter("testcase")] == [
        "levels.act_1.gate_v2", "village", tmp_path.name]


def test_no_output_replaces_a_scenario():
    first, second = lamps(HOLDS), write("second.toml", "include = 'lamps.toml'")
    before = first.read_text()
    refusal("test", first, "--junit", first)
    refusal("test", second, "--junit", first)
    assert first.read_text() == before


# Each planted fault's tick and NPC are worked out from a trace, apart from the judge.

def plant(scenario, file, sound, faulty):
    npcsim("init", "copy", "--from", scenario)
    text = Path("copy", file).read_text()
    assert text.count(sound) == 1
    write(f"copy/{file}", text.replace(sound, faulty))
    return "copy/scenario.toml"


def caught(path, promise, seed, ticks):
    first = checks(path, "--seeds", seed, "--ticks", ticks, status=1)[promise]["first"]
    return first["tick"], first["npc"]


def first_transition(scenario, seed, ticks, **fields):
    npcsim("run", scenario, "--seed", seed, "--ticks", ticks, "--transitions", "transitions.csv")
    return min((int(row["tick"]), int(row["id"])) for row in read_csv("transitions.csv")
               if fields.items() <= row.items())


each_seed = pytest.mark.parametrize("seed", [1, 2, 3])


@each_seed
def test_a_lost_transition_is_caught(seed):
    path = plant("monster", "moods.csv", "uncaring,player_attacks,mad\n", "")
    assert caught(path, "no monster shrugs off an attack", seed, 1500) == first_transition(
        "monster", seed, 1500, to="mad")


@each_seed
def test_a_wrong_guard_is_caught(seed):
    path = plant("door", "scenario.toml", '"distance(goal) < 0.1", to = "visiting"',
                 '"distance(goal) < 0", to = "visiting"')
    tick, npc = first_transition("door", seed, 1500, to="passing.entering")
    fifteen_seconds = 750
    assert caught(path, "whoever wants in or out gets through", seed, 1500) == (tick + fifteen_seconds, npc)


def first_door_walked_through(trace):
    for tick, rows in groupby(read_csv(trace), key=lambda row: int(row["tick"])):
        npcs = defaultdict(list)
        for row in rows:
            npcs[row["machine"]].append({**row, "place": (float(row["x"]), float(row["y"]))})
        for door in npcs["door"]:
            if door["state"] != "open" and any(dist(door["place"], one["place"]) <= 0.45 for one in npcs["walker"]):
                return tick, int(door["id"])


@each_seed
def test_a_door_that_does_not_block_is_caught(seed):
    path = plant("door", "scenario.toml", 'enter = "block()"\n', "")
    npcsim("run", path, "--seed", seed, "--ticks", 600, "--trace", "trace.csv")
    assert caught(path, "nobody passes a shut door", seed, 600) == first_door_walked_through("trace.csv")
