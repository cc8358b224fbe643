"""Makes the manual's pictures of the viewer again: /usr/bin/python3 tests/e2e/take_pictures.py """
import subprocess
import tempfile
import time
from contextlib import closing

from PIL import Image, ImageChops

from clients import connect, wire
from harness import SOURCE, VIEWER, Server, npcsim, write
from windows import Display, Window, mask

IMAGES = SOURCE / "docs" / "images"
LEAD_TICKS = 60

GATE = """
rules = 2
map.rows = {rows}
spawn = [{{ machine = "guard", at = [23, 3] }}, {{ machine = "pilgrim", count = 60, at = "road" }},
         {{ machine = "cart", count = 3, at = "road" }}]
places.road = {{ from = [1, 2], to = [11, 13] }}

[machine.pilgrim]
color = "#6cb6ff"
radius = 0.35
speed = 3
turn_speed = 360
enter = "go_to(cell(28, 8))"

[machine.cart]
color = "#d9a066"
radius = 0.8
speed = 2
turn_speed = 90
enter = "go_to(cell(28, 8))"

[machine.guard]
color = "#ff7b72"
radius = 0.45
facing = 130
fov = 80
vars = {{ suspicion = 0, post = "cell(26, 13)", suspect = "nil" }}
think = "suspect = nearest_visible(cart, 12); if suspect then suspicion += 0.03 end"
show = {{ bar = "suspicion", ring = "2.5", label = "count(pilgrim, 8)" }}
"""


def next_halt_in_the_middle(client):
    while True:
        start = client.tick
        client.step(10_000)
        halt = client.wait_for_halt()
        if halt.tick > start + LEAD_TICKS and 22 < halt.position.x < 50 and 14 < halt.position.y < 34:
            return halt


def monster_at_a_breakpoint():
    with closing(Server("monster", "--paused")) as server, closing(Display()) as display:
        server.wait_until_listening()
        with connect(server) as client:
            client.step(1000)
            client.add_breakpoint(wire.Breakpoint(enters_state="monster.berserk"))
            halt = next_halt_in_the_middle(client)
            client.seek(halt.tick - LEAD_TICKS)  # again, with the viewer looking on
            options = ["--select", halt.npc, "--zoom", 19, "--overlays", "routes,sight,events"]
            with closing(Window(display, server.address, *options)) as window:
                window.wait_until_open()
                window.await_title(f"NPC {halt.npc}")
                window.press("space")
                window.await_title(f"paused at tick {halt.tick}")
                time.sleep(2)  # for the camera to arrive
                window.picture().save(IMAGES / "viewer.png", optimize=True)


def crowd_at_a_gate(folder):
    rows = ["." * 16 + ("." if 6 <= y < 10 else "#") + "." * 15 for y in range(16)]
    path = IMAGES / "viewer-bodies.png"
    with closing(Server(write(f"{folder}/gate.toml", GATE.format(rows=rows)), "--paused")) as server:
        server.wait_until_listening()
        with connect(server) as client:
            client.step(240)
        subprocess.run([VIEWER, server.address, "--no-panels", "--size", "1100x600", "--select", "guard",
                        "--screenshot", path], check=True)
    Image.open(path).save(path, optimize=True)


def film_of_a_chase():
    """Frames of `stealth`, 100 ms apart: a guard patrols, notices a thief, loses it, and runs it down."""
    guard, first_tick, frames = 2, 100, 96
    options = ["--select", guard, "--size", "1300x1040", "--scale", 0.75, "--zoom", 18]
    left, top = (1440 - 975) // 2, (900 - 780) // 2  # it opens in the middle of the display
    without_bars = (left, top + 34, left + 975, top + 710)  # the top one has a port that differs from run to run
    with closing(Server("stealth", "--paused")) as server, closing(Display()) as display:
        server.wait_until_listening()
        with connect(server) as client:
            client.step(first_tick)
            with closing(Window(display, server.address, *options)) as window:
                window.wait_until_open()
                window.await_title(f"NPC {guard}")
                slow_drag(window, (left + 650, top + 510), (left + 650, top + 450))  # room for the whole diagram
                slow_drag(window, (left + 500, top + 200), (left + 410, top + 120))  # to where the chase will be
                for _ in range(frames):
                    client.step(2)
                    window.await_title(f"paused at tick {client.tick} ")
                    time.sleep(0.4)  # for the NPCs to glide there
                    yield window.picture().crop(without_bars)


def slow_drag(window, start, end):
    """With frames between its steps. The pointer ends outside the window."""
    pause = ("sleep", 0.3)
    window.xdotool("mousemove", *start, *pause, "mousedown", 1, *pause, "mousemove", *end, *pause, "mouseup", 1, *pause,
                   "mousemove", 0, 0)


def palette_of(film, size):
    """Half are the commonest colours, so that flat areas are true. The rest cover small, bright things."""
    samples = film[::10]
    sheet = Image.new("RGB", (film[0].width, film[0].height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, number * frame.height))
    commonest = sorted(sheet.getcolors(sheet.width * sheet.height), reverse=True)[:size // 2]
    rest = size - len(commonest)
    spread = sheet.quantize(rest, Image.Quantize.MAXCOVERAGE).getpalette()[:3 * rest]
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for _, color in commonest for level in color] + spread)
    return palette


def save_gif(film, path, frame_ms):
    """What has not changed since the frame before is transparent, and so takes next to no room."""
    clear = 255
    palette = palette_of(film, clear)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in film]
    changes = [frame.copy() for frame in frames[1:]]
    for before, change in zip(frames, changes):
        difference = ImageChops.difference(before.convert("RGB"), change.convert("RGB"))
        change.paste(clear, mask=mask(difference, "#000000"))
    frames[0].save(path, save_all=True, append_images=changes, duration=frame_ms, loop=0, transparency=clear,
                   disposal=1, optimize=False)


def wide_caves(folder):
    """The monsters' caves without their outer wall, mirrored out to 4,096 cells a side."""
    rows = [row[3:-3] for row in npcsim("map", SOURCE / "scenarios/monster/caves.txt").stdout.split()[3:-3]]
    rows = [((row + row[::-1]) * 64)[:4096] for row in rows]
    return write(f"{folder}/caves.txt", "\n".join(((rows + rows[::-1]) * 64)[:4096]))


def million_at_tag(caves):
    path = IMAGES / "viewer-crowd.png"
    with closing(Server("tag", "--paused", "--map", caves, "--set=npcs=1000000", "--set=catchers=50000")) as server:
        server.wait_until_listening()
        with connect(server) as client:
            client.step(400)
        subprocess.run([VIEWER, server.address, "--zoom", "2", "--screenshot", path], check=True)
    Image.open(path).save(path, optimize=True)


if __name__ == "__main__":
    monster_at_a_breakpoint()
    save_gif(list(film_of_a_chase()), IMAGES / "stealth.gif", frame_ms=100)
    with tempfile.TemporaryDirectory() as scratch:
        crowd_at_a_gate(scratch)
        million_at_tag(wide_caves(scratch))
