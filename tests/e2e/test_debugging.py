"""The server's side of the debugger: commands, inspecting, why not, breakpoints, the timeline and errors."""
import math
from datetime import timedelta

import pytest

from clients import GATE, Ground, Id, Refused, connect, hash_of, wire, world
from harness import npcsim, npcsim_json, read_csv, refusal, write

GATE_ID, WALKER_ID = 0, 1


@pytest.fixture
def gate(serve):
    with connect(serve(GATE, "--paused")) as client:
        client.view(wire.View(rate=0, routes=True, taken=True, inspect=wire.Inspect(npc=GATE_ID)))
        yield client


def open_gate(client):
    client.set_variable(GATE_ID, "paid", 3)
    client.send_event(GATE_ID, "knock")


def test_the_picture_is_the_trace(serve):
    npcsim("run", "wolves", "--ticks", 300, "--trace", "trace.csv", "--trace-every", 30)
    rows = read_csv("trace.csv")
    with connect(serve("wolves", "--paused")) as client:
        npcs = client.view(wire.View(rate=0, precision=8, area=world.Area(x=5, y=3, width=30, height=25))).npcs
        for tick in range(0, 300, 30):
            inside = [row for row in rows
                      if int(row["tick"]) == tick and 5 <= float(row["x"]) < 35 and 3 <= float(row["y"]) < 28]
            assert inside and list(npcs) == [int(row["id"]) for row in inside]
            for row, npc in zip(inside, npcs.values()):
                assert npc.state == f"{row['machine']}.{row['state']}".rstrip(".")
                assert npc.position == pytest.approx((float(row["x"]), float(row["y"])), abs=0.00201)
            client.step(30)
            npcs = client.picture.npcs


def test_a_crowd_comes_as_a_density_by_state(serve):
    with connect(serve("tag", "--paused")) as client:
        npcs = client.view(wire.View(precision=16)).npcs
        cells = sorted((npc.state, int(npc.x), int(npc.y)) for npc in npcs.values())
        picture = client.view(wire.View(max_npcs=19))
        assert picture.npcs == {}
        assert sorted((state, x, y) for state, x, y, count in picture.density() for _ in range(count)) == cells


def test_commands_apply_in_the_next_tick(gate):
    newcomer = gate.spawn("walker", (4.25, 0.5))
    gate.remove(WALKER_ID)
    gate.set_wall(2, 1, False)
    gate.set_wall(0, 0)
    gate.set_world_variable("knocks", "toll * 2")
    gate.set_variable(GATE_ID, "think_every", timedelta(seconds=1))
    assert gate.select("walker") == [WALKER_ID] and gate.picture.ground(2, 0) == Ground.HELD
    gate.step()
    assert gate.select("walker") == [newcomer] and gate.picture.npcs[newcomer].position == (4.25, 0.5)
    assert (gate.picture.ground(2, 1), gate.picture.ground(0, 0)) == (Ground.OPEN, Ground.WALL)
    assert gate.evaluate("world.knocks") == 6
    assert gate.evaluate("think_every", npc=GATE_ID) == timedelta(seconds=1)
    assert isinstance(gate.evaluate("nearest(walker)", npc=GATE_ID), Id)


def test_a_spawn_on_a_wall_that_is_still_to_come_is_refused(gate):
    gate.set_wall(4, 0)
    with pytest.raises(Refused, match="wall"):
        gate.spawn("walker", (4.5, 0.5))
    newcomer = gate.spawn("walker", (5.5, 0.5))
    gate.step()
    assert gate.picture.npcs[newcomer].position == (5.5, 0.5)


def test_a_param_changes_the_rules_and_the_scene(gate):
    gate.set_param("toll", 0)
    gate.send_event("gate", "knock")
    gate.step()
    assert gate.picture.npcs[GATE_ID].state == "gate.open"
    assert [(param.name, param.text) for param in gate.picture.scene.params] == [("toll", "0")]
    gate.seek(0)
    assert gate.evaluate("toll") == 3


