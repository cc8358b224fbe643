"""Serves clients that come, go, stall and meddle for ten minutes on loopback, and fails unless memory stays flat.

The first half is for filling what is bounded: checkpoints, the chart and the allocator's pools.
"""
import collections
import os
import random
import socket
import statistics
import struct
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from npcsim_client import Client, Connection, LocalServer, Refused, wire, world

NPCSIM = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "npcsim"
NPCS = 1000
PATIENCE_SECONDS = 60
ALLOWED_GROWTH_MB = 1

Visit = Callable[[str, random.Random], None]


def any_view(luck: random.Random) -> wire.View:
    return wire.View(area=world.Area(x=luck.randrange(30), y=luck.randrange(20), width=40, height=30),
                     precision=luck.randrange(17), max_npcs=luck.choice([50, NPCS]), minimap_bins=32, routes=True,
                     taken=True, inspect=wire.Inspect(npc=luck.randrange(NPCS), sight_radius=8))


def watch(address: str, luck: random.Random) -> None:
    with Client(address, timeout=PATIENCE_SECONDS) as client:
        for _ in range(3):
            client.view(any_view(luck))
            for _ in range(luck.randrange(10)):
                client.next_picture()


def stall(address: str, luck: random.Random) -> None:
    """Asks for much and reads nothing, then either catches up or leaves it unread."""
    with Client(address, timeout=PATIENCE_SECONDS) as client:
        client.connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
        client.view(wire.View(rate=240, precision=16, routes=True))
        for _ in range(100):
            client.connection.send(wire.ClientMessage(request=wire.Request(get_chart=wire.GetChart())))
        time.sleep(luck.uniform(1, 10))
        if luck.random() < 0.5:
            picture = client.view()
            assert len(picture.npcs) == picture.population["tag"]


def break_off(address: str, luck: random.Random) -> None:
    """Sends a few bytes of garbage or nothing, and resets the connection."""
    with Connection(address, PATIENCE_SECONDS).socket as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.sendall(luck.randbytes(luck.randrange(8)))
        time.sleep(luck.choice([0.05] * 20 + [6]))


def meddle(address: str, luck: random.Random) -> None:
    with Client(address, timeout=PATIENCE_SECONDS) as client:
        client.add_breakpoint(wire.Breakpoint(condition=wire.Breakpoint.Condition(expression="x < 0", subjects="tag")))
        snapshot = client.view(any_view(luck)).snapshot
        with suppress(Refused):  # the oldest tick may have gone out of reach meanwhile
            client.seek(max(snapshot.first_tick, snapshot.tick - luck.randrange(50)))
        client.set_param("sight", luck.randrange(4, 9))
        client.set_wall(luck.randrange(20), 1, luck.random() < 0.5)
        time.sleep(2)


def keep_visiting(visit: Visit, address: str, seed: int, deadline: float) -> int:
    luck = random.Random(seed)
    visits = 0
    while time.monotonic() < deadline:
        visit(address, luck)
        visits += 1
    return visits


def resident_mb(process: Path) -> float:
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2 ** 20


def soak(server: LocalServer, seconds: float) -> list[float]:
    """Gives the server's median memory in each tenth of the time."""
    process = Path("/proc") / str(server.process.pid)
    visitors = [watch] * 3 + [stall] * 4 + [break_off] * 2 + [meddle]
    start = time.monotonic()
    memory = []
    with ThreadPoolExecutor(len(visitors)) as pool:
        running = [pool.submit(keep_visiting, visit, server.address, seed, start + seconds)
                   for seed, visit in enumerate(visitors)]
        for tenth in range(1, 11):
            samples = [resident_mb(process)]
            while time.monotonic() < start + seconds * tenth / 10:
                time.sleep(0.2)
                samples.append(resident_mb(process))
            memory.append(statistics.median(samples))
            print(f"{time.monotonic() - start:5.0f} s {memory[-1]:6.1f} MB "
                  f"{len(os.listdir(process / 'fd')):4} open files", flush=True)
    visits = collections.Counter[str]()
    for visit, result in zip(visitors, running):
        visits[visit.__name__] += result.result()
    print("visits:", ", ".join(f"{name} {count}" for name, count in visits.items()))
    return memory


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 600
    with LocalServer("tag", "--set", f"npcs={NPCS}", "--set", f"catchers={NPCS // 10}", "--rewind-mb", 4,
                     "--threads", 1, "--log", "error", program=NPCSIM) as server:
        memory = soak(server, seconds)
        print(server.stop(), end="")
    growth = memory[-1] - memory[4]
    print(f"growth over the second half: {growth:+.2f} MB")
    if server.process.returncode != 0 or growth > ALLOWED_GROWTH_MB:
        sys.exit("soak: failed")


if __name__ == "__main__":
    main()
