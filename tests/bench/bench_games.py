"""The three whole games against real time, and with ten times the NPCs on ten times the land."""
import argparse
import copy
import json
import tempfile
from pathlib import Path
from typing import Callable, NamedTuple
from xml.etree import ElementTree

from bench_cliffs import NPCSIM, report
from bench_routes import cpu_seconds, run, write_rows

SCENARIOS = Path(__file__).parents[2] / "scenarios"
TIMES = 10
TICKS = 3000
LEAST_SPEED = 20
MOST_GROWTH = 15


def stacked_level(level: Path, scratch: Path) -> Path:
    """Copies of a Tiled map of objects, one under another. Only the first keeps its names, which must be unique."""
    tree = ElementTree.parse(level)
    root = tree.getroot()
    rows, ids = int(root.attrib["height"]), int(root.attrib["nextobjectid"])
    root.set("height", str(rows * TIMES))
    for layer in root.iter("objectgroup"):
        for original in list(layer):
            for number in range(1, TIMES):
                twin = copy.deepcopy(original)
                twin.attrib.pop("name", None)
                twin.set("id", str(int(original.attrib["id"]) + number * ids))
                twin.set("y", str(float(original.attrib["y"]) + number * rows * int(root.attrib["tileheight"])))
                layer.append(twin)
    tree.write(scratch / level.name)
    return scratch / level.name


def tiled_rows(level: Path, scratch: Path) -> Path:
    return write_rows(scratch / level.name, [row * 2 for row in level.read_text().split()] * (TIMES // 2))


class Game(NamedTuple):
    level: str
    enlarge: Callable[[Path, Path], Path]
    tick_seconds: float
    larger: tuple[str, ...] = ()  # for NPCs that do not come from the level


GAMES = {"stealth": Game("manor.tmx", stacked_level, 0.05),
         "siege": Game("pass.tmx", stacked_level, 0.1),
         "colony": Game("town.txt", tiled_rows, 0.1, (f"--set=copies={TIMES}",))}


def measure(name: str, scratch: Path, rounds: int) -> None:
    game, folder = GAMES[name], SCENARIOS / name
    small = [NPCSIM, "run", folder, "--ticks", TICKS]
    large = [*small, "--map", game.enlarge(folder / game.level, scratch), *game.larger]
    turns = [(cpu_seconds(*small), cpu_seconds(*large)) for _ in range(rounds)]
    before, after = (min(seconds) for seconds in zip(*turns))
    speed = TICKS * game.tick_seconds / before
    print(f"{name}: {speed:,.0f} x real time  (at least {LEAST_SPEED}){'' if speed >= LEAST_SPEED else '  MISSED'}")
    report("ten times the NPCs on ten times the land", before, after, MOST_GROWTH, "s")
    for title, command in [("as it is", small), ("ten times", large)]:
        print(f"  {title}: {json.loads(run(*command, '--threads', 1, '--json').stdout)['metrics']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(GAMES))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"CPU time of {TICKS:,} ticks on one thread, start-up included")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else GAMES:
            measure(name, Path(scratch), options.rounds)


if __name__ == "__main__":
    main()
