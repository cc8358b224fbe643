"""Tag with its states in Lua, with 100,000 NPCs and one catcher, against a hard-coded loop on one thread."""
import argparse
import json
import statistics
import tempfile
from pathlib import Path

from bench_crowds import TICKS, Bench, add_baseline_option, choose_town, ours
from bench_routes import run

NPCS = 100_000
ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_baseline_option(parser)
    baseline = parser.parse_args().baseline
    print(f"medians of {ROUNDS} rounds")
    with tempfile.TemporaryDirectory() as scratch:
        city = Bench(choose_town(), Path(scratch), baseline).city_for(NPCS)
        rounds = [{"baseline, one thread": json.loads(run(baseline, city, NPCS, 1, TICKS).stdout)["tick_ms"],
                   "tag-lua, two threads": ours("tag-lua", city, npcs=NPCS).tick_ms,
                   "tag-lua, one thread": ours("tag-lua", city, threads=1, npcs=NPCS).tick_ms,
                   "tag, two threads": ours("tag", city, npcs=NPCS).tick_ms} for _ in range(ROUNDS)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}
    for name, tick_ms in medians.items():
        print(f"{name:<22}{tick_ms:7.3f} ms a tick, {tick_ms / medians['baseline, one thread']:.2f} x the baseline")


if __name__ == "__main__":
    main()
