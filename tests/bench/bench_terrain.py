"""Routes over ground of different costs against plain weighted A*, for a crowd, and while the terrain changes."""
import argparse
import gzip
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from bench_routes import PROGRAMS, run

ROUNDS = 3
WARCRAFT = ".=2,W=3,S=4,T=4"
ISLAND = "H=1,F=2,I=3,M=3,N=3,P=3,G=4,K=5,D=6,E=6,C=8,O=10,B=12"
# Each map's costs, and of how many queries the baseline gets one.
MAPS = {"nighthaven": (WARCRAFT, 1), "plaguelands": (WARCRAFT, 1), "gnollwood": (WARCRAFT, 1),
        "Map1-roads": (ISLAND, 2), "Map1": (ISLAND, 4)}


def unpacked(map_file: Path, scratch: Path) -> Path:
    if map_file.exists():
        return map_file
    copy = scratch / map_file.name
    copy.write_bytes(gzip.decompress(map_file.with_suffix(".map.gz").read_bytes()))
    return copy


def compare_with_baseline(folder: Path, baseline: Path, scratch: Path) -> None:
    print(f"{'map':<13}{'A* us':>8}{'cost us':>9}{'ratio':>7}{'route us':>10}{'ratio':>7}{'prepare us/cell':>17}"
          f"{'bytes/cell':>12}{'crowd ms':>10}{'whole searches':>16}")
    cost_ratios, route_ratios = [], []
    for name, (costs, every) in MAPS.items():
        scen = folder / f"{name}.map.scen"
        arguments = [unpacked(folder / f"{name}.map", scratch), scen, costs]
        turns = [(json.loads(run(PROGRAMS / "terrain_routes", *arguments).stdout), run(baseline, *arguments, every))
                 for _ in range(ROUNDS)]
        ours = {key: statistics.median(figures[key] for figures, _ in turns) for key in turns[0][0]}
        theirs = sorted((plain for _, plain in turns), key=lambda plain: float(plain.stderr))[ROUNDS // 2]
        listed = [float(row.split()[-1]) for row in scen.read_text().splitlines()[1::every]]
        if any(abs(float(found) - cost) > 1e-4 for found, cost in zip(theirs.stdout.split(), listed, strict=True)):
            sys.exit(f"{name}: the baseline's costs differ from the file's")
        plain_us = float(theirs.stderr)
        whole_ms = float(run(PROGRAMS / "plain_weighted_astar", *arguments, 0).stderr) / 1000
        cost_ratios.append(plain_us / ours["cost_us"])
        route_ratios.append(plain_us / ours["route_us"])
        print(f"{name:<13}{plain_us:>8.0f}{ours['cost_us']:>9.0f}{cost_ratios[-1]:>7.0f}{ours['route_us']:>10.0f}"
              f"{route_ratios[-1]:>7.0f}{ours['prepare_us']:>17.2f}{ours['bytes']:>12.1f}{ours['crowd_ms']:>10.0f}"
              f"{ours['crowd_ms'] / whole_ms:>16.1f}", flush=True)
    print(f"{'geometric mean':<30}{statistics.geometric_mean(cost_ratios):>7.0f}"
          f"{statistics.geometric_mean(route_ratios):>17.0f}\n")


def time_changes(folder: Path, scratch: Path) -> None:
    scenario = shutil.copy(Path(__file__).parent / "routes" / "diggers.toml", scratch)
    shutil.copy(folder / "Map1-roads.map", scratch / "island.map")
    print("a tick on one thread, with 5,000 walkers and 100 changes a second on Map1-roads")
    for reach in (30, 100, 1000):
        for title, setting in [("no changes", "digging=false"), ("random cells", "digging=true"),
                               ("a new road", "paving=true")]:
            tick = json.loads(run(PROGRAMS / "npcsim", "bench", scenario, "--ticks", 1000, "--threads", 1, "--json",
                                  "--set", f"reach={reach}", "--set", setting).stdout)["tick_ms"]
            print(f"  goals within {reach:<6}{title:<14}mean {tick['mean']:.1f} ms, p99 {tick['p99']:.1f} ms, "
                  f"worst {tick['max']:.1f} ms", flush=True)


def main() -> None:
    data = os.environ.get("NPCSIM_TEST_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=Path, default=data and Path(data) / "weighted",
                        help="the folder of .map and .map.scen files (default: $NPCSIM_TEST_DATA/weighted)")
    parser.add_argument("--baseline", type=Path, default=PROGRAMS / "plain_weighted_astar",
                        help="another program with the arguments and output of plain_weighted_astar.cpp")
    options = parser.parse_args()
    if not options.maps or not options.maps.is_dir():
        print(f"skipped: set NPCSIM_TEST_DATA to a folder whose weighted/ holds {', '.join(MAPS)}")
        return
    with tempfile.TemporaryDirectory() as name:
        compare_with_baseline(options.maps, options.baseline, Path(name))
        time_changes(options.maps, Path(name))


if __name__ == "__main__":
    main()
