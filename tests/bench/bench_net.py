"""The protocol on loopback: bytes an NPC, bandwidth at each zoom, the cost of 50 clients, the rate of lockstep,
and how soon the server answers when it is asked too much."""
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
from npcsim_client import Client, LocalServer, commands, wire, world  # noqa: E402

NPCSIM = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "npcsim"
WINDOW = (1280, 720)  # pixels
CELLS_AN_NPC = 16
HEAD_START_TICKS = 160  # after which tag's catchers run
WALKERS = """rules = 2
map.size = [100, 100]
spawn = [{ machine = "m", count = 3000 }]
[machine.m]
radius = 0.35
turn_speed = 360
think = "if not moving() then wander(15) end"
"""
# Everyone counts their neighbours in every tick, which makes ticks slow.
THRONG = """map = { size = [400, 400] }
spawn = [{ machine = "m", count = 100000 }]
[machine.m]
think_every = "20ms"
vars = { near = 0 }
think = "near = count(m, 6); if not moving() then wander(10) end"
"""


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


def bytes_of_facing(folder: Path) -> None:
    scenario = folder / "walkers.toml"
    scenario.write_text(WALKERS)
    print(f"\n{'pixels a cell':<15}{'moving':>9}{'bytes a moving body':>21}{'more with facing':>18}")
    with LocalServer(scenario, "--paused", "--log", "error", program=NPCSIM) as server:
        for zoom in (4, 16, 64):
            with Client(server.address) as exact, Client(server.address) as plain, Client(server.address) as shaped:
                exact.step(50)
                exact.view(wire.View(rate=0, precision=16))
                for client in (plain, shaped):
                    client.view(wire.View(rate=0, precision=round(math.log2(zoom)), shapes=client is shaped))
                moving = plain_bytes = shaped_bytes = 0
                for ticks in itertools.islice(itertools.cycle((2, 3)), 20):
                    before = {npc.id: npc.position for npc in exact.picture.npcs.values()}
                    exact.step(ticks)
                    for client in (plain, shaped):
                        client.request(wire.Request(ping=wire.Ping(), with_snapshot=True))
                    moving += sum(before[npc.id] != npc.position for npc in exact.picture.npcs.values())
                    plain_bytes += plain.picture.snapshot.npcs.ByteSize()
                    shaped_bytes += shaped.picture.snapshot.npcs.ByteSize()
                print(f"{zoom:<15}{moving // 20:>9}{plain_bytes / moving:>21.2f}"
                      f"{(shaped_bytes - plain_bytes) / moving:>18.2f}")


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


def send(client: Client, request: wire.Request) -> None:
    client.connection.send(wire.ClientMessage(request=request))


def spawns_in_one_tick(count: int) -> None:
    with LocalServer("tag", "--paused", "--log", "error", program=NPCSIM) as server, Client(server.address) as client:
        places = [npc.position for npc in client.view(wire.View(rate=0)).npcs.values()]
        before = client.summary().busy_us
        for _ in range(count // 50):
            for x, y in itertools.islice(itertools.cycle(places), 50):
                spawn = commands.SpawnNpc(state="tag.escapee", place=commands.Point(x=x, y=y))
                send(client, wire.Request(command=commands.Command(spawn=spawn)))
            client.request(wire.Request(ping=wire.Ping()))
        queued = client.summary().busy_us
        client.request(wire.Request(step=wire.Step()))
        ticked = client.summary().busy_us
    print(f"{count:,} spawns in one tick: {(queued - before) / 1e6:.2f} s to queue, "
          f"{(ticked - queued) / 1e6:.2f} s for the tick")


def stepping_back(address: str, checkpoint: int, steps: int) -> None:
    with Client(address) as client:
        if checkpoint:
            client.step(checkpoint)
        start = time.monotonic()
        client.step(99)  # to the tick that is farthest from a checkpoint
        tick_seconds = (time.monotonic() - start) / 99
        times = []
        for _ in range(1 + steps):
            start = time.monotonic()
            client.seek(client.tick - 1)
            times.append(time.monotonic() - start)
    print(f"Stepping back with 100,000 NPCs, at {tick_seconds * 1000:.0f} ms a tick: {times[0]:.2f} s for the first, "
          f"at most {max(times[1:]):.2f} s for the next {steps}")


def answers_under_load(server: LocalServer) -> None:
    """Ends the server."""
    costly = wire.Request(evaluate=wire.Evaluate(expression="sum(any, count(any where it.x * x > it.y * y))"))
    with ExitStack() as stack:
        other = stack.enter_context(Client(server.address))
        other.resume()
        for asker in [stack.enter_context(Client(server.address, read_only=True)) for _ in range(8)]:
            for _ in range(50):
                send(asker, costly)
        pings = []
        for _ in range(10):
            start = time.monotonic()
            other.request(wire.Request(ping=wire.Ping()))
            pings.append(time.monotonic() - start)
        start = time.monotonic()
        server.stop()
    print(f"While 8 clients ask quadratic questions of 100,000 NPCs: a ping takes at most {max(pings):.2f} s, "
          f"and SIGTERM {time.monotonic() - start:.2f} s")


def responsiveness() -> None:
    print()
    spawns_in_one_tick(5_000)
    spawns_in_one_tick(50_000)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "throng.toml").write_text(THRONG)
        with LocalServer(Path(folder) / "throng.toml", "--paused", "--log", "error", program=NPCSIM) as server:
            stepping_back(server.address, 0, 15)
    with tempfile.TemporaryDirectory() as folder, crowd(100_000, Path(folder)) as server:
        stepping_back(server.address, 200, 60)
        answers_under_load(server)


def main() -> None:
    responsiveness()
    lockstep()
    with tempfile.TemporaryDirectory() as folder:
        for npcs in (100_000, 1_000_000):
            with crowd(npcs, Path(folder)) as server:
                with Client(server.address) as client:
                    client.step(HEAD_START_TICKS)
                if npcs == 100_000:
                    bytes_an_npc(server.address)
                    bytes_of_facing(Path(folder))
                    cost_of_clients(server.address)
                bandwidth(server.address, npcs)


if __name__ == "__main__":
    main()
