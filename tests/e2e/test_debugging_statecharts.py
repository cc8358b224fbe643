"""Regions, subtypes, enums, scores, claims, `emit` and terrain, as a client of a real server meets them."""
import pytest

from clients import Ground, Name, Refused, connect, hash_of, wire
from harness import npcsim_json, write
from keep import ARCHER, BED, EARLY, GUARD, KEEP, LATE, keep


@pytest.fixture
def client(serve):
    with connect(serve(keep(), "--paused", "--watch")) as client:
        yield client


def variables(client, npc):
    return {variable.name: variable for variable in client.inspect(npc).variables}


def claims(client, npc):
    return [(line.target, list(line.holders), list(line.waiting)) for line in client.inspect(npc).claims]


def test_every_region_is_inspected_counted_and_charted(client):
    client.view(wire.View(rate=0, taken=True))
    client.send_event("guard", "fire")
    client.step(10)
    assert client.states(ARCHER) == ["archer.alive.legs.patrol", "archer.alive.weapon.reloading"]
    picture = client.picture
    states = picture.scene.states
    assert picture.npcs[GUARD].state == states[client.inspect(GUARD).state].name == "guard.alive.legs.patrol"
    assert picture.population["guard.alive.weapon.reloading"] == picture.population["guard.alive"] == 1
    assert [states[taken.to_state].name for taken in picture.snapshot.taken] == [
        "guard.alive.weapon.reloading", "archer.alive.weapon.reloading"]
    chart = {states[counts.state].name: list(counts.values) for counts in client.chart().states}
    assert chart["guard.alive.weapon.ready"] == [1, 0] and chart["guard.alive.legs.patrol"] == [1, 1]
    assert [state.name for state in states if state.parallel] == ["guard.alive", "archer.alive"]
    assert picture.scene.machines[1].HasField("extends") and not picture.scene.machines[0].HasField("extends")


@pytest.mark.parametrize("breakpoint, event", [
    ({"enters_state": "guard.alive.weapon.reloading"}, "fire"),
    ({"leaves_state": "guard.alive.weapon.ready"}, "killed"),
    ({"condition": {"expression": "tired > 0", "subjects": "guard.alive.weapon.reloading"}}, "fire")])
def test_a_breakpoint_in_a_later_region_is_hit_by_a_subtype(client, breakpoint, event):
    client.add_breakpoint(wire.Breakpoint(**breakpoint))
    assert client.step(20) == 20 and client.select("guard") == [GUARD, ARCHER]
    client.send_event(EARLY, "dawn")
    client.step()
    client.set_param("temper", "calm")  # which compiles the breakpoint again
    client.send_event(ARCHER, event)
    assert client.step(20) == 22 and client.status.halt.npc == ARCHER


def test_enums_are_spelt_by_name(client):
    mood = variables(client, GUARD)["mood"]
    assert mood.text == mood.value.name == "calm"
    assert client.picture.scene.enums[mood.enumeration].values == ["calm", "angry"]
    client.set_variable(GUARD, "mood", Name("angry"))
    client.set_variable(ARCHER, "mood", "weather.calm == weather.calm and mood.angry or mood.calm")
    client.set_variable(GUARD, "post", "barracks")
    client.set_world_variable("sky", "calm")
    client.step()
    assert client.select("guard where it.mood == angry") == [GUARD, ARCHER]
    assert isinstance(client.evaluate("mood", GUARD), Name) and client.evaluate("post", GUARD) == "barracks"
    assert client.summary().world[0].text == "calm"
    client.set_param("temper", Name("calm"))
    temper, = client.picture.scene.params
    assert (temper.text, client.picture.scene.enums[temper.enumeration].name) == ("calm", "mood")
    with pytest.raises(Refused, match="calm, angry"):
        client.set_variable(GUARD, "mood", "stormy")


def test_why_not_has_scores_and_claims(client):
    client.view(wire.View(rate=0, inspect=wire.Inspect(npc=GUARD)))
    client.step(10)
    lost, = client.inspect(GUARD).why_not
    assert lost.outscored and client.picture.scene.transitions[lost.transition].score == "tired * 2"
    assert [(value.name, value.text) for value in lost.seen][:2] == [("score", "2"), ("best score", "5")]

    client.view(wire.View(rate=0, inspect=wire.Inspect(npc=LATE)))
    client.send_event(LATE, "dusk")
    client.step(10)
    waited, = client.inspect(LATE).why_not
    assert waited.claim and [value.value.npc for value in waited.seen[:2]] == [BED, EARLY]
    assert claims(client, BED) == claims(client, LATE) == [(BED, [EARLY], [LATE])] and not claims(client, GUARD)
    client.send_event(EARLY, "dawn")
    client.step()
    assert claims(client, BED) == [(BED, [LATE], [])] and not claims(client, EARLY)


