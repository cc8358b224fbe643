"""A step through Python, or with --godot through Godot, against the engine's own tick. All worlds have one thread.

Steps are timed by CPU time; threads and frames by the clock.
"""
import argparse
import importlib
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bench_crowds import SCENARIOS, Bench, choose_town
from bench_routes import PROGRAMS, run

SOURCE = Path(__file__).resolve().parents[2]
CROWD = {"npcs": 10_000, "catchers": 500}
TICKS = 2000
ROUNDS = 9


def microseconds_each(times: int, action: Callable[[], object], clock: Callable[[], float] = time.thread_time) -> float:
    start = clock()
    for _ in range(times):
        action()
    return (clock() - start) / times * 1e6


def childrens_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def against_the_engine(city: Path, ways: dict[str, Callable[[], float]]) -> None:
    def whole_run(ticks: int) -> float:
        settings = [f"--set={name}={value}" for name, value in CROWD.items()]
        command = [PROGRAMS / "npcsim", "run", "tag", "--map", city, "--threads", 1, "--ticks", ticks, *settings]
        return microseconds_each(1, lambda: run(*command), childrens_time)

    start_up = min(whole_run(0) for _ in range(ROUNDS))

    def engine() -> float:
        return (whole_run(TICKS) - start_up) / TICKS

    ways = {"the engine's own tick": engine, **ways}
    rounds = [[way() for way in ways.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds)]
    print(f"tag with 10,000 NPCs, the best of {ROUNDS} rounds")
    for name, microseconds in zip(ways, best):
        print(f"  {name:<52}{microseconds:7.1f} us, {microseconds / best[0]:.2f} x")


def bench_python(city: Path) -> None:
    os.environ.setdefault("NPCSIM_LIBRARY", str(PROGRAMS.parent / "server/api/libnpcsim.so"))
    sys.path.insert(0, str(SOURCE / "bindings/python"))
    npcsim = importlib.import_module("npcsim")
    crowd, few = npcsim.Scenario("tag", map=city, params=CROWD), npcsim.Scenario("tag")

    def stepping(scenario: object, read: Callable[[Any], object], ticks: int = TICKS) -> float:
        world = npcsim.World(scenario)
        return microseconds_each(ticks, lambda: (world.step(), read(world)))

    against_the_engine(city, {
        "a step alone": lambda: stepping(crowd, lambda world: None),
        "with views of x and y, and a variable": lambda: stepping(
            crowd, lambda world: ((view := world.view()).x, view.y, world.column("speed"))),
        "with the positions as floats, and a variable": lambda: stepping(
            crowd, lambda world: (world.positions(), world.column("speed")))})

    alone = min(stepping(few, lambda world: None, 20_000) for _ in range(ROUNDS))
    reading = min(stepping(few, lambda world: world.positions(), 20_000) for _ in range(ROUNDS))
    print(f"tag with 20 NPCs: {1e6 / alone:,.0f} steps a second, {1e6 / reading:,.0f} reading the positions")

    def two_worlds(scenario: object, ticks: int, threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return microseconds_each(1, lambda: list(pool.map(
                lambda _: stepping(scenario, lambda world: None, ticks), range(2))), time.perf_counter)

    for name, scenario, ticks in [("10,000", crowd, TICKS), ("20", few, 20_000)]:
        one, two = (min(two_worlds(scenario, ticks, threads) for _ in range(ROUNDS)) for threads in (1, 2))
        print(f"two worlds of {name} NPCs: {one / two:.2f} x as fast in two threads as in one")


def bench_godot(city: Path, ship: Path, scratch: Path) -> None:
    project = Path(shutil.copytree(ship / "thief", scratch / "thief"))
    shutil.copytree(SOURCE / "tests/godot", project / "tests")
    scene = (project / "tests/runner.tscn").read_text().replace("runner.gd", "bench.gd").replace('"Node"', '"Node2D"')
    (project / "bench.tscn").write_text(scene)
    godot = [ship / "godot/godot", "--path", project, "--audio-driver", "Dummy"]
    run(*godot, "--headless", "--import")

    def ask(*arguments: object) -> Any:
        return json.loads(run(*godot, "res://bench.tscn", *arguments).stdout.splitlines()[-1])

    against_the_engine(city, {"with the positions and a variable":
                              lambda: float(ask("--headless", "--", "steps", city, TICKS)["step"])})
    walkers = SCENARIOS.resolve() / "walkers.toml"
    xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE) as display:
        assert display.stdout
        os.environ["DISPLAY"] = ":" + display.stdout.readline().decode().strip()
        try:
            for name, driver in [("headless", "headless"), ("in a window", "x11")]:
                frames = ask("--display-driver", driver, "--", "frames", walkers)
                print(f"20,000 NPCs in a MultiMesh, {frames['moving']:,.0f} moving, {name}: "
                      f"{frames['median'] / 1000:.2f} ms a frame, p99 {frames['p99'] / 1000:.2f} ms", flush=True)
        finally:
            display.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--godot", type=Path, metavar="FOLDER", help="where packaging/build-addon has worked")
    ship = parser.parse_args().godot
    with tempfile.TemporaryDirectory() as scratch:
        city = Bench(choose_town(), Path(scratch), PROGRAMS / "plain_tag").city_for(CROWD["npcs"])
        if ship:
            bench_godot(city, ship.resolve(), Path(scratch))
        else:
            bench_python(city)


if __name__ == "__main__":
    main()
