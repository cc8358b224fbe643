"""Clicks and keys in a real window. Each effect is checked on the screen, or by asking the server."""
from contextlib import closing

import pytest

from clients import connect
from harness import SANITIZED, npcsim, wait_until, write
from keep import ARCHER, GUARD, LATE, PATROL, READY, RELOADING, keep
from windows import (ACCENT, BAD, BREAKPOINTS, BRIGHT, CHART, DARK, DRAWER, HELD, HERO, INSPECTOR, LEGEND, LIT, METRICS,
                     OPEN, SHUT, WALL, WHY_NOT, WORLD, YARD, Display, Window, count, find, needs_viewer, pixel_of, yard)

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


@pytest.fixture(scope="module")
def slow_recording(tmp_path_factory):
    """Going far into it takes seconds, as it has no checkpoint on the way."""
    folder = tmp_path_factory.mktemp("slow")
    write(folder / "slow.lua", "function work() for i = 1, 10000 do local rest = i % 3 end end")
    scenario = write(folder / "slow.toml", f"""
        script = "slow.lua"
        machine.m.color = "{HERO}"
        machine.m.think_every = "20ms"
        machine.m.think = "if time > 1s then work() end"
        spawn = [{{ machine = "m", count = {10 if SANITIZED else 60} }}]""")
    npcsim("run", scenario, "--ticks", 490, "--record", folder / "slow.npcrec")
    return folder / "slow.npcrec"


def start_long_seek(window):
    window.await_color(HERO)
    window.click((CHART[2] - (CHART[2] - CHART[0]) // 49, CHART[3] - 10))
    window.await_title("going to tick 480 ")
    window.await_color(ACCENT)


@pytest.mark.parametrize("cancel", [lambda window: window.press("Escape"), lambda window: window.click((820, 312))],
                         ids=["key", "button"])
def test_a_long_seek_shows_a_bar_and_can_be_cancelled(serve, open_window, slow_recording, cancel):
    server = serve(slow_recording, "--paused", "--threads", 1)
    window = open_window(server.address)
    start_long_seek(window)
    cancel(window)
    window.await_title("paused at tick")
    with connect(server) as client:
        client.summary()
        assert 0 < client.tick < 480
        window.await_title(f"paused at tick {client.tick} ")
    window.await_no_color(ACCENT)
    assert not find(window.picture(), LIT)  # a warning's toast


def test_a_later_seek_does_not_wait_for_a_long_one(serve, open_window, slow_recording):
    server = serve(slow_recording, "--paused", "--threads", 1)
    window = open_window(server.address)
    start_long_seek(window)
    window.click((CHART[0] + (CHART[2] - CHART[0]) // 49, CHART[3] - 10))
    window.await_title("paused at tick 10 ")
    with connect(server) as client:
        assert 470 not in client.chart().ticks  # which has each tenth tick that was run


def test_metrics_are_those_of_the_tick_that_was_stepped_to(serve, open_window):
    def window_with(now):
        scenario = write("clock.toml", f'{YARD}\n[metrics]\nnow = "{now}"\n')
        window = open_window(serve(scenario, "--paused").address)
        window.await_color(HERO)
        wait_until(lambda: len(window.picture().crop(METRICS).getcolors()) > 10)
        return window

    fixed = window_with("8")
    eight = fixed.picture().crop(METRICS)
    fixed.close()
    window = window_with("time / 20ms")
    assert window.picture().crop(METRICS) != eight
    window.type("........")
    window.await_title("paused at tick 8 ")
    wait_until(lambda: window.picture().crop(METRICS) == eight)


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


MUD, WATER, LINE = "#453426", "#1b4168", "#d68fb8"
FOOTNOTE = (251, 520, 700, 555)


def keep_pixel_of(picture):
    """A function from the keep's cells to pixels, worked out from where its water and mud lie."""
    (water_x, water_y), (mud_x, _) = find(picture, WATER), find(picture, MUD)
    cell = (mud_x - water_x) / 6.5
    return lambda x, y: (round(water_x + (x - 5) * cell), round(water_y + (y - 3) * cell))


def test_terrain_is_coloured_named_and_painted(serve, open_window):
    server = serve(keep(), "--paused")
    window = open_window(server.address)
    window.await_color(MUD)
    at = keep_pixel_of(window.picture())
    assert find(window.picture(), LINE, (*at(7.6, 4.6), *at(8.4, 5.4)))

    def footnote_width(cell):
        window.xdotool("mousemove", *at(*cell))
        return count(window.picture(), "#8b96a9", FOOTNOTE)

    on_ground = wait_until(lambda: footnote_width((12, 5)))
    wait_until(lambda: footnote_width((12, 4)) > 1.2 * on_ground)  # "mud: cost 2.5"

    window.type("g")
    window.click(window.await_color(MUD, LEGEND))
    window.drag(at(7, 9), at(10, 9))
    with connect(server) as client:
        wait_until(lambda: [client.view().terrain(x, 9) for x in range(6, 12)] == ["ground"] + 4 * ["mud"] + ["ground"])
    window.await_color(MUD, (*at(7, 8.6), *at(9, 9.4)))
    window.type(",")
    window.await_no_color(MUD, (*at(7, 8.6), *at(9, 9.4)))
    window.type("++")
    window.await_color(WATER, (950, 420, 1139, 555))  # in the minimap


def test_the_diagram_lights_every_region_and_breaks_on_leaving_one(serve, open_window):
    server = serve(keep(), "--paused")
    window = open_window(server.address, "--select", GUARD)
    window.await_color(READY, INSPECTOR)

    def lit():
        """The states whose boxes have a yellow edge just left of their shapes."""
        picture = window.picture()
        shapes = {color: find(picture, color, DRAWER) for color in (PATROL, READY, RELOADING)}
        return [color for color, at in shapes.items()
                if at and find(picture, LIT, (at[0] - 16, at[1] + 5, at[0], at[1] + 9))]

    wait_until(lambda: lit() == [PATROL, READY])
    window.click(window.await_color(READY, DRAWER), button=3)
    window.xdotool("mousemove", 600, 20)
    with connect(server) as client:
        assert wait_until(lambda: status(client).breakpoints)[0].leaves_state == "guard.alive.weapon.ready"
        client.send_event(ARCHER, "fire")
        window.press("space")
        window.await_title(f"paused at tick 1 - NPC {ARCHER}")
        wait_until(lambda: lit() == [PATROL, RELOADING])


def test_why_not_shows_a_lost_score_and_a_wait(serve, open_window):
    server = serve(keep(), "--paused")
    window = open_window(server.address, "--select", GUARD)
    lower_right = (1140, 500, 1440, 692)
    window.await_title(f"NPC {GUARD}")
    window.type(">")
    window.await_color(BAD, lower_right)
    window.type(f"/{LATE}\n")
    window.await_title(f"NPC {LATE}")
    window.await_no_color(BAD, lower_right)
    window.type("1>")
    window.await_color(BAD, lower_right)
