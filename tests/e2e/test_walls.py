"""Which cells of a map block: as games draw them, by each version of the rules, and in published games."""
import json
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

from harness import SOURCE, npcsim, npcsim_json, refusal, write

CASES = SOURCE / "tests" / "load" / "maps"
USUAL = "..#../..#../....."


def rows(path, *options):
    return "/".join(npcsim("map", path, *options).stdout.split())


def scenario(path, settings="", rules=2):
    return write("s.toml", f"rules = {rules}\n[machine.m]\nthink = 'wander(3)'\n[[spawn]]\nmachine = 'm'\ncount = 5\n"
                           f"[map]\nfile = '{path}'\n{settings}")


def png(pixels):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    lines = b"".join(b"\0" + b"".join(bytes.fromhex(pixel) for pixel in row) for row in pixels)
    Path("m.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(pixels[0]), len(pixels),
                                                                                8, 6, 0, 0, 0))
                              + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b""))
    return "m.png"


def read_png(path):
    """Rows of RGB triples."""
    data = Path(path).read_bytes()
    width, height, _, colour_type = struct.unpack(">IIBB", data[16:26])
    step = {2: 3, 6: 4}[colour_type]
    packed, at = b"", 8
    while at < len(data):
        size, = struct.unpack(">I", data[at:at + 4])
        packed += data[at + 8:at + 8 + size] if data[at + 4:at + 8] == b"IDAT" else b""
        at += size + 12
    raw, above, image = zlib.decompress(packed), bytes(width * step), []
    for start in range(0, len(raw), width * step + 1):
        method, line = raw[start], bytearray(raw[start + 1:start + 1 + width * step])
        for x in range(len(line) if method else 0):
            a, b, c = (line[x - step], above[x], above[x - step]) if x >= step else (0, above[x], 0)
            guess = (a, b, (a + b) // 2)[method - 1] if method < 4 else min(a, b, c, key=lambda n: abs(a + b - c - n))
            line[x] = (line[x] + guess) % 256
        image.append([tuple(line[x:x + 3]) for x in range(0, len(line), step)])
        above = line
    assert len(image) == height
    return image


@pytest.mark.parametrize("name, options, expected", [
    *[(name, [], USUAL) for name in [
        "object-walls-floor-inverted.tmx", "object-walls-ignored.tmx", "object-walls-refused.tmx", "yard.ldtk",
        "tile-collision-shapes.tmx", "walkable-tile-in-wall-layer.tmx", "picture.png"]],
    ("several-wall-layers.tmx", ["--walls", "rocks", "--walls", "pond"], USUAL),
    ("solid-tile-in-overhead-layer.tmx", ["--walls", "level"], USUAL),
    ("single-floor-layer.tmx", ["--walls", "none"], "...../...../....."),
    ("class-property.tmx", [], "..#../...../..#.."),
    ("grown.tmx", [], "..#../...../..#.."),
    ("big-tile.tmx", [], "...../.###./.###."),
    ("tile-object.tmx", [], "...../.###./.###."),
    ("tile-offset.tmx", [], "...../..#../....."),
])
def test_each_way_of_drawing_walls(name, options, expected):
    assert rows(CASES / name, *options) == expected


@pytest.mark.parametrize("name, value, is_doubted", [("impassability", "100", True), ("collision_type", "full", True),
                                                     ("impassability", "0", False), ("depth", "100", False)])
def test_a_layer_whose_property_may_mean_walls_is_warned_of(name, value, is_doubted):
    path = write("m.tmx", f'''<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" name="set" tilewidth="8" tileheight="8"/>
      <layer name="walls" width="3" height="1"><data encoding="csv">1,0,0</data></layer>
      <layer name="pond" width="3" height="1"><properties><property name="{name}" value="{value}"/></properties>
        <data encoding="csv">0,1,0</data></layer></map>''')
    result = npcsim("map", path)
    assert (result.stdout, 'walls = ["walls", "pond"]' in result.stderr) == ("#..\n", is_doubted)


def test_letters_need_a_legend():
    assert 'legend = { "W" = "wall" }' in refusal("map", CASES / "letters.txt")
    legend = 'legend = { W = "wall", " " = "ground", "@" = { object = "hero" }, g = { object = "goblin" } }'
    assert rows(scenario(CASES / "letters.txt", legend)) == USUAL
    assert npcsim("map", "s.toml", "--places").stdout == "hero: 1,1\ngoblin: 4,1\n"


def test_what_cannot_be_told_is_refused_with_the_line_to_write():
    assert "named like a floor" in refusal("map", CASES / "single-floor-layer.tmx")
    assert 'walls = ["rocks", "pond"]' in refusal("map", CASES / "several-wall-layers.tmx")
    full = write("full.tmx", (CASES / "single-floor-layer.tmx").read_text().replace("floor", "Tile Layer 1"))
    assert "would fill the map with walls" in refusal("map", full)


def test_places_and_objects():
    def listed(name):
        return npcsim("map", CASES / name, "--places").stdout
    assert listed("nosize.tmx") == "crate: 1,2\n"
    assert listed("template-name.tmx").startswith("well: 1,0 to 2,1\n")
    assert listed("patrol-polyline.tmx") == "beat: line 0,0 4,0 4,2\n"
    rats = npcsim_json("map", CASES / "same-name-spawns.tmx")["objects"]
    assert [(rat["name"], rat["at"], rat["properties"]["health"]) for rat in rats] == [
        ("rat", [0.5, 0.5], 3), ("rat", [2.5, 0.5], 5), ("rat", [4.5, 0.5], 9)]


@pytest.mark.parametrize("name, before", [
    ("object-walls-ignored.tmx", "..#../...../....."), ("tile-collision-shapes.tmx", "#####/#####/#####"),
    ("walkable-tile-in-wall-layer.tmx", "..#../..#../##..."), ("big-tile.tmx", "...../...../.#..."),
    ("grown.tmx", "#####/#####/#####"), ("single-floor-layer.tmx", "#####/#####/#####"),
    ("nosize.tmx", "...../...../....."),
])
def test_rules_1_keep_their_walls_and_warn(name, before):
    assert rows(scenario(CASES / name, rules=1)) == before
    assert "rules = 2" in npcsim("map", "s.toml").stderr


def test_rules_1_read_what_they_refused_and_are_silent_where_both_agree():
    for name in ["object-walls-refused.tmx", "patrol-polyline.tmx"]:
        assert rows(scenario(CASES / name, rules=1)) == rows(CASES / name)
        npcsim("check", "s.toml", "--strict")


@pytest.mark.parametrize("command", ["run --ticks 1", "bench --ticks 1", "graph", "check", "sweep --ticks 1"])
def test_commands_pass_on_a_maps_warning(command):
    result = npcsim(*command.split(), scenario(CASES / "big-tile.tmx", rules=1))
    assert "write rules = 2" in result.stdout + result.stderr


@pytest.mark.parametrize("name, options", [
    ("big-tile.tmx", ["--rules", 2]), ("object-walls-refused.tmx", ["--walls", "props", "--walls", "collision"])])
def test_a_recording_keeps_how_its_map_was_read(name, options):
    run = ["run", scenario(CASES / name, rules=1), "--ticks", 100]
    recorded = npcsim_json(*run, *options, "--record", "r")["hash"]
    assert npcsim_json("replay", "r")["hash"] == recorded != npcsim_json(*run)["hash"]


def test_shards_of_maps_read_differently_do_not_merge():
    sweep = ["sweep", scenario(CASES / "object-walls-refused.tmx"), "--seeds", "1..2", "--ticks", 1]
    npcsim(*sweep, "--shard", "0/2", "--out", "a.csv")
    for options in [["--rules", 1], ["--walls", "props"]]:
        npcsim(*sweep, *options, "--shard", "1/2", "--out", "b.csv")
        assert "another sweep" in refusal("merge", "a.csv", "b.csv")


def test_a_pictures_colours():
    path = png([["000000ff", "ffffffff", "0000ffff"], ["00000000", "ff0000ff", "202020ff"]])
    assert rows(path) == "#.#/.##"
    assert "#0000ff at 2,0 is taken for wall" in npcsim("map", path).stderr
    legend = 'legend = { "#0000FF" = "water", "#ff0000" = { object = "imp" }%s }\n[terrain]\nwater = { walk = false }'
    assert "#202020 at 2,1 is not in the legend" in refusal("map", scenario(path, legend % ""))
    read = npcsim_json("map", scenario(path, legend % ', "#202020" = "ground"'))
    assert (read["terrain"]["rows"], read["objects"][0]["at"]) == ([[1, 0, 2], [0, 0, 0]], [1.5, 1.5])
    Path(path).write_bytes(Path(path).read_bytes()[:50])
    assert "m.png: this PNG is damaged or cut short" in refusal("map", path)


def test_the_picture_shows_each_cell_and_never_replaces_its_map():
    write("s.toml", "map = { rows = '.#~', legend = { '~' = 'water' } }\nterrain.water.walk = false\n[machine.m]")
    assert npcsim("map", "s.toml", "--picture", "p.png").stdout == ""
    image = read_png("p.png")
    ground, wall, water = (image[32 + 24][32 + 24 + 48 * x] for x in range(3))
    assert min(ground) > 200 and max(wall) < 100 and water[2] > water[0] + 50
    assert {ground, wall, water} <= {pixel for line in image for pixel in line[32 + 3 * 48 + 1:]}
    before = Path(png([["000000ff"]])).read_bytes()
    refusal("map", "m.png", "--picture", "m.png")
    assert Path("m.png").read_bytes() == before


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")
@pytest.mark.parametrize("flips", range(8))
@pytest.mark.parametrize("shaped", [False, True])
def test_solid_tiles_block_where_tiled_draws_them(flips, shaped):
    """The picture is red where its collision shape lies."""
    png([["ff0000ff" if not shaped or (x < 8 and y < 4) else "00000000" for x in range(12)] for y in range(8)])
    solid = ('<objectgroup><object width="8" height="4"/></objectgroup>' if shaped else
             '<properties><property name="solid" type="bool" value="true"/></properties>')
    tiles = ",".join(str(flips << 29 | 1) if at == 16 * 4 + 1 else "0" for at in range(16 * 16))
    flipped = (flips >> 1) << 30 | 1
    write("m.tmx", f'''<map version="1.8" orientation="orthogonal" width="16" height="16" tilewidth="4" tileheight="4">
      <tileset firstgid="1" name="t" tilewidth="12" tileheight="8" columns="0"><tileoffset x="4" y="-4"/>
        <tile id="0"><image source="m.png" width="12" height="8"/>{solid}</tile></tileset>
      <layer name="things" width="16" height="16"><data encoding="csv">{tiles}</data></layer>
      <objectgroup><object gid="{flipped}" x="28" y="32" width="24" height="16"/>
        <object gid="{flipped}" x="8" y="40" width="12" height="8" rotation="90"/></objectgroup></map>''')
    subprocess.run(["tmxrasterizer", "-platform", "offscreen", "--no-smoothing", "m.tmx", "drawn.png"], check=True)
    drawn = read_png("drawn.png")
    assert rows("m.tmx") == "/".join("".join(".#"[pixel[0] > 128] for pixel in line[2::4]) for line in drawn[2::4])


def test_published_games_with_no_settings(data):
    keys = sorted((data / "games").rglob("*.walls"))
    assert len(keys) >= 4
    for key in keys:
        expected, found = "/".join(key.read_text().split()), rows(key.with_suffix(""))
        assert len(found) == len(expected)
        assert found == "".join(ours if theirs == "?" else theirs for ours, theirs in zip(found, expected)), key


def test_published_ldtk_levels(data):
    path = data / "games/ldtk/Typical_TopDown_example.ldtk"
    assert 'level = "World_Level_0"' in refusal("map", path)
    assert [rows(path, "--level", f"World_Level_{n}").count("#") for n in range(3)] == [200, 90, 73]
    objects = npcsim_json("map", scenario(path, 'level = "World_Level_0"'))["objects"]
    player, button = (next(each for each in objects if each["class"] == kind) for kind in ["Player", "Button"])
    assert (player["at"], player["properties"]) == ([10.5, 10.5], {"life": 100, "ammo": 10})
    assert button["properties"]["targets"] == {"from": [18, 7], "to": [19, 7]}


def test_published_markers_lines_and_letters(data):
    games = data / "games"
    level = npcsim("map", games / "kidscancode/level1.tmx", "--json")
    assert 'walls = ["wall"]' in level.stderr
    assert [each["name"] for each in json.loads(level.stdout)["objects"]].count("zombie") == 30
    assert rows(games / "kidscancode/level1.tmx", "--walls", "wall") == rows(games / "kidscancode/level1.tmx")
    text = (games / "kidscancode/map2.txt").read_text()
    marks = "".join(f', {letter} = {{ object = "{letter}" }}' for letter in set(text) - set("1.\n"))
    read = rows(scenario(games / "kidscancode/map2.txt", f'legend = {{ 1 = "wall"{marks} }}'))
    assert [cell == "#" for cell in read] == [cell == "1" for cell in "/".join(text.split())]
    assert "named like a floor" in refusal("map", games / "tiled/desert.tmx")
    places = npcsim("map", games / "tiled/orthogonal-outside.tmx", "--walls", "none", "--places").stdout
    assert "guard: line 1,30 6,28 11,28 12,23 18,22\n" in places and "maggots: 27,5 to 36,10\n" in places
