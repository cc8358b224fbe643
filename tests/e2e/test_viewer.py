"""What the viewer draws of a real server, its options, and servers that are broken. None of this needs a display."""
import json
import math
import re
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from PIL import Image

from clients import connect, wire, world
from harness import AFFORDABLE_BUILT_INS, PATIENCE_SECONDS, SOURCE, VIEWER, npcsim, npcsim_json, read_csv, write
from windows import (BRIGHT, CHART, DARK, DRAWER, HEADLESS, HELD, HERO, LEGEND, SHUT, WALL, WORLD, count, find,
                     mask, needs_viewer, pixel_of, yard)

pytestmark = needs_viewer


def viewer(*arguments, status=0, **environment):
    result = subprocess.run([VIEWER, *map(str, arguments)], capture_output=True, text=True, timeout=PATIENCE_SECONDS,
                            env={**HEADLESS, **environment})
    assert result.returncode == status, result.stderr
    return result


def screenshot(server, *options, **environment):
    viewer(server.address, "--screenshot", "seen.png", "--wait", PATIENCE_SECONDS, *options, **environment)
    with Image.open("seen.png") as picture:
        return picture.convert("RGB")


def test_walls_npcs_legend_and_diagram_are_drawn(serve):
    picture = screenshot(serve(yard(), "--paused"))
    at = pixel_of(picture)
    assert math.dist(find(picture, DARK), at(7, 4)) < 3
    walls = mask(picture, WALL)
    assert [(x, y) for y in range(10) for x in range(16) if walls.getpixel(at(x, y))] == [(x, 2) for x in range(6, 10)]
    assert math.dist(find(picture, HELD), at(12, 6)) < 3
    assert not find(picture, BRIGHT) and find(picture, BRIGHT, LEGEND) and find(picture, HERO, DRAWER)


def test_without_any_font_it_draws_text_in_its_own(serve, tmp_path):
    write("fonts/inter/Inter-Regular.otf", "")
    picture = screenshot(serve(yard(), "--paused"), XDG_DATA_DIRS=f"{tmp_path}:{tmp_path}/none")
    assert find(picture, DARK) and find(picture, BRIGHT, LEGEND) and find(picture, HERO, DRAWER)
    scenario_name = picture.crop((0, 0, 100, 44)).convert("L")
    assert 30 < sum(scenario_name.histogram()[160:]) < 1500


@pytest.mark.parametrize("one, other", [("123456781", "123456782"), ('"123456781s"', '"123456782s"')])
def test_a_long_value_among_many_variables_is_shown_to_its_end(serve, one, other):
    def inspector(value):
        others = ", ".join(f"v{number} = 0" for number in range(19))
        write("many.toml", f'[machine.a]\nvars = {{ gold = {value}, {others} }}\n[[spawn]]\nmachine = "a"\n')
        return screenshot(serve("many.toml", "--paused"), "--select", 0).crop((1100, 60, 1440, 700)).tobytes()

    assert inspector(one) == inspector(one) != inspector(other)


def test_each_npc_is_drawn_where_the_trace_has_it(serve):
    npcsim("run", "tag", "--ticks", 300, "--trace", "trace.csv")
    server = serve("tag", "--paused")
    with connect(server) as client:
        client.step(300)
        colors = {state.name: tuple(state.color.to_bytes(3, "big")) for state in client.picture.scene.states}
    picture = screenshot(server, "--no-panels", "--overlays", "none", "--zoom", 25, "--center", "24,16")
    npcs = [row for row in read_csv("trace.csv") if row["tick"] == "300"]
    seen = [picture.getpixel((720 + (float(npc["x"]) - 24) * 25, 472 + (float(npc["y"]) - 16) * 25)) for npc in npcs]
    assert len(npcs) == 20 and seen == [colors["tag." + npc["state"]] for npc in npcs]


def test_a_large_crowd_is_a_density_picture_until_zoomed_in(serve):
    crowd = write("crowd.toml", f"""
        format = 1
        map.size = [400, 200]
        places.west = {{ from = [0, 0], to = [199, 199] }}
        machine.ant.color = "{SHUT}"
        spawn = [{{ machine = "ant", count = 30000, at = "west" }}]""")
    server = serve(crowd, "--paused")
    far = screenshot(server)
    west, east = (far.crop((left, 200, left + 200, 400)).resize((1, 1)).getpixel((0, 0)) for left in (400, 800))
    assert west[0] > 2 * east[0] and count(far, SHUT, WORLD) == 0
    assert count(screenshot(server, "--zoom", 20, "--center", "100,100"), SHUT, WORLD) > 10_000