def test_a_steered_npc_walks_round_walls(gate):
    gate.take_over(WALKER_ID)
    gate.steer(WALKER_ID, (5.5, 1.5))
    gate.step()
    assert list(gate.picture.snapshot.routes[0].points[-2:]) == [5.5, 1.5]
    assert gate.inspect(WALKER_ID).controlled and gate.inspect(WALKER_ID).route[0].y == 2.5
    gate.step(100)
    assert gate.picture.npcs[WALKER_ID].position == (5.5, 1.5) and gate.inspect(WALKER_ID).arrived


def test_refusals_give_a_reason_and_change_nothing(gate):
    for ask, reason in [
        (lambda: gate.send_event(0, "knok"), "knock"),
        (lambda: gate.send_event("gat", "knock"), "gate"),
        (lambda: gate.send_event(0, "knock", math.inf), "inf"),
        (lambda: gate.remove(7), "no NPC 7"),
        (lambda: gate.set_variable(0, "paid", True), "number"),
        (lambda: gate.set_variable(0, "speed", -1), "negative"),
        (lambda: gate.set_param("tol", 1), "toll"),
        (lambda: gate.set_param("toll", "3s"), "toll"),
        (lambda: gate.spawn("walker", (2.5, 1.5)), "wall"),
        (lambda: gate.spawn("walker", (math.nan, 1e300)), "nan"),
        (lambda: gate.set_wall(-1, 0), "off the map"),
        (lambda: gate.request(wire.Request(command={})), "command"),
        (lambda: gate.seek(1), "0 to 0"),
        (lambda: gate.set_speed(math.nan), "speed"),
        (lambda: gate.view(wire.View(rate=-1)), "rate"),
        (lambda: gate.inspect(2 ** 32 - 1), "no NPC"),
        (lambda: gate.evaluate("1 / 0"), "zero"),
        (lambda: gate.evaluate("despawn()", npc=0), "despawn"),
        (lambda: gate.evaluate("(" * 20_000), "deep"),
        (lambda: gate.select("gate where it.pad > 0"), "paid"),
        (lambda: gate.add_breakpoint(wire.Breakpoint(enters_state="gate.opn")), "gate.open"),
        (lambda: gate.add_breakpoint(wire.Breakpoint(takes_transition=3)), "no transition"),
        (lambda: gate.add_breakpoint(wire.Breakpoint(expectation_fails="one nock is enough")), "one knock"),
        (lambda: gate.remove_breakpoint(4), "no breakpoint"),
    ]:
        with pytest.raises(Refused, match=reason):
            ask()
    gate.step(5)
    assert hash_of(gate) == npcsim_json("run", GATE, "--ticks", 5)["hash"]


def test_an_inspection_has_timers_and_past_transitions_with_their_causes(gate):
    open_gate(gate)
    gate.step(60)
    open_gate(gate)
    gate.step()
    inspection = gate.inspect(GATE_ID)
    assert [(taken.tick, taken.cause) for taken in inspection.taken] == [(1, "knock"), (51, "after"), (61, "knock")]
    assert [timer.due_tick for timer in inspection.timers] == [111]
    assert {variable.name: variable.text for variable in inspection.variables}["paid"] == "3"
    gate.seek(55)
    assert [taken.tick for taken in gate.inspect(GATE_ID).taken] == [1, 51]


def test_why_not_names_ignored_events_and_failed_guards_with_what_they_saw(gate):
    for event in ["knock", "knock", "slam"]:
        gate.send_event(GATE_ID, event)
        gate.step()
    guard, ignored = gate.picture.snapshot.inspection.why_not
    assert (guard.event, guard.times, guard.tick) == ("knock", 2, 2)
    assert gate.picture.scene.transitions[guard.transition].guard == "paid >= toll"
    assert {value.name: value.text for value in guard.seen} == {"paid": "0", "toll": "3"}
    assert ignored.event == "slam" and not ignored.HasField("transition")


