"""The viewer's frame time at each zoom, in a window under Xvfb with the software renderer, while a server runs."""
import json
import os
import random
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

PROGRAMS = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin"
SIDE = 4096
SECONDS = 2
# Pixels a cell. Between 2 and 3 the density picture gives way to single NPCs, of which there are then the most.
ZOOMS = [0.12, 0.5, 2, 3, 5, 14, 60, 400]
BODIES = """rules = 2
map.size = [260, 160]
spawn = [{ machine = "m", count = 20000 }]
[machine.m]
radius = 0.35
fov = 100
show = { bar = "x / 260", label = "id" }
think = "if not moving() then wander(15) end"
"""
WINDOWS = {"1440x900, all panels": ["--size=1440x900", "--select=0"],
           "1920x1080, no panels": ["--size=1920x1080", "--no-panels"]}


def write_town(path: Path) -> None:
    dice = random.Random(1)
    streets = ["".join(("." * dice.randint(1, 4) + "#" * dice.randint(5, 11)).ljust(16, ".") for _ in range(SIDE // 16))
               for _ in range(SIDE // 16)]
    path.write_text("\n".join(streets[y // 16] if 3 <= y % 16 < 11 else "." * SIDE for y in range(SIDE)))


@contextmanager
def running(*command: object) -> Iterator[str]:
    """Gives the last word of the program's first line."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().decode().split()[-1]
        finally:
            process.terminate()
            process.communicate()


def tag(npcs: int) -> list[str]:
    return ["tag", f"--set=npcs={npcs}", f"--set=catchers={npcs // 20}"]


def measure(display: str, title: str, zooms: list[float], *scenario: object) -> None:
    environment = {**os.environ, "DISPLAY": f":{display}", "SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software",
                   "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
    # One thread, so that the viewer and the display have a core of their own.
    with running(PROGRAMS / "npcsim", "serve", *scenario, "--threads=1", "--listen=127.0.0.1:0") as address:
        for window, options in WINDOWS.items():
            for zoom in zooms:
                times = json.loads(subprocess.check_output(
                    [str(PROGRAMS / "npcsim-viewer"), address, *options, f"--zoom={zoom}", "--scale=1",
                     "--overlays=routes,sight,events", f"--measure={SECONDS}"], env=environment))
                figures = "".join(f"{times[key]:>10.1f}" for key in ("mean_ms", "p99_ms", "max_ms"))
                print(f"{title:>13}  {window:<22}{zoom:>13}{figures}", flush=True)


def main() -> None:
    print(f"{'NPCs':>13}  {'window':<22}{'pixels a cell':>13}{'mean, ms':>10}{'p99, ms':>10}{'max, ms':>10}")
    xvfb = running("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-noreset", "-screen", 0, "1920x1080x24")
    with xvfb as display, tempfile.TemporaryDirectory() as folder:
        town = Path(folder) / "town.txt"
        write_town(town)
        measure(display, "1,000,000", ZOOMS, *tag(1_000_000), "--map", town)
        # The worst case for single NPCs: as many as are ever sent, packed on the playground so that they fill the view.
        measure(display, "20,000", [14, 40], *tag(20_000))
        bodies = Path(folder) / "bodies.toml"
        bodies.write_text(BODIES)
        measure(display, "20,000 bodies", [5, 14, 24, 60], bodies)


if __name__ == "__main__":
    main()
