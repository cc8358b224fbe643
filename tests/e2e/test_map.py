"""`npcsim map`, and through it the reading of Tiled's formats."""
import base64
import gzip
import json
import random
import re
import struct
import zlib
from pathlib import Path

import pytest

from harness import npcsim, refusal, write

WALLS = [0, 1, 0, 0x80000002, 0, 0x10000000]  # the last is empty but for a flag
WALL_ROWS = [".#.", "#.."]
SOLID_TILE = '<tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>'


def tmx(body, width=3, height=2, extra="", tile_size=(16, 16), path="m.tmx"):
    return write(path, f'<?xml version="1.0"?>\n<map width="{width}" height="{height}" tilewidth="{tile_size[0]}" '
                       f'tileheight="{tile_size[1]}" {extra}>\n{body}\n</map>\n')


def tmj(layers, **keys):
    return write("m.tmj", json.dumps({"type": "map", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
                                      "layers": layers, **keys}, indent=1))


def layer(name, tiles, extra=""):
    return f'<layer name="{name}" {extra}><data encoding="csv">{",".join(map(str, tiles))}</data></layer>'


def rows(path, *options):
    return npcsim("map", path, *options).stdout.splitlines()


def places(path):
    return dict(line.split(": ") for line in rows(path, "--places"))


