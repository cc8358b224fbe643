"""What a server tells a viewer to draw: `show`, links, leaps, plots, and the failure that a recording was kept for."""
import math
from pathlib import Path

import pytest
from PIL import Image

from clients import Refused, connect, hash_of, wire
from harness import npcsim, npcsim_json, write
from watchpost import BED_ID, CRATE_ID, GHOST_ID, GUARD_ID, watchpost


@pytest.fixture
def client(serve):
    with connect(serve(watchpost(), "--paused")) as client:
        yield client


def plot(client, *expressions, npc=GUARD_ID):
    client.view(wire.View(rate=0, plots=[wire.Evaluate(expression=text, npc=npc) for text in expressions]))


def test_show_comes_from_the_innermost_state_and_a_part_without_a_value_is_left_out(client):
    assert not client.view().snapshot.shown
    guard, _ = client.view(wire.View(rate=0, max_shown=10)).snapshot.shown
    assert (guard.ring, guard.label) == (3, "calm")
    client.step(25)
    guard, bed = client.picture.snapshot.shown
    assert (guard.bar, guard.ring, guard.label) == (0.75, 4, "wary")
    assert [client.picture.scene.states[state].name for state in guard.other_states] == ["guard.weapon.drawn"]
    assert (bed.npc, bed.HasField("bar"), bed.label) == (BED_ID, False, "1")
    crowded = client.view(wire.View(rate=0, max_shown=3, inspect=wire.Inspect(npc=BED_ID))).snapshot
    assert [shown.npc for shown in crowded.shown] == [BED_ID]


def test_links_lead_to_points_npcs_the_claim_and_the_carrier(client):
    def links(npc):
        return {link.name: (link.npc if link.HasField("npc") else None, link.position.x, link.position.y)
                for link in client.inspect(npc).links}

    client.step(10)
    assert links(GUARD_ID) == {"post": (None, 18.5, 2.5), "foe": (GHOST_ID, 20.5, 10.5), "claim": (BED_ID, 2.5, 10.5)}
    assert links(CRATE_ID) == {"carrier": (BED_ID, 2.5, 10.5)} and links(BED_ID) == {}


def test_a_teleport_and_a_pick_up_are_told_once_however_short(client):
    picture = client.view(wire.View(rate=0, leaps=True))
    leapt = []
    for ticks in (2, 2, 3, 9):
        client.step(ticks)
        leapt.append(list(picture.snapshot.leapt))
    assert leapt == [[], [GHOST_ID], [CRATE_ID], []]


def test_a_plot_starts_when_asked_and_a_run_up_fills_in_its_past(client):
    client.step(30)
    plot(client, "hp", "mood", "foe", "post", "hq")
    client.step(2)
    assert list(client.chart().plots[0].ticks) == [30, 31, 32]
    client.request(wire.Request(seek=wire.Seek(tick=32, run_up=1000)))
    hp, mood, foe, post, slip = client.chart().plots
    assert list(hp.ticks) == list(range(33)) and list(hp.values) == [100 - tick for tick in range(33)]
    assert [mood.names[int(mood.values[tick])] for tick in (20, 21)] == ["calm", "wary"] and mood.present == "wary"
    assert math.isnan(foe.values[0]) and foe.values[-1] == GHOST_ID
    assert "x or its y" in post.error and "hq" in slip.error and not hp.error
    assert hash_of(client) == npcsim_json("run", "watchpost.toml", "--ticks", 32)["hash"]


def test_a_plot_forgets_a_dropped_future_and_stays_small(client):
    plot(client, "hp")
    client.step(10)
    client.seek(4)
    client.set_variable(GUARD_ID, "hp", 7)
    client.step()
    assert list(client.chart().plots[0].values) == [100, 99, 98, 97, 96, 6]
    client.step(2995)
    assert list(client.chart().plots[0].ticks) == list(range(0, 3001, 4))
    with pytest.raises(Refused, match="at most 8 plots"):
        plot(client, *["hp"] * 9)


def test_a_plot_notices_that_its_id_is_now_another_machines(client):
    client.step()
    newcomer = client.spawn("guard", (1, 1))
    plot(client, "luck", npc=newcomer)
    client.step()
    assert client.chart().plots[0].present == "12"
    client.seek(0)
    assert client.spawn("bed", (1, 1)) == newcomer
    client.step()
    assert "luck" in client.chart().plots[0].error


def test_a_failures_recording_halts_on_its_expectation_however_its_end_is_reached(serve):
    report = npcsim("test", watchpost(), "--seeds", 1, "--ticks", 50, "--failures", ".", status=1).stdout
    recording, = Path().glob("*.npcrec")
    assert f"view: npcsim view ./{recording}" in report
    with connect(serve(recording, "--from", 40)) as client:
        halt = client.wait_for_halt()
        assert (halt.tick, halt.npc, halt.expectation) == (40, GUARD_ID, "the guard stays fit")
        assert halt.text == "'the guard stays fit' fails: `hp > 60` is false\nhp = 60"
        client.request(wire.Request(seek=wire.Seek(tick=40, run_up=10)))
        assert client.status.halt == halt
        for come_back in (lambda: client.seek(40), lambda: client.step(100)):
            client.seek(30)
            assert not client.status.HasField("halt")
            come_back()
            assert (client.tick, client.status.halt.text) == (40, halt.text)


def beats():
    write("beats.tmx", """<map orientation="orthogonal" width="5" height="5" tilewidth="16" tileheight="16">
        <layer name="walls" width="5" height="5"><data encoding="csv">0""" + ",0" * 24 + """</data></layer>
        <objectgroup name="people">
        <object type="guard" x="8" y="8"><polygon points="0,0 64,0 64,64"/></object>
        <object type="guard" x="8" y="8"><polyline points="0,0 0,64 64,64"/></object></objectgroup></map>""")
    return write("beats.toml", """rules = 2
        map.file = "beats.tmx"
        spawn = [{ machine = "guard", objects = "guard" }]
        machine.guard.vars.area = 'area()' """)


def test_a_maps_picture_closes_a_polygon():
    npcsim("map", beats(), "--picture", "beats.png")
    with Image.open("beats.png") as picture:
        assert picture.convert("RGB").getpixel((32 + 120, 32 + 120)) == (0xd8, 0x1b, 0x60)


def test_places_tell_a_polygon_a_class_and_a_mark_that_npcs_spawn_on(serve):
    def places(scenario):
        with connect(serve(scenario, "--paused")) as client:
            return [*client.picture.scene.places, *client.picture.scene.unnamed_places]

    assert [(place.closed, place.kind) for place in places(beats())] == [(True, "guard"), (False, "guard")]
    write("marks.toml", """rules = 2
        map = { rows = "b.bE", legend = { b = { object = "bed" }, E = { object = "exit" } } }
        spawn = [{ machine = "bed", objects = "bed" }, { machine = "bed", at = "exit" }]
        [machine.bed]""")
    marks = [(place.name, place.spawn_mark) for place in places("marks.toml")]
    assert marks == [("bed", True), ("bed", True), ("exit", False)]


def test_innermost_states_without_a_colour_get_one_each(serve):
    machines = "".join(f"[machine.thing{number}]\n" for number in range(9))
    write("things.toml", f"rules = 2\nmap.size = [2, 2]\n{machines}[machine.lamp.lit.low]\n[machine.lamp.dark]")
    with connect(serve("things.toml", "--paused")) as client:
        colors = [state.color for state in client.picture.scene.states if not state.HasField("initial")]
    assert len(colors) == len(set(colors)) == 11