def test_why_not_names_a_move_that_found_no_way(serve):
    cell = write("cell.toml", """map = { rows = ".#." }
        machine.captive.think = "go_to(cell(2, 0))"
        spawn = [{ machine = "captive", at = [0, 0] }]""")
    with connect(serve(cell, "--paused")) as client:
        client.view(wire.View(rate=0, inspect=wire.Inspect(npc=0)))
        client.step(10)
        refused, = client.picture.snapshot.inspection.why_not
        assert (refused.refused_move, refused.times) == ("go_to", 2)
        assert {value.name: value.text for value in refused.seen} == {"place": "(2.5, 0.5)"}


def test_a_breakpoint_stops_at_each_entry_that_the_log_of_transitions_has(serve):
    npcsim("run", "monster", "--ticks", 1500, "--transitions", "log.csv")
    entries = {}
    for row in read_csv("log.csv"):
        if row["to"] == "annoyed":
            entries.setdefault(int(row["tick"]), int(row["id"]))
    assert len(entries) > 3
    with connect(serve("monster", "--paused", "--speed", 1000)) as client:
        client.add_breakpoint(wire.Breakpoint(enters_state="monster.annoyed"))
        for tick, npc in entries.items():
            client.resume()
            halt = client.wait_for_halt()
            assert (halt.cause, halt.tick, halt.npc, client.status.paused) == (wire.Halt.BREAKPOINT, tick, npc, True)


@pytest.mark.parametrize("breakpoint, tick, npc", [
    ({"enters_state": "gate.shut"}, 51, GATE_ID),
    ({"enters_state": "gate.shut", "npc": WALKER_ID}, None, None),
    ({"enters_state": "gate"}, None, None),
    ({"enters_state": "walker"}, 61, 2),
    ({"takes_transition": 2, "npc": GATE_ID}, 51, GATE_ID),
    ({"condition": {"expression": "time >= 200ms"}}, 10, None),
    ({"condition": {"expression": "time >= 0s"}}, None, None),
    ({"condition": {"expression": "x > 4", "subjects": "walker"}}, 61, 2),
    ({"condition": {"expression": "paid == 3"}, "npc": GATE_ID}, 1, GATE_ID),
    ({"expectation_fails": "one knock is enough"}, 61, None),
])
def test_each_kind_of_breakpoint(gate, breakpoint, tick, npc):
    open_gate(gate)
    gate.step(60)
    open_gate(gate)
    gate.spawn("walker", (4.5, 0.5))
    gate.step(10)
    gate.seek(0)
    number = gate.add_breakpoint(wire.Breakpoint(**breakpoint))
    assert gate.step(70) == (tick or 70)
    assert gate.status.halt.breakpoint_id == (number if tick else 0)
    assert (gate.status.halt.npc if gate.status.halt.HasField("npc") else None) == npc


@pytest.mark.parametrize("npc, hit", [(None, 0), (1, 1)])
def test_a_breakpoint_on_a_transition_without_a_target_names_the_npc(serve, npc, hit):
    write("bells.toml", """map = { size = [4, 4] }
        [machine.bell]
        on.ring = { do = "speed = 1" }
        [[spawn]]
        machine = "bell"
        count = 2""")
    with connect(serve("bells.toml", "--paused")) as client:
        client.add_breakpoint(wire.Breakpoint(takes_transition=0, npc=npc))
        client.send_event("bell", "ring")
        assert client.step(9) == 1 and client.status.halt.HasField("npc") and client.status.halt.npc == hit


def test_a_breakpoint_leaves_with_its_client(serve):
    server = serve("tag", "--paused")
    with connect(server) as stayer:
        with connect(server) as leaver:
            leaver.add_breakpoint(wire.Breakpoint(condition={"expression": "time > 0s"}))
            assert len(stayer.receive().status.breakpoints) == 1
        assert len(stayer.receive().status.breakpoints) == 0
        assert stayer.step(5) == 5


