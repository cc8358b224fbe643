"""What `run` and `bench` print and write, and that one seed gives one hash."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import AFFORDABLE_BUILT_INS, PATIENCE_SECONDS, VIEWER, npcsim, npcsim_json, read_csv, refusal, write

BELL = """
map = { size = [4, 2] }
spawn = [{ machine = "bell", at = [0, 1] }, { machine = "ringer", at = [3, 0] }]
metrics = { rings = "entered(bell.ringing)", half = "1 / 2", age = "time", quiet = "count(bell.still) == 1" }

[machine.bell]
initial = "still"
still.on.pull = "ringing"
ringing.after = { delay = "20ms", to = "still" }

[machine.ringer]
initial = "waiting"
waiting.after = { delay = "40ms", do = "send(nearest(bell), pull)" }
"""


def test_the_summary():
    write("bell.toml", BELL)
    summary = npcsim_json("run", "bell.toml", "--ticks", 5, "--seed", 9)
    assert summary == {"scenario": "bell", "seed": 9, "ticks": 5, "npcs": 2, "hash": summary["hash"], "transitions": 2,
                       "states": {"bell.still": 1, "ringer.waiting": 1},
                       "metrics": {"rings": 1, "half": 0.5, "age": 0.1, "quiet": True}}
    text = npcsim("run", "bell.toml", "--ticks", 5, "--seed", 9)
    assert f"hash         {int(summary['hash'], 16):016x}\n" in text.stdout and "  age    100ms\n" in text.stdout
    assert text.stderr == ""


def test_the_trace_and_the_transitions():
    npcsim("run", write("bell.toml", BELL), "--ticks", 3, "--trace", "trace.csv", "--trace-every", 2,
           "--transitions", "transitions.csv")
    assert Path("trace.csv").read_text().splitlines() == [
        "tick,id,machine,state,x,y",
        "0,0,bell,still,0.50000,1.50000",
        "0,1,ringer,waiting,3.50000,0.50000",
        "2,0,bell,ringing,0.50000,1.50000",
        "2,1,ringer,waiting,3.50000,0.50000"]
    assert Path("transitions.csv").read_text().splitlines() == [
        "tick,id,machine,from,to,cause,sender",
        "2,0,bell,still,ringing,pull,1",
        "3,0,bell,ringing,still,after,"]


def test_a_trace_is_in_id_order_through_births_and_deaths():
    summary = npcsim_json("run", "wolves", "--ticks", 1000, "--trace", "trace.csv", "--trace-every", 250)
    keys = [(int(row["tick"]), int(row["id"])) for row in read_csv("trace.csv")]
    assert summary["metrics"]["lambs"] > 0 and summary["metrics"]["sheep_eaten"] > 0
    assert keys == sorted(set(keys)) and sum(tick == 1000 for tick, _ in keys) == summary["npcs"]


def test_names_in_a_trace_are_not_formulas():
    write("odd.toml", """map = { size = [1, 1] }
                         spawn = [{ machine = "m" }]
                         [machine.m]
                         initial = "=1+1,2"
                         [machine.m."=1+1,2"]""")
    npcsim("run", "odd.toml", "--ticks", 0, "--trace", "trace.csv")
    assert read_csv("trace.csv")[0]["state"] == "'=1+1,2"


def test_expect_hash():
    actual = npcsim_json("run", "tag")["hash"]
    npcsim("run", "tag", "--expect-hash", actual.upper())
    other = npcsim("run", "tag", "--seed", 2, "--expect-hash", actual, "--json", status=1)
    assert actual in other.stderr and json.loads(other.stdout)["hash"] in other.stderr


@pytest.mark.parametrize("scenario", AFFORDABLE_BUILT_INS)
def test_neither_threads_nor_traces_change_the_output(scenario):
    run = ["run", scenario, "--ticks", 500, "--seed", 5]
    variants = [["--threads", 1], ["--threads", 2], ["--threads", 7],
                ["--trace", "/dev/null", "--transitions", "/dev/null"]]
    assert len({npcsim(*run, *variant).stdout for variant in variants}) == 1


def test_threads_do_not_change_the_hash_of_a_crowd_large_enough_to_share():
    write("field.txt", ("." * 19 + "#") * 25 + "\n" + ("." * 500 + "\n") * 499)
    run = ["run", "tag", "--map", "field.txt", "--set", "npcs=40000", "--set", "catchers=2000", "--ticks", 180]
    summaries = [npcsim_json(*run, "--threads", threads) for threads in (1, 2, 7)]
    assert summaries[0]["metrics"]["tags"] > 0 and summaries[0] == summaries[1] == summaries[2]


@pytest.mark.skipif(not VIEWER.exists(), reason="the viewer is not built")
def test_serving_a_viewer_does_not_change_the_summary(serve):
    server = serve("tag", "--seed", 5, "--speed", 20, "--json")
    subprocess.run([VIEWER, server.address, "--screenshot", "seen.png"], check=True, timeout=PATIENCE_SECONDS,
                   env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
    served = json.loads(server.stop())
    assert served["ticks"] > 0 and served == npcsim_json("run", "tag", "--seed", 5, "--ticks", served["ticks"])


@pytest.mark.parametrize("ticks", [0, 1, 200])
def test_bench_plays_the_same_game_and_its_figures_add_up(ticks):
    figures = npcsim_json("bench", "tag", "--ticks", ticks)
    assert npcsim_json("run", "tag", "--ticks", ticks).items() <= figures.items()
    tick_ms, phase_ms = figures["tick_ms"], figures["phase_ms"]
    assert tick_ms["p50"] <= tick_ms["p99"] <= tick_ms["max"] and (tick_ms["max"] > 0) == (ticks > 0)
    assert list(phase_ms) == ["inputs", "think", "deliver", "move"]
    assert sum(phase_ms.values()) <= tick_ms["mean"] * 1.001
    assert figures["peak_memory_mb"] > 1
    assert figures["hash"] in npcsim("bench", "tag", "--ticks", ticks).stdout


def test_a_map_may_be_a_list_of_rows():
    def scenario(rows):
        return write("room.toml", f'map.rows = {rows}\n[machine.a]\n[[spawn]]\nmachine = "a"\ncount = 5')
    assert npcsim_json("run", scenario('["#..", ".##"]')) == npcsim_json("run", scenario(r'"#..\n.##"'))
    assert "room.toml:2:5: unknown character" in refusal("run", scenario('["#..",\n  ".?#"]'))


@pytest.mark.parametrize("folder, given", [("village", "."), ("village", "./"), ("village", "scenario.toml"),
                                           ("village/maps", ".."), ("village/maps", "../scenario.toml")])
def test_a_scenario_has_its_folders_name_from_inside_too_and_keeps_it_in_a_recording(tmp_path, folder, given):
    write("village/scenario.toml", "spawn = [{ machine = 'm' }]\n[machine.m]")
    (tmp_path / folder).mkdir(exist_ok=True)
    recording = tmp_path / "run.npcrec"
    assert npcsim_json("run", given, "--ticks", 1, "--record", recording, cwd=folder)["scenario"] == "village"
    assert npcsim_json("replay", recording)["scenario"] == "village"
