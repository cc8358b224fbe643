"""Tag and monsters at a million NPCs against a hard-coded loop, and worlds that are far from evenly spread."""
import argparse
import json
import math
import os
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench_routes import PROGRAMS, mirrored, read_rows, run, write_rows
from scaling_chart import draw_chart

SCENARIOS = Path(__file__).parent / "crowds"
TICKS = 400
ROUNDS = 5
MILLION = 1_000_000


class Timing(NamedTuple):
    tick_ms: float
    tags: float = 0
    p99_ms: float = 0
    startup_ms: float = 0
    memory_mb: float = 0


def ours(scenario: object, map_file: Path | None = None, threads: int = 2, ticks: int = TICKS, **params: int) -> Timing:
    command = [PROGRAMS / "npcsim", "bench", scenario, "--ticks", ticks, "--threads", threads, "--json"]
    command += [f"--set={name}={value}" for name, value in params.items()] + (["--map", map_file] if map_file else [])
    result = json.loads(run(*command).stdout)
    return Timing(result["tick_ms"]["mean"], result["metrics"].get("tags", 0), result["tick_ms"]["p99"],
                  result["startup_ms"], result["peak_memory_mb"])


def made_up_town() -> list[str]:
    """Houses on a quarter of 256 x 256 cells, for when the public map is not at hand."""
    dice = random.Random(1)
    rows = [["."] * 256 for _ in range(256)]
    for top in range(0, 256, 16):
        for left in range(0, 256, 16):
            x, y, width = left + dice.randint(1, 4), top + dice.randint(1, 4), dice.randint(5, 11)
            for row in rows[y:y + dice.randint(5, 11)]:
                row[x:x + width] = "@" * width
    return ["".join(row) for row in rows]


