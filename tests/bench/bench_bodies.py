"""Bodies: the hard scenes, walking beside DetourCrowd, resting, larger crowds, and routes for wide ones."""
import argparse
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path

from bench_cliffs import NPCSIM, bench, report_in_turns
from bench_crowds import choose_town
from bench_routes import PROGRAMS, mirrored, run, write_rows

WALKERS = (Path(__file__).parent / "bodies" / "walkers.toml").read_text()
CROWD = 100_000
TICKS = 250
ROUNDS = 2
MARGIN = 32


def walkers(scratch: Path, count: int, density: float) -> Path:
    side = round(math.sqrt(count / density))
    ground = (f"map.size = [{side + 2 * MARGIN}, {side + 2 * MARGIN}]\n"
              f"places.field = {{ from = [{MARGIN}, {MARGIN}], to = [{side + MARGIN - 1}, {side + MARGIN - 1}] }}")
    return write_rows(scratch / f"{count}-{density}.toml", [ground, WALKERS.replace("100000", str(count))])


def beside_detour(scratch: Path) -> None:
    print("one thread; DetourCrowd has 10,000 agents, npcsim 100,000")
    print(f"{'bodies a cell':<15}{'Detour ns':>10}{'headway':>9}{'npcsim ns':>11}{'headway':>9}{'ratio':>7}")
    for density in (0.1, 0.5):
        theirs, ours = [], []
        for _ in range(ROUNDS):
            detour = run(PROGRAMS / "detour_crowd", 10_000, density, TICKS)
            theirs.append([float(word) for word in detour.stdout.split()])
            result = json.loads(run(NPCSIM, "bench", walkers(scratch, CROWD, density), "--ticks", TICKS, "--threads", 1,
                                    "--json").stdout)
            ours.append([result["tick_ms"]["mean"] * 1e6 / CROWD, result["metrics"]["headway"]])
        (their_ns, their_headway), (our_ns, our_headway) = min(theirs), min(ours)
        print(f"{density:<15}{their_ns:>10.0f}{their_headway:>9.1%}{our_ns:>11.0f}{our_headway:>9.1%}"
              f"{their_ns / our_ns:>7.1f}", flush=True)


def at_one_door(scratch: Path, count: int) -> Path:
    """Half a body a cell in a square hall, whose door is four cells wide."""
    side = round(math.sqrt(2 * count))
    rows = ["." * side + ("." if abs(y - side // 2 + 0.5) < 2 else "#") + "." * 9 for y in range(side)]
    write_rows(scratch / f"hall-{count}.txt", rows)
    return write_rows(scratch / f"door-{count}.toml", [f"""
        rules = 2
        map = "hall-{count}.txt"
        places.hall = {{ from = [0, 0], to = [{side - 1}, {side - 1}] }}
        spawn = [{{ machine = "m", count = {count}, at = "hall" }}]
        [machine.m]
        radius = 0.35
        enter = "go_to(cell({side + 8}, {side // 2}))"
        think = "if x > {side + 5} then despawn() end"
        """])


def scaling(scratch: Path) -> None:
    print("\na tick")
    for density in (0.1, 0.5):
        crowd = walkers(scratch, CROWD, density)
        report_in_turns(f"two threads against one, at {density}",
                        lambda threads: bench(crowd, TICKS, threads=int(threads)).tick_ms, "1", "2", 1 / 1.7, ROUNDS)
        quarter_million = min(bench(walkers(scratch, 250_000, density), TICKS, threads=2) for _ in range(ROUNDS))
        print(f"  250,000 on two threads: {quarter_million.tick_ms:.1f} ms of 20, {quarter_million.memory_mb:.0f} MB")
    crowd = walkers(scratch, CROWD, 0.5)
    for title, share in [("all at rest", 0), ("all at rest but one in 1,000", 0.001)]:
        report_in_turns(f"{title}, against all walking", lambda option: bench(crowd, TICKS, option).tick_ms,
                        "--set=walkers=1", f"--set=walkers={share}", 0.1, ROUNDS)
    for count in (10_000, 100_000):
        report_in_turns(f"ten times the bodies, from {count:,}",
                        lambda size: bench(walkers(scratch, int(size), 0.5), 60).tick_ms,
                        str(count), str(10 * count), 15, ROUNDS)
    for count in (1000, 10_000):
        report_in_turns(f"ten times as many at one door, from {count:,}",
                        lambda size: bench(at_one_door(scratch, int(size)), 500).tick_ms,
                        str(count), str(10 * count), 15, ROUNDS)


def wide_routes(scratch: Path) -> None:
    """Between random cells that the wide body can join."""
    rows = mirrored(choose_town(), 4)
    write_rows(scratch / "town.txt", rows)
    scenario = write_rows(scratch / "sizes.toml",
                          ['map = "town.txt"', "[machine.point]", "[machine.wide]", "radius = 1.5"])
    dice = random.Random(1)
    side = len(rows)
    queries = [f"0 town.txt {side} {side} " + " ".join(str(dice.randrange(side)) for _ in range(4)) + " 0"
               for _ in range(10_000)]

    def path(machine: str) -> subprocess.CompletedProcess[str]:
        return run(NPCSIM, "path", scenario, "--machine", machine, "--scen", scratch / "town.scen", "--waypoints",
                   "--threads", 1)

    write_rows(scratch / "town.scen", queries)
    write_rows(scratch / "town.scen", [query for query, answer in zip(queries, path("wide").stdout.splitlines())
                                       if answer != "none"])
    report_in_turns("a route three cells wide against a point's",
                    lambda machine: float(path(machine).stderr.split()[-2]) / 1000, "point", "wide", 2, ROUNDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="of each scene")
    print(run(PROGRAMS / "play_scenes", parser.parse_args().seeds).stdout, flush=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        beside_detour(scratch)
        scaling(scratch)
        wide_routes(scratch)


if __name__ == "__main__":
    main()
