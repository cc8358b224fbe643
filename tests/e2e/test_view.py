"""`npcsim view`, and the viewer's bars, lines, plots and keys on other layouts."""
import os
import signal
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from PIL import Image

from clients import Client, connect
from harness import NPCSIM, PATIENCE_SECONDS, npcsim, wait_until, write
from watchpost import ARMED, BED, BED_ID, GUARD, GUARD_ID, WATCHPOST, watchpost
from windows import ACCENT, BAD, HEADLESS, WORLD, Display, Window, count, find, needs_viewer

pytestmark = needs_viewer
BAR = "#579fff"  # the guard's colour, lightened
NAME_OF_HP = (1310, 322)
# X's numbers for the keys in these American places.
KEY_Q, KEY_W, KEY_E, KEY_D, KEY_COMMA, KEY_PERIOD, KEY_SLASH = 24, 25, 26, 40, 59, 60, 61


@pytest.fixture
def display():
    with closing(Display()) as display:
        yield display


@contextmanager
def window_on(display, *arguments):
    window = Window(display, *arguments)
    with closing(window):
        window.wait_until_open()
        window.await_color(BED)
        yield window


def viewed(*arguments):
    summary = npcsim("view", *arguments, "--viewer=--screenshot=seen.png", env=HEADLESS).stdout
    with Image.open("seen.png") as picture:
        return summary, picture.convert("RGB")


def test_a_failures_recording_opens_on_the_failure_with_its_bar_regions_and_plot():
    npcsim("test", watchpost(), "--seeds", 1, "--ticks", 50, "--failures", ".", status=1)
    recording, = Path().glob("*.npcrec")
    summary, failed = viewed(recording, "--viewer=--plot=world.alarm")
    _, start = viewed(recording, "--from", 0, "--paused")
    above_map = (WORLD[0], WORLD[1], WORLD[2], WORLD[1] + 80)
    assert "ticks        40\n" in summary and find(failed, BAD, above_map) and not find(start, BAD, above_map)
    assert count(failed, BAR, WORLD) / count(start, BAR, WORLD) == pytest.approx(0.6, abs=0.04)
    assert find(failed, ARMED) and not find(start, ARMED)
    assert find(failed, ACCENT, (250, 591, 400, 807))[1] > find(failed, ACCENT, (900, 591, 1050, 807))[1] + 100


def test_without_a_display_it_says_so_and_ends():
    assert "there is no display" in npcsim("view", "tag", status=2, env=HEADLESS).stderr


@pytest.mark.parametrize("ending", ["window", signal.SIGTERM, signal.SIGKILL])
def test_it_watches_the_files_and_both_end_together(display, ending):
    with subprocess.Popen([NPCSIM, "view", watchpost(), "--paused"], env=display.environment, text=True,
                          stdout=subprocess.PIPE) as server:
        try:
            with Client(server.stdout.readline().split()[-1], timeout=PATIENCE_SECONDS) as client:
                Path("watchpost.toml").write_text(WATCHPOST + "[metrics]\nadded = '7'\n")
                wait_until(lambda: client.summary().metrics)
            wait_until(lambda: subprocess.run(["xdotool", "search", "--name", "watchpost"], env=display.environment,
                                              capture_output=True).stdout)
            if ending == "window":
                os.kill(int(Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text()), signal.SIGTERM)
            else:
                server.send_signal(ending)
            server.communicate(timeout=PATIENCE_SECONDS)  # the viewer holds this pipe too
            assert server.returncode == (-ending if ending == signal.SIGKILL else 0)
        finally:
            server.kill()


def test_a_click_plots_a_variable_and_another_follows_a_line(display, serve):
    server = serve(watchpost(), "--paused")
    with connect(server) as client:
        client.step(30)
    with window_on(display, server.address, "--select", GUARD_ID) as window:
        window.await_title(f"NPC {GUARD_ID}")
        assert not find(window.picture(), ACCENT, (250, 591, 400, 807))
        window.click(NAME_OF_HP)
        window.await_color(ACCENT, (250, 591, 400, 807))
        window.await_title("paused at tick 30")
        guard, bed = window.await_color(GUARD), window.await_color(BED)
        window.click(((2 * guard[0] + bed[0]) // 3, (2 * guard[1] + bed[1]) // 3))
        window.await_title(f"NPC {BED_ID}")


@pytest.mark.parametrize("layout, forward, back, search", [
    ("ru", KEY_PERIOD, KEY_COMMA, KEY_SLASH), ("us -variant dvorak", KEY_E, KEY_COMMA, 34)])
def test_keys_on_other_layouts(display, serve, layout, forward, back, search):
    subprocess.run(["setxkbmap", *layout.split()], env=display.environment, check=True)
    with window_on(display, serve(watchpost(), "--paused").address) as window:
        window.press(*[forward] * 3, back)
        window.await_title("paused at tick 2 ")
        for key, axis in ((KEY_W, 1), (KEY_D, 0)):
            before = window.await_color(GUARD)
            window.press(key)
            wait_until(lambda: window.await_color(GUARD)[axis] != before[axis])
        window.press(search, 11, "Return")
        window.await_title("paused at tick 2 - NPC 2")
        window.xdotool("keydown", 37, "key", KEY_Q if layout == "ru" else 53, "keyup", 37)
        window.process.wait(PATIENCE_SECONDS)


def test_select_wins_over_the_npc_of_a_failure(display, serve):
    write("s.toml", 'machine.m.speed = 1\nspawn = [{ machine = "m", count = 3 }]\n'
                    'expect = [{ name = "early", for = "m", never = "id == 2 and time > 100ms" }]')
    npcsim("test", "s.toml", "--seeds", 1, "--failures", ".", status=1)
    recording, = Path().glob("*.npcrec")
    server = serve(recording, "--from", 6, "--paused")
    for options, npc in [([], 2), (["--select", 1], 1)]:
        with closing(Window(display, server.address, *options)) as window:
            window.wait_until_open()
            window.await_title(f"NPC {npc}")
