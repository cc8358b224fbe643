"""Regions, heirs, enums, claims, emits and the loader's warnings, in what the commands write."""
import pytest

from harness import npcsim, npcsim_json, read_csv, refusal, write

SENTRY = """
map = { size = [5, 5] }
enums.job = ["scout", "gunner"]
params.role = "scout"
spawn = [{ machine = "guard", at = [1, 1] }]
input = [{ at = "40ms", to = "guard", event = "seen" }]
metrics.gunners = "count(guard where it.job == gunner)"
expect = [{ name = "armed", for = "guard", always = "job == gunner or is(self, up.gun.ready)" }]
[machine.guard]
vars = { job = "role" }
[machine.guard.up]
parallel = true
legs.still.on.seen = "up.legs.running"
legs.running.color = "#fff"
gun.ready.on.seen = { to = "up.gun.empty", do = 'emit("=bang, loud", -1.5)' }
gun.empty.color = "#fff"
"""


def test_traces_summaries_and_feed_have_every_region_and_emit():
    path = write("s.toml", SENTRY)
    summary = npcsim_json("run", path, "--ticks", 2, "--trace", "t.csv", "--transitions", "m.csv", "--emits", "e.csv",
                          "--series", "s.csv")
    before, after = "up.legs.still up.gun.ready", "up.legs.running up.gun.empty"
    assert summary["states"] == {"guard.up.legs.running": 1, "guard.up.gun.empty": 1}
    assert [row["state"] for row in read_csv("t.csv")] == [before, before, after]
    assert [row["to"] for row in read_csv("m.csv")] == after.split()
    assert [row["count(guard.up.gun.empty)"] for row in read_csv("s.csv")] == ["0", "0", "1"]
    assert read_csv("e.csv") == [{"tick": "2", "id": "0", "name": "'=bang, loud", "value": "-1.5"}]
    assert "s.toml" in refusal("run", path, "--emits", path)
    assert npcsim_json("feed", path, "seen") == {
        "machine": "guard", "states": [after], "emitted": [{"tick": 1, "npc": 0, "name": "=bang, loud", "value": -1.5}]}


def test_a_failure_names_every_region_and_spells_enums():
    report = npcsim("test", write("s.toml", SENTRY), "--ticks", 3, status=1).stdout
    assert "NPC 0 in guard.up.legs.running guard.up.gun.empty:" in report and "job = scout" in report
    assert "coverage 100%: 7 of 7 states, 2 of 2 transitions" in report


def test_enums_are_set_varied_and_compared_by_name():
    path = write("s.toml", SENTRY)
    npcsim("sweep", path, "--seed", 1, "--ticks", 1, "--vary", "role=scout,gunner", "--out", "rows.csv")
    assert [(row["role"], row["gunners"]) for row in read_csv("rows.csv")] == [("scout", "0"), ("gunner", "1")]
    assert "gunner" in refusal("run", path, "--set", "role=guner")
    for role in "scout", "gunner":
        npcsim("run", path, "--ticks", 1, "--set", f"role={role}", "--record", f"{role}.npcrec")
    difference = npcsim_json("diff", "scout.npcrec", "gunner.npcrec", status=1)
    assert (difference["field"], difference["a"], difference["b"]) == ("job", "scout", "gunner")


@pytest.mark.parametrize("key, code, expected", [
    ("claim", "on and nearest(m) or nil", ("claim 1 wanted", None, 1)),
    ("enter", "if on then attach(nearest(m)) end", ("carrier", None, 0)),
    ("enter", "if on then set_terrain(here, mud) end", ("terrain(0, 0)", "ground", "mud")),
])
def test_diff_names_claims_carriers_and_terrain(key, code, expected):
    path = write("s.toml", f"""map = {{ size = [1, 1] }}\nterrain.mud = {{}}\nparams.on = false
        spawn = [{{ machine = "m", count = 2 }}]\nmachine.m.a.next = "b"\nmachine.m.b.{key} = "{code}"
        machine.m.think_every = "20ms" """)
    for on in 0, 1:
        npcsim("run", path, "--ticks", 3, "--set", f"on={on}", "--record", f"{on}.npcrec")
    difference = npcsim_json("diff", "0.npcrec", "1.npcrec", status=1)
    assert (difference["field"], difference["a"], difference["b"]) == expected
    assert "no such field" not in npcsim("diff", "0.npcrec", "1.npcrec", status=1).stdout