class Bench:
    def __init__(self, town: list[str], scratch: Path, baseline: Path) -> None:
        self.town, self.scratch, self.baseline = town, scratch, baseline

    def city_for(self, npcs: int) -> Path:
        """About the same density at every size: the town 16 times each way for a million."""
        times = max(round(16 * math.sqrt(npcs / MILLION)), 1)
        path = self.scratch / f"city{times}.map"
        if not path.exists():
            rows = [row.replace("#", "@") for row in mirrored(self.town, times)]
            path.write_text(f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows))
        return path

    def field(self, side: int) -> Path:
        return write_rows(self.scratch / f"field{side}.txt", ["." * side] * side)

    def tag(self, npcs: int, threads: int = 2) -> Timing:
        return ours("tag", self.city_for(npcs), threads, npcs=npcs, catchers=npcs // 20)

    def plain_tag(self, npcs: int) -> Timing:
        result = json.loads(run(self.baseline, self.city_for(npcs), npcs, npcs // 20, TICKS).stdout)
        return Timing(result["tick_ms"], result["tags"])

    def headline(self) -> None:
        city = self.city_for(MILLION)
        rounds = [(self.plain_tag(MILLION), self.tag(MILLION), self.tag(MILLION, threads=1),
                   self.plain_tag(100_000), self.tag(100_000), ours("monster", city, monsters=MILLION, players=50_000),
                   ours(SCENARIOS / "idle.toml", city)) for _ in range(ROUNDS)]
        plain, tag, alone, small_plain, small, monster, idle = (sorted(runs)[ROUNDS // 2] for runs in zip(*rounds))
        print(f"the median of {ROUNDS} rounds")
        print(f"baseline, a million, one thread: {plain.tick_ms:.2f} ms a tick, {plain.tags:.0f} tags")
        print(f"tag, a million: {against(tag, plain)}, {tag.tags / plain.tags:.2f} x its tags")
        print(f"  start-up {tag.startup_ms:.0f} ms, p99 {tag.p99_ms / tag.tick_ms:.2f} x the mean")
        print(f"  one thread: {against(alone, plain)}; two are {alone.tick_ms / tag.tick_ms:.2f} x as fast")
        print(f"tag, 100,000: {against(small, small_plain)}")
        print(f"  an NPC costs {tag.tick_ms / small.tick_ms / 10:.2f} x as much among a million", flush=True)
        print(f"monster, a million: {against(monster, plain)}")
        print(f"idle, a million: {against(idle, plain)}\n", flush=True)

    def cliffs(self) -> None:
        print(f"{'ten times the NPCs':<20}{'from':>8}{'ms a tick':>22}{'ratio':>7}{'MB':>14}")
        for name, npcs, ticks in [("one_cell", 10_000, 100), ("one_room", 10_000, 100), ("one_prey", 100_000, 50),
                                  ("alarm", 100_000, 50), ("turnover", 1000, 10_000)]:
            few, many = (ours(SCENARIOS / f"{name}.toml", ticks=ticks, npcs=count) for count in (npcs, 10 * npcs))
            print_growth(name, npcs, few, many)
        few, many = (ours(SCENARIOS / "turnover.toml", self.field(side), ticks=500, npcs=count)
                     for side, count in [(256, 10_000), (810, 100_000)])
        print_growth("turnover, spread", 10_000, few, many)
        few, many = (ours("tag", self.city_for(count), npcs=count, catchers=1) for count in (100_000, MILLION))
        print_growth("one catcher", 100_000, few, many)
        few, many = (ours("tag", self.city_for(MILLION), ticks=3000, npcs=count) for count in (20, 200))
        print_growth("few on a huge map", 20, few, many)
        short, long = (ours(SCENARIOS / "turnover.toml", ticks=ticks).memory_mb for ticks in (1000, 100_000))
        print(f"turnover: {short:.1f} MB after 1,000 ticks, {long:.1f} MB after 100,000")
        alone, shared = (ours("tag", threads=threads, ticks=300_000).tick_ms * 1000 for threads in (1, 64))
        print(f"20 NPCs: {alone:.2f} us a tick on one thread, {shared:.2f} us on 64")
        print(f"100,000 NPCs: {self.tag(100_000).tick_ms:.2f} ms on two threads, "
              f"{self.tag(100_000, threads=64).tick_ms:.2f} ms on 64\n")

    def chart(self, path: Path) -> None:
        counts = [4000, 16_000, 63_000, 250_000, MILLION]
        path.write_text(draw_chart(counts, {
            "hard-coded loop, one thread": [self.plain_tag(npcs).tick_ms for npcs in counts],
            "npcsim, one thread": [self.tag(npcs, threads=1).tick_ms for npcs in counts],
            "npcsim, two threads": [self.tag(npcs).tick_ms for npcs in counts]}))


def against(timing: Timing, baseline: Timing) -> str:
    return f"{timing.tick_ms:.2f} ms, {timing.tick_ms / baseline.tick_ms:.3f} x the baseline, {timing.memory_mb:.0f} MB"


def print_growth(name: str, npcs: int, few: Timing, many: Timing) -> None:
    print(f"{name:<20}{npcs:>8}{few.tick_ms:>11.4f}{many.tick_ms:>11.4f}{many.tick_ms / few.tick_ms:>7.1f}"
          f"{few.memory_mb:>7.0f}{many.memory_mb:>7.0f}", flush=True)


def add_baseline_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", type=Path, default=PROGRAMS / "plain_tag",
                        help="another program with the arguments and output of plain_tag.cpp")


def choose_town() -> list[str]:
    berlin = Path(os.environ.get("NPCSIM_TEST_DATA", "")) / "movingai" / "Berlin_0_256.map"
    print(f"map: {berlin.name if berlin.exists() else 'a made-up town'}, mirrored")
    return read_rows(berlin) if berlin.exists() else made_up_town()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_baseline_option(parser)
    parser.add_argument("--only", choices=["headline", "cliffs"])
    parser.add_argument("--chart", type=Path, help="only draw tick time against NPC count, to this SVG file")
    options = parser.parse_args()
    print("two threads unless said otherwise")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(choose_town(), Path(scratch), options.baseline)
        if options.chart:
            bench.chart(options.chart)
            return
        if options.only != "cliffs":
            bench.headline()
        if options.only != "headline":
            bench.cliffs()


if __name__ == "__main__":
    main()
