"""Bodies and facing, from a real server to the Python client and to the viewer's pixels."""
import math

import pytest
from PIL import Image

from clients import connect, wire, world
from harness import npcsim, write
from windows import HEADLESS, mask, needs_viewer

GIANT, SENTRY = "#20ff20", "#2080ff"

MARKET = """
rules = 2
map.size = [30, 20]

[machine.shopper]
radius = 0.3
turn_speed = 200
think = "if not moving() then wander(5); radius = random() < 0.2 and 0 or random(0.2, 0.5) end"

[machine.lighthouse]
facing = -30
think = "facing += 7"

[machine.barrel]
radius = 0.5

[machine.moth]
think = "wander(3)"

[[spawn]]
machine = "shopper"
count = 40

[[spawn]]
machine = "lighthouse"
count = 3

[[spawn]]
machine = "barrel"
count = 3

[[spawn]]
machine = "moth"
count = 10
"""

# The sentry looks down the map, at a wall.
STILL_LIFE = f"""
rules = 2
map.rows = {["." * 20] * 7 + ["....###" + "." * 13] + ["." * 20] * 4}
spawn = [{{ machine = "sentry", at = [5, 2] }}, {{ machine = "giant", at = [15, 5] }}]

[machine.sentry]
color = "{SENTRY}"
radius = 0.5
facing = 90
fov = 90

[machine.giant]
color = "{GIANT}"
radius = 2
"""


def test_the_picture_has_each_npcs_radius_and_facing_as_they_come_go_and_change(serve):
    with connect(serve(write("market.toml", MARKET), "--paused")) as client:
        picture = client.view(wire.View(rate=0, shapes=True, area=world.Area(x=4, y=2, width=20, height=15)))
        kinds = set()
        for ticks in range(1, 20):
            client.step(ticks)
            for npc in picture.npcs.values():
                truth = client.inspect(npc.id)
                assert npc.radius == pytest.approx(truth.radius, abs=1 / 512)
                assert (npc.facing is not None) == truth.HasField("facing")
                assert abs(math.remainder((npc.facing or 0) - truth.facing, 360)) <= 0.75
                kinds.add((npc.radius > 0, npc.facing is not None))
        assert len(kinds) == 4


@pytest.mark.parametrize("scenario, shapes", [(MARKET, False), (None, True)], ids=["unasked", "none"])
def test_shapes_take_no_bytes_unless_there_are_some_and_they_are_asked_for(serve, scenario, shapes):
    with connect(serve(write("market.toml", scenario) if scenario else "tag", "--paused")) as client:
        picture = client.view(wire.View(rate=0, shapes=shapes, max_shown=100, leaps=True))
        for ticks in (1, 200):
            assert max(field.number for field, _ in picture.snapshot.npcs.ListFields()) <= 8
            assert not picture.snapshot.shown and not picture.snapshot.leapt
            client.step(ticks * 10)


def test_the_sight_overlay_is_what_the_npc_sees(serve):
    with connect(serve(write("still.toml", STILL_LIFE), "--paused")) as client:
        sight = client.inspect(0, sight_radius=30).sight
        cells = [(x, y) for y in range(12) for x in range(20)]
        shown = [(x, y) for x, y in cells if sight.bits[y * 3 + x // 8] >> x % 8 & 1]
        assert shown == [(x, y) for x, y in cells if client.evaluate(f"sees(cell({x}, {y}))", 0)]
        assert (5, 6) in shown and (5, 1) not in shown


@needs_viewer
def test_the_viewer_draws_bodies_to_scale_a_heading_and_the_cone():
    zoom = 40
    options = ["--screenshot=seen.png", "--no-panels", f"--zoom={zoom}", "--center=10,6", "--select=sentry"]
    npcsim("view", write("still.toml", STILL_LIFE), "--paused", *(f"--viewer={option}" for option in options),
           env=HEADLESS)
    with Image.open("seen.png") as picture:
        picture = picture.convert("RGB")
    left, top, right, bottom = mask(picture, GIANT).getbbox()
    assert (right - left, bottom - top) == pytest.approx((4 * zoom, 4 * zoom), abs=2)

    def brightness(x, y):
        return sum(picture.getpixel(((left + right) / 2 + (x - 15.5) * zoom, (top + bottom) / 2 + (y - 5.5) * zoom)))

    assert brightness(5.5, 2.83) > brightness(5.5, 2.17) + 200
    floor = brightness(10.5, 0.5)
    places = [(5.5, 5.5), (10.5, 9.5), (9.5, 4.5), (5.5, 0.5), (5.5, 9.5)]
    assert [brightness(*place) > floor + 30 for place in places] == [True, True, False, False, False]
