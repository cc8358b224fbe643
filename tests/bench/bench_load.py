"""Each loader at a usual large size and at ten times that: time and memory should grow in step with the input."""
import base64
import contextlib
import json
import os
import random
import resource
import struct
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


def tmx_shapes(count: int) -> str:
    forms = ["", "<ellipse/>", '<polygon points="0,0 40,8 16,32"/>', '<polyline points="0,0 40,8 16,32"/>']
    shapes = "".join(f'<object x="{n * 37 % 8000}" y="{n * 101 % 8000}" width="30" height="20" rotation="{n % 90}">'
                     f"{forms[n % 4]}</object>\n" for n in range(count))
    return (f'<map width="{WIDTH}" height="{WIDTH}" tilewidth="8" tileheight="8">'
            f'<objectgroup name="collisions">{shapes}</objectgroup></map>')


def tmx_large_tiles(height: int) -> str:
    return tmx_csv(height).replace("<layer>", '<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">'
                                   '<objectgroup><object width="8" height="8"/></objectgroup></tile></tileset><layer>')


def ldtk(height: int) -> str:
    entities = [{"__identifier": "Guard", "px": [n % WIDTH * 8, n % height * 8],
                 "fieldInstances": [{"__identifier": "hp", "__type": "Int", "__value": n}]} for n in range(height * 10)]
    layers = [{"__identifier": "Entities", "__type": "Entities", "__gridSize": 8, "entityInstances": entities},
              {"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8, "__cWid": WIDTH, "__cHei": height,
               "intGridCsv": tiles(height)}]
    return json.dumps({"levels": [{"pxWid": WIDTH * 8, "pxHei": height * 8, "layerInstances": layers}]})


def png(height: int) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    pixels = bytes(255 - 255 * tile for tile in tiles(height))
    lines = b"".join(b"\0" + pixels[start:start + WIDTH] for start in range(0, len(pixels), WIDTH))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, height, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(lines, 1)) + chunk(b"IEND", b""))


def legend(height: int) -> str:
    Path("rows.txt").write_text(text_map(height).replace("#", "~"))
    return 'map = { file = "rows.txt", legend = { "~" = "mud" } }\nterrain.mud.cost = 2\n[machine.m]'


def spawn_table(rows: int) -> str:
    Path("people.csv").write_text("x;y;hp\n" + "".join(f"{n % 32},5;{n % 31};{n % 100}\n" for n in range(rows)))
    return '[machine.m]\nvars = { hp = 0 }\n[[spawn]]\nmachine = "m"\ntable = "people.csv"'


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
    ("Tiled wall shapes", MAP, tmx_shapes, 10_000),
    ("large tiles, rows of 1,024", MAP, tmx_large_tiles, 500),
    ("LDtk, rows of 1,024", MAP, ldtk, 500),
    ("PNG, rows of 1,024", MAP, png, 1000),
    ("legend, rows of 1,024", "map --places input.toml", legend, 1000),
    ("spawn table rows", SCENARIO, spawn_table, 50_000),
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