def test_inspecting_and_breakpoints_change_no_hash(serve):
    with connect(serve("monster", "--paused")) as client:
        for breakpoint in [{"enters_state": "monster.rage"}, {"takes_transition": 0}, {"expectation_fails": ""},
                           {"condition": {"expression": "count(player, 2) > 0", "subjects": "monster"}}]:
            client.add_breakpoint(wire.Breakpoint(**breakpoint))
        stops = 0
        while client.tick < 600:
            npc = 44 - stops % 8
            client.view(wire.View(routes=True, taken=True, inspect=wire.Inspect(npc=npc, sight_radius=9)))
            client.evaluate("nearest_visible(any, 9)", npc=npc)
            client.select("monster where it.health < 100")
            client.chart()
            client.step(min(25, 600 - client.tick))
            stops += client.status.HasField("halt")
        assert stops > 8
        assert hash_of(client) == npcsim_json("run", "monster", "--ticks", 600)["hash"]


def test_the_past_is_kept_within_the_memory_budget(serve):
    with connect(serve("tag", "--paused", "--set", "npcs=1000", "--rewind-mb", 1)) as client:
        client.view(wire.View(rate=0))
        client.step(2000)
        expected = hash_of(client)
        first = client.picture.snapshot.first_tick
        assert 0 < first < 1900
        with pytest.raises(Refused, match="out of reach"):
            client.seek(first - 1)
        client.seek(first)
        client.step(2000 - first)
        assert hash_of(client) == expected


def test_the_chart_follows_the_run_and_forgets_a_dropped_future(gate):
    open_gate(gate)
    gate.step(70)
    chart = gate.chart()
    counts = {gate.picture.scene.states[counts.state].name: list(counts.values) for counts in chart.states}
    assert list(chart.ticks) == list(range(0, 71, 10))
    assert counts["gate.open"] == [0, 1, 1, 1, 1, 1, 0, 0] and list(chart.metrics[0].values) == [0] + [1] * 7
    gate.seek(25)
    gate.remove(WALKER_ID)
    assert list(gate.chart().ticks) == [0, 10, 20]
    gate.step(12_000)
    assert 256 <= len(gate.chart().ticks) <= 512


FAULTY = """map = { size = [4, 4] }
[machine.clerk]
vars = { share = 0, heirs = 0 }
after = { delay = "200ms", do = "share = 100 / heirs" }
[[spawn]]
machine = "clerk"
count = 1
"""


def test_an_error_pauses_for_a_controlling_client_who_can_mend_it(serve):
    server = serve(write("faulty.toml", FAULTY), "--paused", "--record", "run.npcrec")
    with connect(server) as client:
        client.resume()
        halt = client.wait_for_halt()
        assert (halt.cause, halt.tick, halt.npc) == (wire.Halt.RUN_ERROR, 10, 0)
        assert "faulty.toml:4:" in halt.text and client.evaluate("heirs", npc=0) == 0
        with pytest.raises(Refused, match="zero"):
            client.step()
        client.set_variable(0, "heirs", 4)
        assert client.step(5) == 14 and client.evaluate("share", npc=0) == 25
        expected = hash_of(client)
    server.stop()
    assert npcsim_json("replay", "run.npcrec")["hash"] == expected


def test_with_no_past_to_go_back_to_a_failed_world_can_still_be_inspected(serve):
    with connect(serve(write("faulty.toml", FAULTY), "--paused", "--rewind-mb", 0)) as client:
        with pytest.raises(Refused, match="zero"):
            client.step(20)
        for go_on in (client.step, client.resume):
            with pytest.raises(Refused, match="go back"):
                go_on()
        assert client.evaluate("heirs", npc=0) == 0


def test_an_error_ends_the_server_once_no_controlling_client_is_there(serve):
    server = serve(write("faulty.toml", FAULTY), "--paused")
    with connect(server, read_only=True) as watcher:
        with connect(server) as client:
            client.resume()
            client.wait_for_halt()
        assert watcher.wait_for_halt().cause == wire.Halt.RUN_ERROR
        server.wait(status=2)
    assert "faulty.toml:4:" in refusal("serve", "faulty.toml", "--listen", ":0")
