"""The protocol on loopback: bytes an NPC, bandwidth at each zoom, the cost of 50 clients, and the rate of lockstep."""
import itertools
import math
import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "proto" / "python"))
from npcsim_client import Client, LocalServer, wire, world  # noqa: E402

NPCSIM = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "npcsim"
WINDOW = (1280, 720)  # pixels
CELLS_AN_NPC = 16
HEAD_START_TICKS = 160  # after which tag's catchers run


def crowd(npcs: int, folder: Path) -> LocalServer:
    """Tag in a town of square blocks, with one catcher in twenty."""
    blocks = math.isqrt(npcs * CELLS_AN_NPC) // 16
    built = random.Random(1)
    rows = []
    for _ in range(blocks):
        row = "".join("....." + ("#" if built.random() < 0.5 else ".") * 11 for _ in range(blocks))
        rows += ["." * len(row)] * 5 + [row] * 11
    (folder / "town.txt").write_text("\n".join(rows))
    return LocalServer("tag", "--map", folder / "town.txt", "--set", f"npcs={npcs}", "--set", f"catchers={npcs // 20}",
                       "--paused", "--log", "error", program=NPCSIM)


def screenful(pixels_a_cell: float, x: int = 0, y: int = 0) -> wire.View:
    """What a window shows at that zoom, to about a pixel."""
    width, height = (round(side / pixels_a_cell) for side in WINDOW)
    return wire.View(area=world.Area(x=x, y=y, width=width, height=height),
                     precision=max(0, math.ceil(math.log2(pixels_a_cell))))


def bytes_an_npc(address: str) -> None:
    print(f"\n{'pixels a cell':<15}{'in view':>9}{'moving':>9}{'bytes a moving NPC':>20}{'with headers':>14}")
    for zoom in (4, 8, 16):
        with Client(address) as client:
            view = screenful(zoom, 200, 200)
            view.rate = 0
            picture = client.view(view)
            moving = npc_bytes = 0
            start = client.connection.bytes_received
            snapshots = 20
            for ticks in itertools.islice(itertools.cycle((2, 3)), snapshots):  # 20 a simulated second
                before = {npc.id: npc.position for npc in picture.npcs.values()}
                client.step(ticks)
                moving += sum(before.get(npc.id) != npc.position for npc in picture.npcs.values())
                npc_bytes += picture.snapshot.npcs.ByteSize()
            total = client.connection.bytes_received - start
            print(f"{zoom:<15}{len(picture.npcs):>9}{moving // snapshots:>9}{npc_bytes / moving:>20.2f}"
                  f"{total / moving:>14.2f}")


def bandwidth(address: str, npcs: int) -> None:
    print(f"\n{f'{npcs:,} NPCs: pixels a cell':<32}{'sent as':>9}{'snapshots/s':>13}{'kB/s':>9}")
    for zoom in (32, 8, 2, 1, 0.125):
        with Client(address) as client:
            kind = "density" if client.view(screenful(zoom)).snapshot.HasField("density") else "NPCs"
            client.resume()
            client.connection.receive()
            start, start_bytes, snapshots = time.monotonic(), client.connection.bytes_received, 0
            while (seconds := time.monotonic() - start) < 1.5:
                snapshots += client.connection.receive().HasField("snapshot")
            rate = (client.connection.bytes_received - start_bytes) / seconds
            print(f"{zoom:<32}{kind:>9}{snapshots / seconds:>13.1f}{rate / 1000:>9.0f}")


def tick_ms(driver: Client, watchers: list[Client]) -> float:
    """What the simulation's thread spends on a tick, with its work for clients, at the normal speed.

    Two seconds hold one checkpoint for rewinding, wherever they begin.
    """
    before = driver.summary()
    for _ in range(20):
        time.sleep(0.1)
        for watcher in watchers:
            with suppress(BlockingIOError):
                watcher.connection.socket.recv(1 << 20)
    after = driver.summary()
    return (after.busy_us - before.busy_us) / (after.ticks_run - before.ticks_run) / 1000


def cost_of_clients(address: str) -> None:
    corners = random.Random(2)
    rounds = []
    with Client(address) as driver:
        driver.resume()
        for _ in range(5):
            alone = tick_ms(driver, [])
            with ExitStack() as stack:
                watchers = [stack.enter_context(Client(address)) for _ in range(50)]
                for watcher in watchers:
                    watcher.view(screenful(8, corners.randrange(1000), corners.randrange(1000)))
                    watcher.connection.socket.setblocking(False)
                rounds.append((alone, tick_ms(driver, watchers)))
    alone, watched = sorted(rounds, key=lambda times: times[1] / times[0])[len(rounds) // 2]
    print(f"\nA tick of 100,000 NPCs: {alone:.2f} ms alone, {watched:.2f} ms with 50 clients "
          f"({watched / alone - 1:+.0%}; the median of {len(rounds)} rounds)")


def lockstep() -> None:
    print(f"\n{'lockstep, 20 NPCs, from Python':<36}{'steps/s':>9}")
    with LocalServer("tag", "--paused", "--log", "error", program=NPCSIM) as server, Client(server.address) as client:
        for name in ("a reply a step", "a reply and a decoded snapshot"):
            start, first = time.monotonic(), client.tick
            while (seconds := time.monotonic() - start) < 2:
                client.step()
            print(f"{name:<36}{(client.tick - first) / seconds:>9.0f}")
            client.view(wire.View(rate=0))


def main() -> None:
    lockstep()
    with tempfile.TemporaryDirectory() as folder:
        for npcs in (100_000, 1_000_000):
            with crowd(npcs, Path(folder)) as server:
                with Client(server.address) as client:
                    client.step(HEAD_START_TICKS)
                if npcs == 100_000:
                    bytes_an_npc(server.address)
                    cost_of_clients(server.address)
                bandwidth(server.address, npcs)


if __name__ == "__main__":
    main()