def test_overlays_and_the_chart(serve):
    server = serve(yard(), "--paused")
    with connect(server) as client:
        client.take_over(0)
        client.step(19)
        client.steer(0, (2.5, 0.5))
        client.step(3)
    plain = screenshot(server, "--overlays", "none")
    lamp_x, lamp_y = find(plain, BRIGHT)
    hero_x, hero_y = find(plain, HERO)
    route = (hero_x - 5, hero_y - 150, hero_x + 5, hero_y - 50)
    assert screenshot(server, "--overlays", "routes").crop(route) != plain.crop(route)
    lit = screenshot(server, "--overlays", "sight", "--select", "lamp")
    before_wall, behind_wall = (lamp_x + 30, lamp_y + 40), (lamp_x + 10, lamp_y - 160)
    assert lit.getpixel(before_wall) != plain.getpixel(before_wall)
    assert lit.getpixel(behind_wall) == plain.getpixel(behind_wall)
    assert plain.getpixel((CHART[0] + 50, CHART[1] - 10)) != plain.getpixel((CHART[2] - 10, CHART[1] - 10))


def test_a_few_rings_and_labels_are_drawn_in_a_crowd_and_a_bar_has_its_states_colour(serve):
    def beside_the_keep(ants_show):
        scenario = write("keep.toml", f"""
            rules = 2
            map.size = [40, 20]
            places.west = {{ from = [0, 0], to = [9, 19] }}
            machine.keep.color = "{SHUT}"
            machine.keep.show = {{ bar = "1", ring = "4", label = "888" }}
            machine.ant.show = {{ {ants_show} }}
            spawn = [{{ machine = "keep", at = [30, 10] }}, {{ machine = "ant", count = 500, at = "west" }}]""")
        picture = screenshot(serve(scenario, "--paused"), "--no-panels", "--zoom", 20)
        ring, label = (picture.crop(box).getextrema()[0][1] for box in [(1006, 478, 1014, 486), (915, 492, 945, 515)])
        return {"ring": ring > 70, "label": label > 150, "bar": count(picture, "#ff5757", (910, 460, 950, 478)) > 20}

    assert beside_the_keep('bar = "1"') == {"ring": True, "label": True, "bar": True}
    assert beside_the_keep('ring = "1", label = "1"') == {"ring": False, "label": False, "bar": True}


def test_scale_draws_everything_with_more_pixels(serve):
    server = serve(yard(), "--paused")
    usual, dense = screenshot(server), screenshot(server, "--scale", 2)
    assert dense.size == (2880, 1800)
    assert 3.5 < count(dense, HERO, [2 * edge for edge in WORLD]) / count(usual, HERO, WORLD) < 4.6


@pytest.mark.parametrize("name", AFFORDABLE_BUILT_INS)
def test_every_built_in_can_be_inspected_in_a_small_window(serve, name):
    picture = screenshot(serve(name), "--select", 0, "--overlays", "routes,sight,events", "--size", "640x400")
    assert picture.size == (640, 400) and count(picture, "#ffffff") > 10  # the ring round the selected NPC


def test_a_viewer_changes_no_hash(serve):
    server = serve("monster", "--paused", "--json")
    with connect(server) as client:
        client.resume()
        screenshot(server, "--select", "player", "--overlays", "routes,sight,events")
    summary = json.loads(server.stop())
    assert summary["hash"] == npcsim_json("run", "monster", "--ticks", summary["ticks"])["hash"]


def test_frames_can_be_measured(serve):
    times = json.loads(viewer(serve("tag").address, "--measure", 0.2, SDL_VIDEODRIVER="dummy").stdout)
    assert times["frames"] > 0 and 0 < times["p50_ms"] <= times["max_ms"]


def test_a_token_is_needed_and_enough(serve):
    server = serve(yard(), "--paused", "--token-file", write("token", "open sesame, please\n"))
    assert "--token-file" in viewer(server.address, "--screenshot", "no.png", status=2).stderr
    assert find(screenshot(server, "--token-file", "token"), HERO)


@pytest.mark.parametrize("arguments, cause", [
    (["127.0.0.1:99999"], "port"),
    (["--size", "big"], "--size"),
    (["--zoom", "nan"], "--zoom"),
    (["--overlays", "rotes"], "rotes"),
    (["--token-file", "missing"], "missing"),
    (["--screenshoot"], "--screenshoot"),
    (["--screenshot", "no/such/folder.png"], "no/such/folder.png"),
    ([], "no display"),
])
def test_bad_input_gets_its_cause(serve, arguments, cause):
    address = [] if cause == "port" else [serve(yard(), "--paused").address]
    assert cause in viewer(*address, *arguments, status=2).stderr


def test_the_manuals_have_every_option():
    options = set(re.findall(r"--[a-z][a-z-]+", viewer("--help").stdout))
    for page in ("viewer/npcsim-viewer.1", "docs/viewer.md"):
        assert options <= set(re.findall(r"--[a-z][a-z-]+", (SOURCE / page).read_text().replace("\\-", "-"))), page


class MockServer:
    """Sends one client some bytes. If `polite`, it then says yes to each request; otherwise it hangs up."""

    def __init__(self, content, polite):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.talk, args=(content, polite), daemon=True).start()

    def talk(self, content, polite):
        with self.listener, self.listener.accept()[0] as peer, peer.makefile("rb") as stream:
            try:
                while header := stream.read(4):
                    message = wire.ClientMessage.FromString(stream.read(int.from_bytes(header, "big")))
                    peer.sendall(content if message.HasField("hello") else frame(reply={"id": message.request.id}))
                    if not polite:
                        return
            except ConnectionError:
                pass  # the viewer has gone


