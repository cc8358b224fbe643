"""The built-ins play as docs/built-ins.md tells. Tag and the whole games have files of their own."""
import itertools
import math
import re
import statistics
from collections import defaultdict

import pytest

from harness import SMALL_BUILT_INS, npcsim, npcsim_json, read_csv

TICK_SECONDS = 0.02


def tracks(scenario, machine, *options):
    """Each NPC's (state, position) at each tick."""
    npcsim("run", scenario, "--trace", "trace.csv", *options)
    by_id = defaultdict(list)
    for row in read_csv("trace.csv"):
        if row["machine"] == machine:
            by_id[row["id"]].append((row["state"], (float(row["x"]), float(row["y"]))))
    return list(by_id.values())


def cell_of(position):
    return tuple(map(math.floor, position))


@pytest.mark.parametrize("scenario", SMALL_BUILT_INS)
def test_play_reaches_every_state_and_transition(scenario):
    npcsim("test", scenario, "--seeds", "1..3", "--min-coverage", 100)


def test_each_mood_has_a_pace_of_its_own():
    paces = defaultdict(list)
    for track in tracks("monster", "monster", "--ticks", 2000):
        for (_, before), (mood, after) in itertools.pairwise(track):
            if before != after:
                paces[mood].append(math.dist(before, after) / TICK_SECONDS)
    assert {mood: round(statistics.median(steps), 1) for mood, steps in paces.items()} == {
        "uncaring": 1.5, "annoyed": 2, "mad": 3.5, "rage": 5, "berserk": 6}


def test_without_players_no_monster_cares():
    assert npcsim_json("run", "monster", "--set", "players=0")["transitions"] == 0


def test_walkers_pass_every_door_and_only_while_it_is_open():
    doors = {cell_of(track[0][1]): track for track in tracks("door", "door")}
    passages = {(cell, doors[cell][tick][0]) for track in tracks("door", "walker")
                for tick, (_, position) in enumerate(track) if (cell := cell_of(position)) in doors}
    assert passages == {(cell, "open") for cell in doors}


def test_a_guard_goes_through_the_whole_story():
    npcsim("run", "guards", "--ticks", 15000, "--transitions", "transitions.csv")
    diaries = defaultdict(str)
    for row in read_csv("transitions.csv"):
        if row["machine"] == "guard":
            diaries[row["id"]] += f" {row['cause']}:{row['to']}"
        elif row["cause"] == "push":
            diaries[row["sender"]] += " pushes"
    story = r"spotted:alert.chasing next:alert.tracking pushes next:alert.searching after:patrol\."
    assert any(re.search(story, diary) for diary in diaries.values())
    assert all("alarm:alert.tracking" in diary for diary in diaries.values() if "patrol" in diary)


def test_sheep_starve_without_grass_and_wolves_without_sheep():
    metrics = npcsim_json("run", "wolves", "--set", "tufts=0", "--ticks", 6000)["metrics"]
    assert (metrics["sheep_alive"], metrics["wolves_alive"], metrics["lambs"]) == (0, 0, 0)
    assert metrics["sheep_eaten"] + metrics["sheep_starved"] == 60
    assert metrics["wolves_starved"] == 6 + metrics["cubs"]
