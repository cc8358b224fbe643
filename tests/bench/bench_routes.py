"""Routes on the Moving AI maps against plain A*, on a huge map, for crowds, and with walls that change.

If NPCSIM_BASELINE names another npcsim program, the rows on shared work show its times too.
"""
import argparse
import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "proto" / "python"))
from npcsim_client import Client, LocalServer  # noqa: E402

PROGRAMS = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin"
SCENARIOS = Path(__file__).parent / "routes"
MAPS = ["den520d", "brc202d", "orz900d", "AR0011SR", "Berlin_0_256", "Paris_1_512", "maze512-32-0", "random512-10-0",
        "16room_000"]
TICK_MS = 20


class PathRun(NamedTuple):
    query_us: float
    preparation_ms: float
    memory_bytes: int
    lengths: list[str]


def run(*command: object) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(result.stderr)
    return result


def run_path(map_file: Path, scen: Path) -> PathRun:
    """The median of three runs, each in a process of its own."""
    runs = []
    for _ in range(3):
        result = run(PROGRAMS / "npcsim", "path", map_file, "--scen", scen, "--threads", 1)
        preparation_ms, memory_bytes, _, query_us = re.findall(r"[\d.]+", result.stderr.splitlines()[-1])
        runs.append(PathRun(float(query_us), float(preparation_ms), int(memory_bytes), result.stdout.split()))
    return sorted(runs)[1]


def read_rows(map_file: Path) -> list[str]:
    return run(PROGRAMS / "npcsim", "map", map_file).stdout.split()


def write_rows(path: Path, rows: list[str]) -> Path:
    path.write_text("\n".join(rows))
    return path


def mirrored(rows: list[str], times: int) -> list[str]:
    """Every other copy is flipped, so that streets join at the seams."""
    band = [((row + row[::-1]) * times)[:len(row) * times] for row in rows]
    return ((band + band[::-1]) * times)[:len(rows) * times]


def same_length(a: str, b: str) -> bool:
    return a == b or ("none" not in (a, b) and abs(float(a) - float(b)) < 1e-4)


