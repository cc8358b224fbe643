"""Each loader at a usual large size and at ten times that: time and memory should grow in step with the input."""
import base64
import contextlib
import json
import os
import random
import resource
import subprocess
import tempfile
import zlib
from pathlib import Path
from typing import Callable

NPCSIM = Path(os.environ["NPCSIM_BUILD_DIR"]).resolve() / "bin" / "npcsim"
WIDTH = 1024


def tiles(height: int) -> list[int]:
    return random.Random(1).choices([0, 1], weights=[4, 1], k=WIDTH * height)


def text_map(height: int) -> str:
    cells = "".join(".#"[tile] for tile in tiles(height))
    return "\n".join(cells[start:start + WIDTH] for start in range(0, len(cells), WIDTH))


def tmx(height: int, data: str, objects: str = "") -> str:
    return (f'<map width="{WIDTH}" height="{height}" tilewidth="8" tileheight="8"><layer>{data}</layer>'
            f"<objectgroup>{objects}</objectgroup></map>")


def tmx_csv(height: int) -> str:
    return tmx(height, f'<data encoding="csv">{",".join(map(str, tiles(height)))}</data>')


def tmx_zlib(height: int, objects: str = "") -> str:
    packed = base64.b64encode(zlib.compress(b"".join(tile.to_bytes(4, "little") for tile in tiles(height)), 1))
    return tmx(height, f'<data encoding="base64" compression="zlib">{packed.decode()}</data>', objects)


def tmx_objects(count: int) -> str:
    return tmx_zlib(1, "".join(f'<object name="p{n}" x="{n % WIDTH}" y="1"/>\n' for n in range(count)))


def tmj(height: int) -> str:
    return json.dumps({"type": "map", "width": WIDTH, "height": height, "tilewidth": 8, "tileheight": 8,
                       "layers": [{"type": "tilelayer", "data": tiles(height)}]})


def table(rows: int) -> str:
    states = rows // 10
    return "".join(f"STATE {n // 10},EVENT {n % 10},STATE {(n // 10 + n % 10) % states}\n" for n in range(rows))


def states(count: int) -> str:
    return "".join(f'[machine.m.s{n}]\nthink = "speed = {n}"\non.go = "s{(n + 1) % count}"\n' for n in range(count))


def inputs(count: int) -> str:
    rows = "".join(f'[[input]]\nat = "{n}s"\nto = "m"\nevent = "go"\n' for n in range(count))
    return "[machine.m]\non.go = {}\n" + rows


def statements(count: int) -> str:
    return '[machine.m]\nthink = """\n' + "if x > 1 then speed = speed + 1 end\n" * count + '"""'


def places(count: int) -> str:
    return ("[places]\n" + "".join(f"p{n} = [1, 1]\n" for n in range(count)) + "[machine.m]\n"
            + "".join(f'[[spawn]]\nmachine = "m"\nat = "p{n}"\n' for n in range(count)))


def params(count: int) -> str:
    return "[machine.m]\n[params]\np0 = 0\n" + "".join(f'p{n + 1} = "p{n} + 1"\n' for n in range(count))


def machines(count: int) -> str:
    return "".join(f'[machine.m{n}]\nthink = "speed = count(m{n}, 3)"\n[[spawn]]\nmachine = "m{n}"\n'
                   for n in range(count))


def includes(count: int) -> str:
    for n in range(count):
        Path(f"part{n}.toml").write_text(f"[machine.m{n}]")
    return f"include = {[f'part{n}.toml' for n in range(count)]}"


def script(count: int) -> str:
    functions = (f'function S{n}(self) self:SetScriptName("S{(n + 1) % count}") end\n' for n in range(count))
    Path("a.lua").write_text("".join(functions))
    return 'machine.m.script = "a.lua"'


def queries(count: int) -> str:
    Path("open.map").write_text("..\n..")
    return "version 1\n" + "0 open.map 2 2 0 0 1 1 1.41\n" * count


def recording(ticks: int) -> bytes:
    subprocess.run([NPCSIM, "run", "tag", "--ticks", str(ticks), "--record", "made"], capture_output=True, check=True)
    return Path("made").read_bytes()


# Each command ends with the file that it loads.
MAP = "map --places input"
SCENARIO = "check input.toml"
CASES: list[tuple[str, str, Callable[[int], str | bytes], int]] = [
    ("text map, rows of 1,024", MAP, text_map, 1000),
    ("Tiled CSV, rows of 1,024", MAP, tmx_csv, 500),
    ("Tiled zlib, rows of 1,024", MAP, tmx_zlib, 500),
    ("Tiled JSON, rows of 1,024", MAP, tmj, 500),
    ("Tiled objects", MAP, tmx_objects, 10_000),
    (".scen rows, with routes", "path open.map --scen input", queries, 10_000),
    ("table rows", "check input.csv", table, 5000),
    ("TOML states", SCENARIO, states, 2000),
    ("TOML machines", SCENARIO, machines, 1000),
    ("TOML params", SCENARIO, params, 2000),
    ("TOML places and spawns", SCENARIO, places, 2000),
    ("TOML inputs", SCENARIO, inputs, 3000),
    ("included files", SCENARIO, includes, 500),
    ("lines of code", SCENARIO, statements, 1000),
    ("Lua states", SCENARIO, script, 1000),
    ("recording, ticks", "replay --to 1 input", recording, 30_000),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def load(command: list[str], content: str | bytes) -> tuple[float, float]:
    """The best of three CPU times in milliseconds, and the peak memory in megabytes."""
    Path(command[-1]).write_bytes(content.encode() if isinstance(content, str) else content)
    times = []
    for _ in range(3):
        start = children_seconds()
        # A child of this process would inherit its peak memory; a child of GNU time does not.
        report = subprocess.run(["/usr/bin/time", "-f", "%M", str(NPCSIM), *command], stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, text=True, check=True).stderr
        times.append(children_seconds() - start)
    return min(times) * 1000, int(report.split()[-1]) / 1000


def main() -> None:
    print(f"{'input':<28}{'size':>8}{'ms':>8}{'MB':>6}{'ms at 10x':>11}{'MB at 10x':>11}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for title, command, make, size in CASES:
            usual_ms, usual_mb = load(command.split(), make(size))
            large_ms, large_mb = load(command.split(), make(size * 10))
            print(f"{title:<28}{size:>8}{usual_ms:>8.1f}{usual_mb:>6.0f}{large_ms:>11.1f}{large_mb:>11.0f}", flush=True)


if __name__ == "__main__":
    main()
