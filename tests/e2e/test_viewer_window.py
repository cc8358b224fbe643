"""Clicks and keys in a real window. Each effect is checked on the screen, or by asking the server."""
from contextlib import closing

import pytest

from clients import connect
from harness import npcsim, wait_until, write
from windows import (BAD, BREAKPOINTS, BRIGHT, CHART, DARK, DRAWER, HELD, HERO, INSPECTOR, LEGEND, LIT, OPEN, SHUT,
                     WALL, WHY_NOT, WORLD, YARD, Display, Window, count, find, needs_viewer, pixel_of, yard)

pytestmark = needs_viewer
HERO_ID, DOOR_ID = 0, 1


@pytest.fixture(scope="module")
def display():
    display = Display()
    yield display
    display.close()


@pytest.fixture
def open_window(display):
    windows = []

    def start(*arguments):
        windows.append(Window(display, *arguments))
        windows[-1].wait_until_open()
        return windows[-1]

    yield start
    for window in windows:
        window.close()


@pytest.fixture
def server(serve):
    return serve(yard(), "--paused", "--watch")


@pytest.fixture
def client(server):
    with connect(server) as client:
        yield client


@pytest.fixture
def window(server, open_window):
    window = open_window(server.address)
    window.await_color(HERO)
    return window


def status(client):
    client.summary()
    return client.status


def select(window, color, npc):
    window.click(window.await_color(color))
    window.await_title(f"NPC {npc}")


def test_select_by_click_id_and_selector(window):
    select(window, SHUT, DOOR_ID)
    window.await_color(SHUT, INSPECTOR)
    window.await_color(LIT, DRAWER)
    window.type("/0\n")
    window.await_color(HERO, INSPECTOR)
    window.type("/lamp.dark\n")
    window.await_title("NPC 2")
    window.press("Escape")
    window.await_no_color(DARK, INSPECTOR)