def compare_with_baseline(folder: Path, baseline: Path, sample: int) -> None:
    print(f"{'map':<16}{'A* us':>10}{'npcsim us':>11}{'ratio':>8}{'prepare ms':>12}{'bytes/cell':>12}")
    ratios = []
    for name in MAPS:
        map_file, scen = folder / f"{name}.map", folder / f"{name}.map.scen"
        ours = run_path(map_file, scen)
        every = max(len(ours.lengths) // sample, 1) | 1  # odd, because the rows come in tens
        theirs = run(baseline, map_file, scen, every)
        if not all(same_length(*pair) for pair in zip(ours.lengths[::every], theirs.stdout.split(), strict=True)):
            sys.exit(f"{name}: the lengths differ from the baseline's")
        ratios.append(float(theirs.stderr) / ours.query_us)
        cells = sum(map(len, read_rows(map_file)))
        print(f"{name:<16}{float(theirs.stderr):>10.0f}{ours.query_us:>11.2f}{ratios[-1]:>8.0f}"
              f"{ours.preparation_ms:>12.1f}{ours.memory_bytes / cells:>12.1f}", flush=True)
    print(f"{'geometric mean':<37}{statistics.geometric_mean(ratios):>8.0f}\n")


def short_queries(rows: list[str]) -> list[str]:
    """Between open cells of a map, up to 20 cells apart each way."""
    dice = random.Random(1)
    queries: list[str] = []
    while len(queries) < 20_000:
        x, y = dice.randrange(20, len(rows[0]) - 20), dice.randrange(20, len(rows) - 20)
        goal_x, goal_y = x + dice.randint(-20, 20), y + dice.randint(-20, 20)
        if rows[y][x] == rows[goal_y][goal_x] == ".":
            queries.append(f"0 map {len(rows[0])} {len(rows)} {x} {y} {goal_x} {goal_y} 0")
    return queries


def compare_sizes(town: Path, city: Path, scratch: Path) -> None:
    """The city begins with the town, so the town's queries fit it too."""
    town_rows, city_rows = read_rows(town), read_rows(city)
    in_town = write_rows(scratch / "town.scen", short_queries(town_rows))
    all_over = write_rows(scratch / "city.scen", short_queries(city_rows))
    small, same, scattered = run_path(town, in_town), run_path(city, in_town), run_path(city, all_over)
    print(f"city of 4096 x 4096: prepared in {same.preparation_ms:.0f} ms, "
          f"{same.memory_bytes / sum(map(len, city_rows)):.1f} bytes a cell")
    print(f"short routes: {small.query_us:.2f} us on 256 x 256, {same.query_us:.2f} us for the same ones in the city, "
          f"{scattered.query_us:.2f} us all over it\n")


def time_scenario(name: str, map_file: Path) -> None:
    command = [PROGRAMS / "npcsim", "bench", SCENARIOS / f"{name}.toml", "--map", map_file, "--ticks", 250]
    tick_ms = json.loads(run(*command, "--threads", 1, "--json").stdout)["tick_ms"]
    print(f"{name:<8}tick on one thread: mean {tick_ms['mean']:.3f} ms, p99 {tick_ms['p99']:.3f} ms, "
          f"{TICK_MS / tick_ms['mean']:.1f} times real time", flush=True)


def with_sealed_corner(rows: list[str]) -> list[str]:
    return [walls + row[3:] for walls, row in zip(["###", "#.#", "###"], rows)] + rows[3:]


def cpu_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command, "--threads", 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_rally(program: Path, city: Path) -> str:
    """The mean over three places of the flag."""
    command = [program, "bench", SCENARIOS / "rally.toml", "--map", city, "--ticks", 3, "--threads", 1, "--json"]
    ticks = [json.loads(run(*command, "--seed", seed).stdout)["tick_ms"]["max"] for seed in (1, 2, 3)]
    return f"{statistics.mean(ticks):.0f} ms"


def long_queries(rows: list[str], count: int) -> list[str]:
    dice = random.Random(1)
    cells = ((dice.randrange(len(rows[0])), dice.randrange(len(rows))) for _ in range(count * 100))
    ends = (f"{x} {y}" for x, y in cells if rows[y][x] == ".")
    return [f"0 map {len(rows[0])} {len(rows)} {next(ends)} {next(ends)} 0" for _ in range(count)]


def time_long_routes(program: Path, city: Path) -> str:
    """The first routes pay for the landmarks, so they are timed apart from the later ones."""
    first, later = 2000, 6000
    queries = long_queries(read_rows(city), first + later)
    totals = []
    for count in (first, first + later):
        scen = write_rows(city.with_suffix(".scen"), queries[:count])
        totals.append(float(run(program, "path", city, "--scen", scen, "--threads", 1).stderr.split()[-2]) * count)
    return f"{totals[0] / first:.0f} us for the first {first}, then {(totals[1] - totals[0]) / later:.0f} us"


def with_river(rows: list[str]) -> list[str]:
    """A wall down the middle, with clear banks and a gap in the top row."""
    middle = len(rows[0]) // 2
    return [row[:middle - 2] + ("..#.." if y else ".....") + row[middle + 3:] for y, row in enumerate(rows)]


def time_breach(program: Path, river: Path) -> str:
    """A client opens a house's wall far from the strollers, and then the river halfway to its bridge."""
    rows = read_rows(river)
    house = (rows[100].index(".#") + 1, 100)
    with LocalServer(SCENARIOS / "river.toml", "--map", river, "--threads", "1", "--paused", "--log", "error",
                     program=program) as server, Client(server.address, timeout=120) as client:
        def tick_ms() -> float:
            start = time.perf_counter()
            client.step(50)
            return (time.perf_counter() - start) * 1000 / 50

        tick_ms()
        times = [tick_ms()]
        for wall in (house, (len(rows[0]) // 2, len(rows) // 4)):
            client.set_wall(*wall, wall=False)
            times.append(tick_ms())
        client.step(100)
        times.append(tick_ms())
    return "{:.2f} ms before, {:.2f} after a house's wall, {:.2f} after a shortcut, {:.2f} later".format(*times)


def time_sweep(program: Path, city: Path) -> str:
    one, twenty = (cpu_seconds(program, "sweep", "tag", "--map", city, "--seeds", f"1..{last}", "--ticks", 10)
                   for last in (1, 20))
    return f"{one:.2f} s for one seed, {twenty:.2f} s for 20"


def compare_shared_work(town: Path, city: Path, scratch: Path) -> None:
    rows = mirrored(read_rows(town), 5)
    small_city, river = write_rows(scratch / "small.txt", rows), write_rows(scratch / "river.txt", with_river(rows))
    programs = {"npcsim": PROGRAMS / "npcsim"}
    if baseline := os.environ.get("NPCSIM_BASELINE"):
        programs["baseline"] = Path(baseline)
    for title, measure, map_file in [("the tick that sends 5,000 NPCs to one goal in the city", time_rally, city),
                                     ("a route between random cells of the city", time_long_routes, city),
                                     ("a tick of long routes on 1280 x 1280, as walls open", time_breach, river),
                                     ("a sweep of tag on 1280 x 1280", time_sweep, small_city)]:
        print(f"\n{title}")
        for name, program in programs.items():
            print(f"  {name:<10}{measure(program, map_file)}", flush=True)


def main() -> None:
    data = os.environ.get("NPCSIM_TEST_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=Path, default=data and Path(data) / "movingai",
                        help="the folder of .map and .map.scen files (default: $NPCSIM_TEST_DATA/movingai)")
    parser.add_argument("--baseline", type=Path, default=PROGRAMS / "plain_astar",
                        help="another program with the arguments and output of plain_astar.cpp")
    parser.add_argument("--sample", type=int, default=100, help="about how many of a map's queries the baseline gets")
    options = parser.parse_args()
    if not options.maps:
        print(f"skipped: set NPCSIM_TEST_DATA to a folder whose movingai/ holds {', '.join(MAPS)}")
        return

    compare_with_baseline(options.maps, options.baseline, max(options.sample, 1))
    with tempfile.TemporaryDirectory() as name:
        scratch, town = Path(name), options.maps / "Berlin_0_256.map"
        city = write_rows(scratch / "city.txt", mirrored(read_rows(town), 16))
        compare_sizes(town, city, scratch)
        sealed_rows = with_sealed_corner(read_rows(options.maps / "Paris_1_512.map"))
        time_scenario("sealed", write_rows(scratch / "sealed.txt", sealed_rows))
        time_scenario("crowd", options.maps / "maze512-32-0.map")
        time_scenario("doors", city)
        compare_shared_work(town, city, scratch)


if __name__ == "__main__":
    main()
