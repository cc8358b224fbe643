"""What recording costs in time and bytes, how long a seek takes, and how sweeps scale over two cores."""
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "proto" / "python"))
from npcsim_client import Client, LocalServer  # noqa: E402

NPCSIM = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "npcsim"
HOUR_TICKS = 180_000


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run([str(NPCSIM), *command.split()], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def best_in_turn(first: str, second: str, rounds: int) -> tuple[float, float]:
    """Taking turns spreads a change in the machine's load over both."""
    pairs = [(seconds(first), seconds(second)) for _ in range(rounds)]
    return min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)


def megabytes(path: str) -> str:
    return f"{Path(path).stat().st_size / 1e6:.2f} MB"


def open_map(side: int) -> str:
    Path(f"open-{side}.txt").write_text(("." * side + "\n") * side)
    return f"open-{side}.txt"


def recording_overhead() -> None:
    run = f"run tag --map {open_map(2048)} --set npcs=100000 --set catchers=1000 --ticks 3000"
    plain, recorded = best_in_turn(run, run + " --record crowd.npcrec", rounds=9)
    print(f"100,000 NPCs, 3,000 ticks: {plain:.2f} s, and {recorded:.2f} s with --record "
          f"({recorded / plain - 1:+.1%}, {megabytes('crowd.npcrec')})")


def size_of_an_hour() -> None:
    seconds(f"run tag --ticks {HOUR_TICKS} --record hour.npcrec")
    print(f"An hour of tag: {megabytes('hour.npcrec')}")


def seek_time() -> None:
    seconds(f"run tag --map {open_map(200)} --set npcs=1000 --set catchers=50 --ticks {HOUR_TICKS} --record 1k.npcrec")
    # The tick before a checkpoint is the farthest from the last one.
    times = [seconds(f"replay 1k.npcrec --to {tick - 1}") for tick in range(10_000, HOUR_TICKS + 1, 10_000)]
    print(f"An hour of 1,000 NPCs: {megabytes('1k.npcrec')}; the slowest of {len(times)} seeks: {max(times):.3f} s")


def serving_from_a_tick() -> None:
    Path("slow.lua").write_text("function work() local s = 0; for i = 1, 2000 do s = s + i % 3 end; return s end")
    Path("slow.toml").write_text('script = "slow.lua"\nspawn = [{ machine = "m", count = 300 }]\n'
                                 '[machine.m]\nthink = "work(); if not moving() then wander(5) end"\n')
    seconds("run slow.toml --ticks 1600 --record slow.npcrec")
    start = time.perf_counter()
    with LocalServer("slow.npcrec", "--from", 1550, "--paused", "--log", "error", program=NPCSIM) as server:
        with Client(server.address) as client:
            client.summary()
            served = time.perf_counter() - start
    print(f"To tick 1,550 of a slow script: {served:.2f} s with serve --from, "
          f"{seconds('replay slow.npcrec --to 1550'):.2f} s with replay --to")


def reloads_on_a_large_map() -> None:
    noise = random.Random(1)
    Path("large.txt").write_text("".join("".join(noise.choices("#.", (1, 60), k=4096)) + "\n" for _ in range(4096)))
    text = 'map = "large.txt"\nspawn = [{ machine = "m", count = 100 }]\n[machine.m]\nspeed = %d\n'
    Path("large.toml").write_text(text % 10)
    with LocalServer("large.toml", "--watch", "--paused", "--record", "large.npcrec", "--log", "error",
                     program=NPCSIM) as server, Client(server.address) as client:
        def reload(speed: int) -> tuple[float, float, float]:
            """The server's CPU seconds, resident bytes and recorded bytes so far."""
            Path("large.toml").write_text(text % speed)
            while "reloaded" not in client.receive().notice.text:
                pass
            client.step()
            fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
            return ((int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK"),
                    int(fields[23]) * os.sysconf("SC_PAGE_SIZE"), Path("large.npcrec").stat().st_size)

        used = [reload(speed) for speed in range(11, 23)]
    cpu, memory, recorded = ((last - first) / 10 for first, last in zip(used[1], used[11]))
    print(f"A reload on a 4,096 by 4,096 map: {cpu:.2f} s of CPU, {memory / 1e6:.1f} MB more memory, "
          f"{recorded / 1e3:.1f} kB recorded")


def sweep_scaling() -> None:
    runs = 5000
    sweep = f"sweep tag --seeds 1..{runs} --ticks 1000 --out sweep.csv --log warning --threads"
    one, two = best_in_turn(sweep + " 1", sweep + " 2", rounds=3)
    print(f"A sweep of tag, 1,000 ticks a run: {runs / one:.0f} runs/s on one thread, {runs / two:.0f} on two "
          f"({one / two:.2f}x)")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        recording_overhead()
        size_of_an_hour()
        seek_time()
        serving_from_a_tick()
        reloads_on_a_large_map()
        sweep_scaling()


if __name__ == "__main__":
    main()
