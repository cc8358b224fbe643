"""Tag's rules, judged from its trace alone."""
import csv
import itertools
import math
from collections import Counter, defaultdict

import pytest

from harness import SOURCE, npcsim, npcsim_json, read_csv, write

TICK_SECONDS = 0.02
HEAD_START_TICKS = 150
ROUNDING = 1e-4

MAPS = {
    "playground": (SOURCE / "scenarios/tag/playground.txt").read_text(),
    "caves": (SOURCE / "scenarios/monster/caves.txt").read_text(),
    "corridor": "." * 65 + "\n",
    "pillars": ("." * 21 + "\n" + ".#" * 10 + ".\n") * 8,
    "diagonal gaps": "".join("".join("#" if (x + y) % 6 == 0 and 1 < y < 14 else "." for x in range(24)) + "\n"
                             for y in range(16)),
}


def play(map_text, seed, npcs, catchers, ticks):
    """Each NPC's (state, x, y) at each tick."""
    npcsim("run", "tag", "--map", write("map.txt", map_text), "--seed", seed, "--set", f"npcs={npcs}",
           "--set", f"catchers={catchers}", "--ticks", ticks,
           "--trace", "trace.csv", "--transitions", "transitions.csv")
    tracks = defaultdict(list)
    with open("trace.csv") as file:
        for _, npc, _, state, x, y in itertools.islice(csv.reader(file), 1, None):
            tracks[int(npc)].append((state, float(x), float(y)))
    assert [len(track) for track in tracks.values()] == [ticks + 1] * npcs
    return list(tracks.values())


def tags():
    return [(int(row["tick"]), int(row["sender"]), int(row["id"]))
            for row in read_csv("transitions.csv") if row["cause"] == "tagged"]


def catcher_counts(tracks):
    return {sum(state.startswith("catcher.") for state, _, _ in moment) for moment in zip(*tracks)}


def assert_moves_lawfully(track, open_cells):
    assert {(math.floor(x), math.floor(y)) for _, x, y in track} <= open_cells
    for (_, *before), (state, *after) in itertools.pairwise(track):
        speed = 5 if state == "escapee.go" else 6
        assert math.dist(before, after) <= speed * TICK_SECONDS + ROUNDING


def finished_waits(track):
    stays = [(state, len(list(ticks))) for state, ticks in itertools.groupby(state for state, _, _ in track)]
    return [length for state, length in stays[:-1] if state == "catcher.wait"]


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("map_name", MAPS)
def test_the_rules(map_name, seed):
    catchers, ticks = 1 + seed % 3, 1500
    tracks = play(MAPS[map_name], seed, 10, catchers, ticks)
    open_cells = {(x, y) for y, row in enumerate(MAPS[map_name].split()) for x, cell in enumerate(row) if cell == "."}

    assert catcher_counts(tracks) == {catchers}
    for track in tracks:
        assert_moves_lawfully(track, open_cells)
    assert {length for track in tracks for length in finished_waits(track)} == {HEAD_START_TICKS}
    assert tags()
    for tick, catcher, escapee in tags():
        assert tracks[catcher][tick - 1][0] == "catcher.go"
        assert math.dist(tracks[catcher][tick - 1][1:], tracks[escapee][tick - 1][1:]) <= 1.1 + ROUNDING


# Among the diagonal walls the rules themselves can leave a catcher torn between two escapees; see docs/built-ins.md.
@pytest.mark.parametrize("map_name", sorted(MAPS.keys() - {"diagonal gaps"}))
def test_the_game_does_not_stall(map_name):
    ticks, one_minute = 15000, 3000
    for seed in range(1, 11):
        npcsim("run", "tag", "--map", write("map.txt", MAPS[map_name]), "--seed", seed, "--ticks", ticks,
               "--transitions", "transitions.csv")
        moments = [0, *(tick for tick, _, _ in tags()), ticks]
        assert max(after - before for before, after in itertools.pairwise(moments)) < one_minute


def test_of_several_catchers_touching_at_once_only_one_is_relieved():
    tracks = play(".\n", seed=1, npcs=101, catchers=100, ticks=400)
    chase_starts = Counter(int(row["tick"]) for row in read_csv("transitions.csv") if row["to"] == "catcher.go")
    assert chase_starts[min(chase_starts)] > 1, "the first touch is by several at once"
    assert tags() and catcher_counts(tracks) == {100}


def test_an_escapee_slides_along_an_edge():
    escapee, _ = play(("." * 30 + "\n") * 30, seed=1, npcs=2, catchers=1, ticks=3000)
    near_edge = [(x, y) for state, x, y in escapee if state == "escapee.go" and min(x, y, 30 - x, 30 - y) < 1]
    assert len({(math.floor(x), math.floor(y)) for x, y in near_edge}) > 10


def test_no_tag_backs():
    def tag_backs(setting):
        npcsim("run", "tag", "--ticks", 15000, "--set", f"no_tag_backs={setting}", "--transitions", "transitions.csv")
        assert len(tags()) > 10
        return sum(second[2] == first[1] for first, second in itertools.pairwise(tags()))

    assert tag_backs("false") > 0 and tag_backs("true") == 0


def test_one_npc_has_nobody_to_tag():
    assert npcsim_json("run", "tag", "--set", "npcs=1")["metrics"] == {"tags": 0}