def test_what_an_heir_reaches_is_covered_in_the_machine_that_it_extends():
    path = write("s.toml", """spawn = [{ machine = "archer" }]\nexpect = [{ name = "x", always = "true" }]
        machine.guard.a.next = "b"\nmachine.guard.b.color = "#fff"\nmachine.archer.extends = "guard" """)
    assert "4 of 4 states, 2 of 2 transitions" in npcsim("test", path, "--ticks", 10, "--min-coverage", 100).stdout
    assert "×0" not in npcsim("graph", path, "--ticks", 10).stdout


def test_a_total_that_lacks_a_newborn_is_explained():
    text = """world.made = 0\nspawn = [{ machine = "smith" }]
        expect = [{ name = "books", always = "count(crate) == world.made" }]
        machine.smith.after = { delay = "40ms", do = "spawn(crate); world.made += 1" }\n[machine.crate]\n"""
    report = npcsim("test", write("s.toml", text), "--ticks", 5, status=1).stdout
    assert "totals lack the NPC spawned in this tick" in report and "the newcomer's `enter`" in report
    npcsim("test", write("s.toml", text.replace("; world.made += 1", "") + 'enter = "world.made += 1"'), "--ticks", 5)


def test_every_command_warns_once_of_a_column_that_fills_nothing(serve):
    write("people.csv", "x,y,helth\n1,1,5\n")
    path = write("s.toml", 'spawn = [{ machine = "m", table = "people.csv" }]\n'
                           'expect = [{ name = "x", always = "true" }]\n[machine.m]')
    warning = "the column 'helth' fills nothing"
    npcsim("run", path, "--ticks", 1, "--record", "r.npcrec")
    commands = [(name, path, "--ticks", 1) for name in ("check", "run", "test", "sweep", "bench", "graph")]
    for command in *commands, ("replay", "r.npcrec"), ("diff", "r.npcrec", "r.npcrec"):
        result = npcsim(*command)
        assert (result.stdout + result.stderr).count(warning) == 1, command
    server = serve("r.npcrec", "--paused")
    server.stop()
    assert server.log().count(warning) == 1


def test_the_rules_of_the_command_line_reach_recordings_tests_and_sweeps():
    path = write("s.toml", """map.rows = [".........", "########.", "........."]
        spawn = [{ machine = "m", at = [0, 0], count = 5 }]\nexpect = [{ name = "x", never = "count(m) > 0" }]
        machine.m.think = "if not moving() then wander(3) end" """)
    hashes = [npcsim_json("run", path, "--ticks", 50, "--rules", rules, "--record", f"{rules}.npcrec")["hash"]
              for rules in (1, 2)]
    assert hashes[0] != hashes[1] and hashes[0] == npcsim_json("run", path, "--ticks", 50)["hash"]
    assert npcsim_json("replay", "2.npcrec")["hash"] == hashes[1]
    npcsim("sweep", path, "--seed", 1, "--ticks", 50, "--rules", 2, "--out", "rows.csv")
    assert read_csv("rows.csv")[0]["hash"] == hashes[1]
    assert "--ticks 0 --rules 2" in npcsim("test", path, "--ticks", 1, "--rules", 2, status=1).stdout


def test_path_follows_a_scenarios_terrain_as_each_machine_sees_it():
    path = write("s.toml", """map = { rows = [".~."], legend = { "~" = "water" } }\nterrain.water = { walk = false }
        machine.duck.terrain = { water = { walk = true, cost = 3 } }\nmachine.duckling.extends = "duck" """)
    route = ("path", path, "--from", "0,0", "--to", "2,0")
    assert npcsim(*route, status=1).stdout == "none\n"
    assert npcsim(*route, "--machine", "duckling").stdout == "4.000000\n"
    assert npcsim(*route, "--machine", "duck", "--map", write("lake.txt", "~~~")).stdout == "6.000000\n"
    assert npcsim("map", path).stdout == ".#.\n"