def frame(**kind):
    content = wire.ServerMessage(**kind).SerializeToString()
    return len(content).to_bytes(4, "big") + content


def greeting(states=(world.State(name="a"),), side=8, **more):
    walls = world.Bitmap(area=world.Area(width=side, height=side), bits=bytes(side))
    machines = [world.Machine(name="a")] if states else []
    return frame(welcome=wire.Welcome(version=1)) + frame(scene=world.Scene(
        tick_us=1, walls=walls, states=states, machines=machines, **more))


def snapshot(states=1, **more):
    return frame(snapshot=world.Snapshot(keyframe=True, population=[1] * states, **more))


BROKEN = {
    "http": b"HTTP/1.1 400 Bad Request\r\n\r\n",
    "garbage": bytes([0, 0, 0, 3, 255, 255, 255]),
    "cut short": greeting()[:-3],
    "huge frame": frame(welcome=wire.Welcome(version=1)) + b"\xff\xff\xff\xff",
    "unknown state": greeting() + snapshot(npcs=dict(added_ids=[1], added_x=[0], added_y=[0], added_states=[9])),
    "unknown region": greeting() + snapshot(shown=[{"other_states": [9]}]),
    "unasked reply": greeting() + frame(reply=wire.Reply(id=99)),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_server_gets_an_error_and_no_picture(name):
    server = MockServer(BROKEN[name], polite=False)
    assert "no picture from" in viewer(server.address, "--screenshot", "seen.png", "--wait", 0.3, status=2).stderr
    assert not Path("seen.png").exists()


def test_only_a_polygon_has_its_closing_edge():
    def is_pink(closed):
        """The middles of the first leg and of the closing edge."""
        points = [{"x": x, "y": y} for x, y in [(1, 2), (4, 6), (7, 2)]]
        line = world.Place(area={"width": 8, "height": 8}, points=points, closed=closed)
        picture = screenshot(MockServer(greeting(places=[line]) + snapshot(), polite=True), "--no-panels",
                             "--zoom", 50, "--center", "4,4")
        return [picture.crop((x - 2, y - 2, x + 2, y + 2)).getextrema()[0][1] > 70 for x, y in [(645, 472), (720, 372)]]

    assert is_pink(closed=True) == [True, True] and is_pink(closed=False) == [True, False]


def odd_values():
    text, nowhere = "%n%s## \x1b\0" * 5000, {"x": math.nan, "y": math.inf}
    values = [world.NamedValue(name=text, text=text, value={"number": number}) for number in (math.nan, -1e308)]
    inspection = world.Inspection(position=nowhere, route=[nowhere] * 3, variables=values, timers=[{}],
                                  taken=[{"cause": text, "transition": 0}], why_not=[{"transition": 0, "seen": values}])
    return (greeting([world.State(name=text)], name=text, params=values, transitions=[{"event": text, "guard": text}])
            + frame(status=wire.Status(speed=math.nan, reload_error=text, halt={"npc": 0, "text": text, "number": 1}))
            + snapshot(tick=7, first_tick=2**32 - 1, inspection=inspection, routes=[{"points": [math.nan, 1e38] * 9}]))


def odd_shapes(npcs=5000):
    """A pile of the largest bodies, with nonsense to show."""
    numbers = [math.nan, math.inf, -1e38, 1e38, 0.5]
    pile = dict(added_ids=[0] + [1] * (npcs - 1), added_x=[4] * npcs, added_y=[4] * npcs, added_states=[0] * npcs,
                shaped_skips=[0] * npcs, shaped_radii=[65535] * npcs, shaped_facings=bytes(npcs))
    links = [{"name": "%n" * 99, "position": {"x": x, "y": y}} for x in numbers for y in numbers]
    shown = [{"npc": 0, "bar": number, "ring": number, "label": "%s\0" * 99, "other_states": [0] * 99}
             for number in numbers]
    return greeting() + snapshot(npcs=pile, shown=shown, leapt=[9, 2], inspection={"links": links, "fov": 1e300})


def deep_machine(depth=3000):
    states = [dict(name="s", parent=number - 1 if number else None, initial=number + 1 if number < depth else None)
              for number in range(depth + 1)]
    ring = [{"from_state": number, "to_state": number * 7 % depth} for number in range(depth)]
    return greeting(states, transitions=ring) + snapshot(len(states), inspection={"state": depth})


ODD = {"values": odd_values(), "shapes": odd_shapes(), "deep": deep_machine(),
       "empty": greeting(states=(), side=0) + snapshot(0)}


@pytest.mark.parametrize("name", ODD)
def test_an_odd_world_is_still_drawn(name):
    picture = screenshot(MockServer(ODD[name], polite=True), "--select", 0, "--overlays", "routes,sight,events")
    assert count(picture, "#dfe5ee", (0, 810, 250, 845)) > 10  # the tick
