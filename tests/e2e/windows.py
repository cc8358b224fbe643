"""The viewer as a user meets it: a real window under Xvfb, a mouse, a keyboard, and the pixels on the screen."""
import os
import re
import subprocess

import pytest
from PIL import Image, ImageChops, ImageGrab

from harness import PATIENCE_SECONDS, SOURCE, VIEWER, wait_until, write

needs_viewer = pytest.mark.skipif(not VIEWER.exists(), reason="the viewer is not built")

# Without the user's own display and message buses.
HEADLESS = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"}
HEADLESS.update(DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:",
                LSAN_OPTIONS=f"suppressions='{SOURCE}/tests/e2e/known_leaks.txt':print_suppressions=0")

# The panels of a window of the default size, as left, top, right and bottom.
WORLD = (251, 45, 1139, 555)
LEGEND = (0, 45, 250, 555)
DRAWER = (0, 591, 1139, 807)
INSPECTOR = (1140, 45, 1440, 400)
WHY_NOT = (1140, 400, 1440, 692)
BREAKPOINTS = (1140, 694, 1440, 807)
METRICS = (262, 812, 1428, 829)
CHART = (262, 836, 1428, 890)

WALL, HELD, LIT, BAD, ACCENT = "#384357", "#5c4a33", "#ffd866", "#ff7b72", "#6cb6ff"
HERO, SHUT, OPEN, DARK, BRIGHT = "#2080ff", "#ff2020", "#20ff20", "#a020ff", "#ff20c0"

# Each state has a colour of its own, and nobody moves unless steered.
YARD = f'''
format = 1
rules = 1
map.rows = """
................
................
......####......
................
................
................
................
................
................
................
"""

[params]
toll = 2

[machine.hero]
color = "{HERO}"
speed = 4

[machine.door]
initial = "shut"
vars = {{ paid = 0 }}

[machine.door.shut]
color = "{SHUT}"
enter = "block()"
exit = "unblock()"
on.key = {{ when = "paid >= toll", to = "open" }}

[machine.door.open]
color = "{OPEN}"
on.smash = {{ do = "paid = 1 / (paid - paid)" }}

[machine.lamp]
initial = "dark"

[machine.lamp.dark]
color = "{DARK}"
after = {{ delay = "400ms", to = "bright" }}

[machine.lamp.bright]
color = "{BRIGHT}"

[[spawn]]
machine = "hero"
at = [2, 6]

[[spawn]]
machine = "door"
at = [12, 6]

[[spawn]]
machine = "lamp"
at = [7, 4]

[[expect]]
name = "the door stays shut"
always = "count(door.open) == 0"
'''


def yard():
    return write("yard.toml", YARD)


def mask(picture, color):
    """White where the picture has just that colour."""
    red, green, blue = ImageChops.difference(picture, Image.new("RGB", picture.size, color)).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 0 if level else 255)


def count(picture, color, region=None):
    return mask(picture.crop(region), color).histogram()[255]


def find(picture, color, region=WORLD):
    """The middle of all that has this colour, or None."""
    box = mask(picture.crop(region), color).getbbox()
    return box and (region[0] + (box[0] + box[2]) // 2, region[1] + (box[1] + box[3]) // 2)


def pixel_of(picture):
    """A function from the yard's cells to pixels, worked out from where the hero and the door stand at first."""
    (hero_x, hero_y), (door_x, _) = find(picture, HERO), find(picture, SHUT)
    cell = (door_x - hero_x) / 10
    return lambda x, y: (round(hero_x + (x - 2) * cell), round(hero_y + (y - 6) * cell))


class Display:
    def __init__(self, dpi=96):
        self.process = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", str(dpi),
                                         "-screen", "0", "1440x900x24"], stdout=subprocess.PIPE, text=True)
        self.name = ":" + self.process.stdout.readline().strip()
        self.environment = {**HEADLESS, "DISPLAY": self.name, "SDL_VIDEODRIVER": "x11"}

    def close(self):
        self.process.terminate()
        self.process.communicate()


class Window:
    def __init__(self, display, *arguments):
        self.display = display
        self.process = subprocess.Popen([VIEWER, *map(str, arguments)], env=display.environment)

    def wait_until_open(self):
        self.id = wait_until(lambda: self.xdotool("search", "--onlyvisible", "--name", " - npcsim$")).strip()
        self.xdotool("mousemove", 600, 20, "windowfocus", "--sync", self.id)  # where nothing has a tip

    def xdotool(self, *arguments):
        assert self.process.poll() is None, "the viewer has ended"
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.display.environment, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE_SECONDS).stdout

    def click(self, point, button=1):
        self.xdotool("mousemove", *point, "click", button)

    def drag(self, start, end):
        self.xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        for piece in re.split("(\n)", text):
            if piece == "\n":
                self.press("Return")
            elif piece:
                self.xdotool("type", "--", piece)

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display.name).convert("RGB")

    def await_title(self, part):
        wait_until(lambda: part in self.xdotool("getwindowname", self.id))

    def await_color(self, color, region=WORLD):
        return wait_until(lambda: find(self.picture(), color, region))

    def await_no_color(self, color, region=WORLD):
        wait_until(lambda: not find(self.picture(), color, region))

    def close(self):
        """Also checks that the viewer ends cleanly."""
        self.process.terminate()
        assert self.process.wait(PATIENCE_SECONDS) == 0
