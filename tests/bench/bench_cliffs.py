"""Ordinary scenarios whose cost could grow faster than their size: conditions, totals, many machines, sparse ids.

If NPCSIM_BASELINE names another npcsim program, the two also play tag with a million NPCs, in turns.
"""
import argparse
import json
import os
import random
import re
import statistics
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple

from bench_crowds import MILLION, TICKS, made_up_town
from bench_routes import PROGRAMS, cpu_seconds, mirrored, read_rows, run, write_rows

NPCSIM = PROGRAMS / "npcsim"
SCENARIOS = Path(__file__).parent / "cliffs"
ROUNDS = 3
CROWD = 100_000

QUERIES = {
    "nearest of the other team": "go_to(nearest(soldier where it.team ~= team))",
    "nearest of the same clan": "go_to(nearest(soldier where it.clan == clan))",
    "nearest of a higher level": "go_to(nearest(soldier where it.level > level))",
    "nearest weaker enemy": "go_to(nearest(soldier where it.team ~= team and it.level < level))",
    "nearest with a rare match": "go_to(nearest(soldier where it.gold < 3))",
    "nearest with no match": "go_to(nearest(soldier where it.gold < 0))",
    "count, on the candidate": "seen = count(soldier where it.level > 50)",
    "count of the same clan": "seen = count(soldier where it.clan == clan)",
    "count of the richer": "seen = count(soldier where it.gold > gold)",
}


class Cost(NamedTuple):
    tick_ms: float
    memory_mb: float
    hash: str


def bench(scenario: object, ticks: int, *options: object, program: Path = NPCSIM, threads: int = 1) -> Cost:
    result = json.loads(run(program, "bench", scenario, "--ticks", ticks, "--threads", threads, "--json",
                            *options).stdout)
    return Cost(result["tick_ms"]["mean"], result["peak_memory_mb"], result["hash"])


def best(scenario: Path, ticks: int, *options: object) -> Cost:
    return min(bench(scenario, ticks, *options) for _ in range(ROUNDS))


def checked_tick_ms(scenario: Path, ticks: int, *options: object) -> float:
    """CPU time of a tick of `test`, without its start-up."""
    short, long = (min(cpu_seconds(NPCSIM, "test", scenario, "--seed", 1, "--ticks", count, *options)
                       for _ in range(ROUNDS)) for count in (5, 5 + ticks))
    return (long - short) * 1000 / ticks


def report(title: str, before: float, after: float, aim: float, unit: str = "ms") -> None:
    verdict = "" if after <= before * aim else "  MISSED"
    print(f"  {title:<44}{before:>9.3f}{after:>10.3f} {unit}{after / before:>7.2f} x  (at most {aim:g}){verdict}",
          flush=True)


def report_in_turns(title: str, tick_ms: Callable[[str], float], first: str, second: str, aim: float,
                    rounds: int) -> None:
    """The two take turns, so that a busy moment does not fall on one alone."""
    turns = [(tick_ms(first), tick_ms(second)) for _ in range(rounds)]
    report(title, min(before for before, _ in turns), min(after for _, after in turns), aim)


def tenfold(title: str, npcs: int, tick_ms: Callable[[str], float], aim: float = 15, rounds: int = 5) -> None:
    report_in_turns(f"{title}, from {npcs:,}", tick_ms, f"--set=n={npcs}", f"--set=n={npcs * 10}", aim, rounds)


def armies_that(think: str, scratch: Path) -> Path:
    text = re.sub("^think = .*", f'think = "{think}"', (SCENARIOS / "armies.toml").read_text(), flags=re.MULTILINE)
    return write_rows(scratch / "armies.toml", [text])


def maze(rooms: int, side: int) -> list[str]:
    """Square rooms, of which each is open to the one above it or the one to its left."""
    dice = random.Random(1)
    rows = [["."] * (rooms * side) for _ in range(rooms * side)]
    for top in range(side, rooms * side, side):
        for left in range(side, rooms * side, side):
            across = dice.random() < 0.5
            for step in range(side + 1):
                x, y = (left + step, top) if across else (left, top + step)
                if max(x, y) < rooms * side:
                    rows[y][x] = "#"
    return ["".join(row) for row in rows]