def test_what_is_emitted_comes_once_to_those_who_ask(client):
    def fire(ticks=60):
        client.send_event("guard", "fire")
        client.step(ticks)

    client.view(wire.View(rate=0))
    fire()
    assert not client.emitted
    client.view(wire.View(rate=0, max_emitted=10))
    fire()
    client.step()
    assert [(each.tick, each.npc, each.name, each.value) for each in client.emitted] == [
        (61, GUARD, "bang", 3), (61, ARCHER, "bang", 3)]
    client.emitted.clear()
    client.seek(0)
    client.seek(120)
    assert not client.emitted
    client.view(wire.View(rate=0, max_emitted=1))
    fire()
    assert [each.npc for each in client.emitted] == [ARCHER] and client.picture.snapshot.emitted_missed == 1


def test_a_reload_carries_regions_subtypes_enums_and_claims_by_name(serve):
    server = serve(keep(), "--paused", "--watch", "--record", "run.npcrec")
    with connect(server) as client:
        client.send_event(ARCHER, "fire")
        client.send_event(LATE, "dusk")
        client.set_variable(ARCHER, "mood", "angry")
        client.set_terrain(0, 0, "mud")
        client.step(5)
        client.add_breakpoint(wire.Breakpoint(leaves_state="guard.alive.weapon.reloading"))
        write("keep.toml", KEEP.replace('["calm", "angry"]', '["angry", "bored", "calm"]')
              .replace("[machine.guard.alive.legs]", "[machine.guard.alive.eyes]\n[machine.guard.alive.legs]")
              .replace("[machine.sleeper]\n", '[machine.cat]\n[machine.sleeper]\nvars = { naps = 0 }\n')
              .replace("[terrain]\n", "[terrain]\nice = { cost = 0.5 }\n"))
        while not any("reloaded" in notice.text for notice in client.notices):
            client.receive()
        assert client.states(ARCHER) == [
            "archer.alive.eyes", "archer.alive.legs.patrol", "archer.alive.weapon.reloading"]
        assert client.evaluate("mood", ARCHER) == "angry" and client.select("guard") == [GUARD, ARCHER]
        assert claims(client, BED) == [(BED, [EARLY], [LATE])]
        assert [client.view().terrain(x, y) for x, y in [(0, 0), (5, 2)]] == ["mud", "water"]
        assert client.step(100) == 51 and client.status.halt.npc == ARCHER
        final = hash_of(client)
    server.stop()
    assert npcsim_json("replay", "run.npcrec")["hash"] == final


def test_terrain_is_told_and_painted(serve):
    server = serve(keep(), "--paused")
    with connect(server) as client, connect(server, read_only=True) as watcher:
        picture = client.view(wire.View(rate=0))
        assert [picture.terrain(x, 3) for x in (-1, 4, 5, 10)] == ["wall", "ground", "water", "mud"]
        line, area = picture.scene.places
        assert [(point.x, point.y) for point in line.points] == [(1.5, 1.5), (8.5, 1.5), (8.5, 5.5)]
        assert (area.area.width, area.area.height, len(area.points)) == (4, 3, 0)
        client.set_terrain(4, 3, "water")
        client.set_terrain(5, 3, "mud")
        client.step()
        assert [(picture.terrain(x, 3), picture.ground(x, 3)) for x in (4, 5)] == [
            ("water", Ground.WALL), ("mud", Ground.OPEN)]
        assert watcher.view().terrain(5, 3) == "mud"
        client.seek(0)
        assert picture.terrain(5, 3) == "water"
        with pytest.raises(Refused, match="did you mean 'mud'"):
            client.set_terrain(0, 0, "mudd")
        with pytest.raises(Refused, match="only watch"):
            watcher.set_terrain(0, 0, "mud")


def test_sight_is_what_each_machine_sees(client):
    def seen(npc):
        bits = client.inspect(npc, sight_radius=64).sight.bits
        cells = {(x, y) for y in range(10) for x in range(16) if bits[2 * y + x // 8] >> x % 8 & 1}
        assert cells == {(x, y) for y in range(10) for x in range(16) if client.evaluate(f"sees(cell({x}, {y}))", npc)}
        return cells

    beyond_water, beyond_bush = (8, 2), (8, 8)
    assert beyond_water in seen(GUARD) and beyond_bush not in seen(GUARD) and beyond_bush in seen(ARCHER)


def test_a_line_without_a_name_is_told_as_its_npc_spells_it(serve):
    write("yard.tmx", """<map orientation="orthogonal" width="5" height="2" tilewidth="16" tileheight="16">
        <layer name="walls" width="5" height="2"><data encoding="csv">0,0,0,0,0,0,0,0,0,0</data></layer>
        <objectgroup name="people"><object type="guard" x="8" y="8"><polyline points="0,0 64,16"/></object>
        </objectgroup></map>""")
    write("yard.toml", """rules = 2
        map.file = "yard.tmx"
        places.home = [0, 0]
        spawn = [{ machine = "guard", objects = "guard" }]
        [machine.guard]
        vars = { area = 'area("home")' }""")
    with connect(serve("yard.toml", "--paused")) as client:
        line, = client.picture.scene.unnamed_places
        assert [(point.x, point.y) for point in line.points] == [(0.5, 0.5), (4.5, 1.5)]
        assert variables(client, 0)["area"].text == line.name