def test_break_on_a_state_then_step_back_and_scrub(window, client):
    window.type("/lamp\n")
    window.click(window.await_color(BRIGHT, DRAWER))
    assert wait_until(lambda: status(client).breakpoints)[0].enters_state == "lamp.bright"
    window.await_color(BAD, DRAWER)
    window.press("Escape", "space")
    window.await_title("paused at tick 20 - NPC 2")
    window.await_color(BRIGHT)

    window.type(",")
    window.await_title("paused at tick 19 ")
    window.await_color(DARK)
    window.click((CHART[0] + (CHART[2] - CHART[0]) // 4, CHART[3] - 10))
    window.await_title("paused at tick 5 ")
    window.type("...")
    window.await_title("paused at tick 8 ")
    assert client.evaluate("count(lamp.dark)") == 1 and client.tick == 8


def test_a_transition_leaves_a_ring_for_a_while(window):
    x, y = window.await_color(DARK)
    beside = (x + 22, y - 10, x + 45, y + 10)
    plain = window.picture().crop(beside)
    window.type(">")
    wait_until(lambda: window.picture().crop(beside) != plain)
    window.type(">>>")
    wait_until(lambda: window.picture().crop(beside) == plain)


def test_break_on_a_typed_condition(window):
    window.type("btime >= 100ms\n ")
    window.await_title("paused at tick 5 ")


def test_break_for_one_npc_on_a_transition_and_on_an_expectation(window, client):
    select(window, SHUT, DOOR_ID)
    (left, y), (right, _) = window.await_color(SHUT, DRAWER), window.await_color(OPEN, DRAWER)
    window.xdotool("keydown", "Shift_L", "mousemove", (left + right) // 2 + 20, y - 8, "click", 1, "keyup", "Shift_L")
    on_key = wait_until(lambda: status(client).breakpoints)[0]
    assert client.picture.scene.transitions[on_key.takes_transition].event == "key"
    assert on_key.HasField("takes_transition") and on_key.npc == DOOR_ID
    window.click(window.await_color(BAD, BREAKPOINTS))
    wait_until(lambda: not status(client).breakpoints)

    window.click((1370, 760))  # the menu of expectations, and its first line
    window.click((1370, 790))
    wait_until(lambda: status(client).breakpoints)
    client.set_variable(DOOR_ID, "paid", 2)
    client.send_event(DOOR_ID, "key")
    window.press("space")
    assert "the door stays shut" in client.wait_for_halt().text
    window.await_color(LIT)


def test_a_recording_can_be_scrubbed(serve, open_window):
    npcsim("run", yard(), "--ticks", 100, "--record", "yard.npcrec")
    window = open_window(serve("yard.npcrec", "--paused").address)
    window.await_color(DARK)
    window.drag((CHART[0] + 5, CHART[3] - 10), ((CHART[0] + CHART[2]) // 2, CHART[3] - 10))
    window.await_title("paused at tick 50 ")
    window.await_color(BRIGHT)


def test_why_the_key_fails_and_a_slider_mends_it(window, client):
    select(window, SHUT, DOOR_ID)
    window.type("1")
    window.await_color(BAD, WHY_NOT)
    grab = (130, 258)
    window.drag(grab, (0, grab[1]))
    wait_until(lambda: client.evaluate("toll") == 0)
    window.await_title("paused at tick 2 - NPC 1")
    window.type("1")
    window.await_color(OPEN)
    window.await_no_color(HELD)


def test_play_by_mouse_and_keys(window, client):
    at = pixel_of(window.picture())
    select(window, HERO, HERO_ID)
    window.type("t")
    window.await_title("playing NPC 0")
    window.type("] ")
    window.click(at(4, 8), button=3)
    wait_until(lambda: client.inspect(HERO_ID).arrived)
    place = client.inspect(HERO_ID).position
    assert (int(place.x), int(place.y)) == (4, 8)
    assert status(client).speed == 2

    window.xdotool("keydown", "Up")
    wait_until(lambda: client.inspect(HERO_ID).position.y < 5)
    window.xdotool("keyup", "Up")
    wait_until(lambda: not client.inspect(HERO_ID).route)
    assert int(client.inspect(HERO_ID).position.x) == 4


def test_draw_walls_spawn_and_remove(window, client):
    at = pixel_of(window.picture())
    window.type("x")
    window.drag(at(4, 8), at(9, 8))
    wait_until(lambda: find(window.picture(), WALL, (*at(6, 7.6), *at(7, 8.4))))
    window.type("n")
    window.click(at(14, 1))
    wait_until(lambda: client.select("hero") == [0, 3])
    window.type("/3\n")
    window.await_title("NPC 3")
    window.press("Delete")
    wait_until(lambda: client.select("hero") == [0])
    ground = client.view().ground
    assert [x for x in range(16) if ground(x, 8) != ground(0, 0)] == [4, 5, 6, 7, 8, 9]


def test_errors_appear_and_go_when_mended(window, client):
    write("yard.toml", YARD.replace("paid >= toll", "payed >= toll"))
    window.await_color(BAD)
    write("yard.toml", YARD.replace("paid >= toll", "true"))
    window.await_no_color(BAD)
    client.send_event(DOOR_ID, "key")
    client.send_event(DOOR_ID, "smash")
    window.press("space")
    window.await_color(BAD)
    assert "zero" in client.wait_for_halt().text


def test_pan_zoom_minimap_hide_help_and_resize(window):
    first = window.picture()
    x, y = find(first, DARK)
    window.drag((600, 500), (640, 470))
    wait_until(lambda: find(window.picture(), DARK) == (x + 40, y - 30))
    window.xdotool("mousemove", x + 40, y - 30, "click", "--repeat", 8, "--delay", 1, 4)
    window.await_no_color(HERO, (*WORLD[:2], 900, WORLD[3]))
    window.click((WORLD[2] - 150, WORLD[3] - 50))  # the hero's corner of the minimap
    wait_until(lambda: count(window.picture(), HERO, WORLD) > 300)
    window.type("0")
    wait_until(lambda: find(window.picture(), DARK) == (x, y))

    window.click(find(first, DARK, LEGEND))
    window.await_no_color(DARK)
    window.type("?")
    wait_until(lambda: window.picture().getpixel((720, 450)) == first.getpixel((5, 500)))
    window.press("Escape")
    window.await_color(HERO)
    window.xdotool("windowsize", window.id, 900, 600)
    wait_until(lambda: (find(window.picture(), SHUT, (230, 45, 1440, 350)) or (9999,))[0] < 660)


def test_it_waits_for_a_server_and_follows_it_through_a_restart(serve, open_window):
    first = serve(yard(), "--paused")
    first.stop()
    window = open_window(first.address)
    window.await_title("waiting for")
    second = serve(yard(), "--paused", "--listen", first.address)
    window.await_color(HERO)
    second.close()
    window.await_color(BAD)
    serve("tag", "--paused", "--listen", first.address)
    window.await_title("tag - paused")
    window.await_no_color(HERO)


def test_everything_grows_on_a_dense_display(server, window):
    usual = count(window.picture(), HERO, (0, 45, 60, 300))  # its dot in the legend
    with closing(Display(dpi=192)) as display, closing(Window(display, server.address)) as dense:
        dense.wait_until_open()
        wait_until(lambda: 3.5 < count(dense.picture(), HERO, (0, 45, 60, 300)) / usual < 5.5)


def test_a_watcher_changes_nothing(server, client, open_window):
    window = open_window(server.address, "--read-only")
    select(window, HERO, HERO_ID)
    window.type(". t")
    window.await_color(LIT)  # the refusal
    window.type("/1\n")
    window.await_title("paused at tick 0 - NPC 1")
    assert status(client).paused and not client.inspect(HERO_ID).controlled
