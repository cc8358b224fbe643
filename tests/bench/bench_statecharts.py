"""What regions, functions, subtypes, `least` and claims cost, each against the plain way or a tenth of the size."""
import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from bench_cliffs import NPCSIM, bench, report_in_turns
from bench_crowds import MILLION
from bench_routes import run, write_rows

SCENARIOS = Path(__file__).parent / "statecharts"
CROWD = 100_000
NOISE = 1.05  # for two runs that should cost the same

SOLDIERS = """map.size = [{side}, {side}]
[functions]
"loudness(source, level)" = "level - distance(source)"
"calmed(amount)" = "if alarm < amount then return 0 end return alarm - amount"
[machine.soldier]
vars = {{ health = "id % 97", team = "id % 2", alarm = 0, target = "nil" }}
think = "{think}"
[machine.archer]
extends = "soldier"
[[spawn]]
machine = "{machine}"
count = {count}"""

CLAIMS = {
    "queueing at the nearest": "nearest(bed)",
    "the nearest that is free": "nearest(bed where free(it))",
    "the shortest line anywhere": "least(bed, claims(it))",
}


def compare(title: str, plain: Path, other: Path, aim: float, ticks: int, rounds: int = 3) -> None:
    report_in_turns(title, lambda scenario: bench(scenario, ticks).tick_ms, str(plain), str(other), aim, rounds)


def insist_on_same(key: str, first: Path, second: Path, ticks: int) -> None:
    one, other = (json.loads(run(NPCSIM, "run", scenario, "--ticks", ticks, "--json").stdout)[key]
                  for scenario in (first, second))
    if one != other:
        sys.exit(f"two scenarios that should behave alike differ in their {key}: {one} and {other}")


def resized(name: str, npcs: int, path: Path, claim: str = "") -> Path:
    text = re.sub("^params.n = .*", f"params.n = {npcs}", (SCENARIOS / name).read_text(), flags=re.MULTILINE)
    return write_rows(path, [re.sub("^claim = .*", f'claim = "{claim}"', text, flags=re.MULTILINE)])


def soldiers(path: Path, think: str, count: int = CROWD, side: int = 700, machine: str = "soldier") -> Path:
    return write_rows(path, [SOLDIERS.format(side=side, think=think, machine=machine, count=count)])


def regions(first: Path, second: Path) -> None:
    insist_on_same("metrics", SCENARIOS / "one_region.toml", SCENARIOS / "two_regions.toml", 200)
    print("a tick on one thread: the plain way, then the other")
    compare("two regions, a million NPCs", resized("one_region.toml", MILLION, first),
            resized("two_regions.toml", MILLION, second), 1.3, ticks=50, rounds=7)


def reuse(first: Path, second: Path) -> None:
    written_out = "alarm += 300 - distance(cell(9, 9)); if alarm < health then alarm = 0 else alarm -= health end"
    soldiers(first, written_out)
    soldiers(second, "alarm += loudness(cell(9, 9), 300); alarm = calmed(health)")
    insist_on_same("hash", first, second, 10)
    compare("functions", first, second, NOISE, ticks=300, rounds=9)
    compare("a subtype", first, soldiers(second, written_out, machine="archer"), NOISE, ticks=300, rounds=9)


def choosing(first: Path, second: Path) -> None:
    print("count with a condition, then least")
    for radius in (5, 20):
        counting = soldiers(first, f"alarm = count(soldier where it.health < health, {radius})", CROWD // 10, 221)
        compare(f"within {radius} cells", counting,
                soldiers(second, f"target = least(soldier, it.health, {radius})", CROWD // 10, 221), 2, ticks=25)
    print(f"least without a radius: {CROWD // 10:,} NPCs, then {CROWD:,}")
    for title, choice in [("the weakest", "least(soldier, it.health)"),
                          ("by health and distance", "least(soldier, it.health + distance(it))")]:
        think = f"target = {choice}"
        compare(title, soldiers(first, think, CROWD // 10, 221), soldiers(second, think), 15, ticks=10)


def claims(first: Path, second: Path) -> None:
    print(f"{CROWD // 10:,} NPCs that claim {CROWD // 100:,} beds, then ten times both")
    for title, claim in CLAIMS.items():
        compare(title, resized("beds.toml", CROWD // 10, first, claim), resized("beds.toml", CROWD, second, claim), 15,
                ticks=30)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        for topic in (regions, reuse, choosing, claims):
            topic(Path(name) / "first.toml", Path(name) / "second.toml")


if __name__ == "__main__":
    main()