def queries(scratch: Path) -> None:
    print("a tick on one thread, with ten times the NPCs")
    for title, think in QUERIES.items():
        armies = armies_that(think, scratch)
        tenfold(title, 1000, lambda size: bench(armies, 20, size).tick_ms)
    walls = write_rows(scratch / "maze.txt", maze(16, 32))
    hidden = SCENARIOS / "hidden.toml"
    tenfold("nearest_visible, hidden", 500, lambda size: bench(hidden, 10, size, "--map", walls).tick_ms, aim=20)
    for title, name in [("a total under for", "total_for_each.toml"), ("a total inside where", "total_in_where.toml")]:
        tenfold(title, 1000, lambda size: checked_tick_ms(SCENARIOS / name, 200, size), rounds=1)
    print("teams as states, then as a variable")
    by_state, by_where = (best(SCENARIOS / f"{name}.toml", 20, "--set=n=10000")
                          for name in ("armies_by_state", "armies"))
    report("two armies of 5,000", by_state.tick_ms, by_where.tick_ms, 3)


def machines(count: int, scratch: Path, boss_variables: int = 0) -> Cost:
    """The same crowd, shared out among machines that each watch for the next. The boss is one NPC."""
    lines = ["map.size = [1000, 1000]"]
    for number in range(count):
        think = f"if nearest(m{(number + 1) % count}, 8) then seen += 1 end; if not moving() then wander(8) end"
        lines += [f"[machine.m{number}]", "vars.seen = 0", f'think = "{think}"',
                  "[[spawn]]", f'machine = "m{number}"', f"count = {CROWD // count}"]
    if boss_variables:
        lines += ["[machine.boss]", *(f"vars.v{number} = 0" for number in range(boss_variables)),
                  "[[spawn]]", 'machine = "boss"']
    return best(write_rows(scratch / "machines.toml", lines), 50)


def shapes(scratch: Path) -> None:
    print(f"{CROWD:,} NPCs of one narrow machine, then otherwise")
    plain = machines(1, scratch)
    for title, cost in [("beside one NPC with 100 variables", machines(1, scratch, boss_variables=100)),
                        ("of 200 machines", machines(200, scratch))]:
        report(f"{title}: time", plain.tick_ms, cost.tick_ms, 1.5)
        report(f"{title}: memory", plain.memory_mb, cost.memory_mb, 1.5, "MB")
    print("dense surviving ids, then scattered ones")
    # The scattered survivors grow to 4,000, so there are as many on average.
    dense, scattered = (checked_tick_ms(SCENARIOS / "churn.toml", 2000, f"--set=scattered={choice}")
                        for choice in ("false", "true"))
    report("a tick of test", dense, scattered, 1.1)


def tag(baseline: Path, scratch: Path) -> None:
    data = os.environ.get("NPCSIM_TEST_DATA")
    town = read_rows(Path(data) / "movingai" / "Berlin_0_256.map") if data else made_up_town()
    city = write_rows(scratch / "city.txt", [row.replace("@", "#") for row in mirrored(town, 16)])
    options = ["--map", city, f"--set=npcs={MILLION}", f"--set=catchers={MILLION // 20}"]
    print(f"tag with a million NPCs in {'Berlin' if data else 'a made-up town'}: the baseline, then this build")
    for threads in (1, 2):
        rounds = [[bench("tag", TICKS, *options, program=program, threads=threads) for program in (baseline, NPCSIM)]
                  for _ in range(5)]
        theirs, ours = (statistics.median(cost.tick_ms for cost in costs) for costs in zip(*rounds))
        same = len({cost.hash for costs in rounds for cost in costs}) == 1
        print(f"  {'one thread' if threads == 1 else 'two threads':<44}{theirs:>9.3f}{ours:>10.3f} ms"
              f"{theirs / ours:>7.2f} x as fast, {'the same hash' if same else 'ANOTHER HASH'}", flush=True)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        queries(Path(name))
        shapes(Path(name))
        if baseline := os.environ.get("NPCSIM_BASELINE"):
            tag(Path(baseline), Path(name))
        else:
            print("tag with a million NPCs is skipped: set NPCSIM_BASELINE to the npcsim program to compare with")


if __name__ == "__main__":
    main()