def zstd_stored(data):
    """A zstd frame of one uncompressed block."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + (len(data) << 3 | 1).to_bytes(3, "little") + data


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd_stored}


def packed(tiles, compression, cut=0):
    data = PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))
    return base64.b64encode(data[:len(data) - cut]).decode()


def packed_layer(text, compression):
    return f'<layer name="a"><data encoding="base64" compression="{compression}">\n  {text}\n</data></layer>'


def test_text_map_prints_as_it_reads():
    assert rows(write("a é.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\nT.G")) == WALL_ROWS
    assert "none.map" in refusal("map", "none.map")


@pytest.mark.parametrize("compression", PACKERS)
def test_base64_in_both_formats(compression):
    text = packed(WALLS, compression)
    assert rows(tmx(packed_layer(text, compression))) == WALL_ROWS
    json_layer = {"type": "tilelayer", "encoding": "base64", "compression": compression, "data": text}
    assert rows(tmj([json_layer])) == WALL_ROWS


@pytest.mark.parametrize("compression", PACKERS)
def test_data_of_the_wrong_length(compression):
    assert "m.tmx:3:1: the layer 'a' has 5 tiles where 6" in refusal(
        "map", tmx(packed_layer(packed(WALLS[1:], compression), compression)))
    assert "more than the 6 tiles" in refusal("map", tmx(packed_layer(packed(WALLS * 2, compression), compression)))
    assert re.search("cut short|5 tiles", refusal("map", tmx(packed_layer(packed(WALLS, compression, 2), compression))))


def test_unpacked_tiles():
    assert rows(tmx(layer("a", WALLS))) == WALL_ROWS
    assert rows(tmj([{"type": "group", "layers": [{"data": WALLS, "type": "tilelayer"}]}])) == WALL_ROWS
    as_reals = list(map(float, WALLS))
    assert rows(tmj([{"properties": [{"name": "a"}], "type": "tilelayer", "data": as_reals}])) == WALL_ROWS
    tiles = "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in WALLS)
    assert rows(tmx(f"<layer><data>{tiles}</data></layer>")) == WALL_ROWS


@pytest.mark.parametrize("name", ["Walls", "COLLISION", "collision layer", "CollisionLayer", "obstacles"])
def test_the_wall_layer_is_found_by_its_name(name):
    others = layer("ground", [1] * 6) + layer("wall decorations", [1] * 6)
    assert rows(tmx(f'{others}<group name="g">{layer(name, WALLS, "visible=" + repr("0"))}</group>')) == WALL_ROWS


def test_an_unclear_wall_layer_is_never_guessed():
    path = tmx(f'<group name="up">{layer("Walls", WALLS)}</group><group name="down">{layer("Walls", [1] * 6)}</group>'
               f'{layer("Roof", [0] * 6)}<objectgroup name="things"/>')
    assert "'up/Walls', 'down/Walls', 'Roof'" in refusal("map", path)
    assert "several" in refusal("map", path, "--layer", "Walls")
    assert "did you mean 'Roof'" in refusal("map", path, "--layer", "Rof")
    assert rows(path, "--layer", "things") == ["...", "..."]
    assert rows(path, "--layer", "up/Walls") == WALL_ROWS
    assert rows(path, "--layer", "roof") == ["...", "..."]


def test_solid_tiles_block_on_any_layer():
    write("sets/a.tsx", f"<tileset>{SOLID_TILE}</tileset>")
    tilesets = '<tileset firstgid="1"><image source="gone.png"/></tileset><tileset firstgid="10" source="sets/a.tsx"/>'
    ground = layer("ground", [2, 11, 10, 0x4000000B, 1, 12])
    assert rows(tmx(tilesets + ground)) == WALL_ROWS
    assert rows(tmx(tilesets + ground + layer("walls", [0] * 5 + [1]))) == [".#.", "#.#"]
    for tileset in [{"tiles": [{"id": 1, "properties": [{"name": "walkable", "type": "bool", "value": False}]}]},
                    {"tileproperties": {"1": {"collides": True}, "0": {"collides": False}}}]:
        write("a.tsj", json.dumps({"type": "tileset", **tileset}))
        assert rows(tmj([{"type": "tilelayer", "data": [1, 2, 1, 2, 1, 1]}],
                        tilesets=[{"firstgid": 1, "source": "a.tsj"}])) == WALL_ROWS


def test_objects_land_where_tiled_shows_them():
    write("parts/t.tsx", '<tileset objectalignment="top"/>')
    write("parts/post.tx", '<template><tileset firstgid="1" source="t.tsx"/>'
                           '<object name="post" gid="1" width="16" height="16"/></template>')
    write("parts/room.tj", json.dumps({"type": "template", "object": {"name": "room", "width": 32, "height": 32}}))
    path = tmx(f'''<tileset firstgid="1" tilewidth="16" tileheight="16"/>{layer("walls", [0] * 64)}
        <objectgroup>
          <object name="point" x="16" y="47.9"><point/></object>
          <object name="area" x="15" y="17" width="34" height="30"/>
          <object name="speck" x="17" y="1" width="2" height="2"/>
          <object name="tile" gid="2147483649" x="32" y="48" width="16" height="16"/>
          <object name="old tile" gid="1" x="35" y="45"/>
          <object name="turned" x="64" y="16" width="32" height="16" rotation="90"/>
          <object name="turned tile" gid="1" x="32" y="48" width="16" height="16" rotation="180"/>
          <object template="parts/post.tx" x="24" y="32"/>
          <object template="parts/room.tj" name="hall" x="0" y="0" width="48"/>
          <object name="edge" x="112" y="-16" width="64" height="32"/>
          <object name="outside" x="-1" y="0"/><object x="5" y="5"/>
          <object name="line" x="5" y="5"><polyline points="0,0 9,9"/></object>
        </objectgroup>
        <group offsetx="32"><objectgroup offsetx="16" offsety="-16"><object name="moved" x="1" y="17"/></objectgroup>
        </group>''', 8, 8)
    assert places(path) == {"point": "1,2", "area": "1,1 to 2,2", "speck": "1,0", "tile": "2,2", "old tile": "2,2",
                            "turned": "3,1 to 3,2", "turned tile": "1,3", "post": "1,2", "hall": "0,0 to 2,1",
                            "edge": "7,0", "line": "line 0,0 0,0", "moved": "3,0"}


def test_tile_objects_follow_their_tilesets_drawing_offset():
    path = tmx(f'''<tileset firstgid="1" tilewidth="16" tileheight="16"><tileoffset x="16" y="-16"/></tileset>
        {layer("walls", [0] * 64)}
        <objectgroup><object name="plain" gid="1" x="0" y="96" width="16" height="16"/>
          <object name="wide" gid="1" x="0" y="96" width="32" height="16"/></objectgroup>''', 8, 8)
    assert places(path) == {"plain": "1,4", "wide": "2,4 to 3,4"}


def test_objects_keep_to_an_offset_wall_layer():
    path = tmx(layer("walls", WALLS, 'offsetx="32"') + '<objectgroup><object name="a" x="50" y="1"/></objectgroup>')
    assert (rows(path), places(path)) == (WALL_ROWS, {"a": "1,0"})


def test_isometric_maps_read_as_their_grid():
    path = tmx(f'''<tileset firstgid="1"/>{layer("a", WALLS)}
        <objectgroup><object name="point" x="70" y="40"/><object name="area" x="32" y="0" width="64" height="32"/>
          <object name="tree" gid="1" x="64" y="64" width="64" height="128"/></objectgroup>
        <objectgroup offsetx="32" offsety="16"><object name="moved" x="16" y="16"/></objectgroup>''',
               extra='orientation="isometric"', tile_size=(64, 32))
    assert rows(path) == WALL_ROWS
    assert places(path) == {"point": "2,1", "area": "1,0 to 2,0", "tree": "1,1", "moved": "1,0"}


@pytest.mark.parametrize("seed", range(10))
def test_in_an_infinite_map_each_object_lies_on_its_own_tile(seed):
    chance = random.Random(seed)
    corners = chance.sample([(x, y) for x in range(-8, 12, 4) for y in range(-4, 6, 2)], 3)
    chunks, objects = [], []
    for number, (x, y) in enumerate(corners):
        wall = chance.randrange(8)
        chunks.append({"x": x, "y": y, "width": 4, "height": 2, "data": [int(at == wall) for at in range(8)]})
        objects.append({"name": str(number), "x": (x + wall % 4) * 16 + 3, "y": (y + wall // 4) * 16 + 3})
    path = tmj([{"type": "tilelayer", "chunks": chunks}, {"type": "objectgroup", "objects": objects}], infinite=True)
    walls = {f"{x},{y}" for y, row in enumerate(rows(path)) for x, cell in enumerate(row) if cell == "#"}
    left, top = (min(0, *axis) for axis in zip(*corners))
    assert walls == {f"{each['x'] // 16 - left},{each['y'] // 16 - top}" for each in objects}
    assert walls == set(places(path).values())


def test_faults_are_named_with_their_place():
    for orientation in ["hexagonal", "staggered"]:
        assert f"m.tmx:2:1: {orientation} maps" in refusal("map", tmx("", extra=f'orientation="{orientation}"'))
    assert "m.tmx:3:1: the tileset is needed: cannot read 'a.tsx'" in refusal(
        "map", tmx('<tileset firstgid="1" source="a.tsx"/>'))
    assert "not a Tiled map, but a 'tileset'" in refusal("map", write("a.tsx", "<tileset/>"))
    assert "not a Tiled map" in refusal("map", write("a.json", '{"name": 1}'))
    assert "no tile layer" in refusal("map", tmx(""))
    assert "other than a tile's id after 1 tiles" in refusal("map", tmx(layer("a", [0, -1, 0, 0, 0, 0])))
    assert "'x' must be a number" in refusal(
        "map", tmx(layer("a", WALLS) + '<objectgroup><object name="a" x="1,5"/></objectgroup>'))
    assert "'x' must be a number" in refusal("map", tmj([
        {"type": "tilelayer", "data": WALLS}, {"type": "objectgroup", "objects": [{"name": "a", "x": None}]}]))
    assert "a.tmj:2:7: invalid JSON" in refusal("map", write("a.tmj", '{\n"a": [}'))
    whole = Path(tmx(layer("a", WALLS))).read_text()
    assert "cut short" in refusal("map", write("cut.tmx", whole[:-20]))


def test_published_tile_counts(data):
    """SOURCES.txt gives each layer's count of non-empty tiles, from another decoder."""
    checked = 0
    for entry in (data / "tiled" / "SOURCES.txt").read_text().split("\n\n"):
        for name, count in re.findall(r'decoded: "(.*)" \d+ (\d+)', entry):
            assert "".join(rows(data / "tiled" / entry.split()[0], "--layer", name)).count("#") == int(count), entry
            checked += 1
    assert checked >= 16


def test_published_objects(data):
    """At 16 pixels a tile, 'TestObject' covers 239 to 303 by 30 to 94."""
    assert places(data / "tiled/tileson/map1.json") == {
        "TestObject": "15,2 to 18,5", "TestObject2": "20,2 to 23,5", "TestObjectEnum": "10,1 to 11,1"}


def test_published_moving_ai_maps(data):
    paths = sorted((data / "movingai").glob("*.map"))
    assert paths
    for path in paths:
        cells = path.read_text().split("map\n")[1].translate(str.maketrans("GS@OTW", "..####"))
        assert rows(path) == cells.split(), path
