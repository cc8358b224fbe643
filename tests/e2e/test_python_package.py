"""The Python package, in this process, over the library that was just built."""
import copy
import ctypes
import gc
import json
import os
import random
import re
import subprocess
import sys
import threading
import weakref
from datetime import timedelta
from pathlib import Path

import numpy
import pytest

from harness import (AFFORDABLE_BUILT_INS, DEBUG_LIBRARY, LIBRARY, NPCSIM, PATIENCE_SECONDS, SANITIZED, SOURCE,
                     examples_of, npcsim_json, output_of, write)

if SANITIZED:
    pytest.skip("a sanitized library needs a sanitized program", allow_module_level=True)
os.environ["NPCSIM_LIBRARY"] = str(LIBRARY)
sys.path.insert(0, str(SOURCE / "bindings/python"))
import npcsim  # noqa: E402
from npcsim import Npc, Scenario, World, library, structs  # noqa: E402

FARM = """
rules = 2
map = { size = [12, 6] }
terrain.mud = { cost = 3 }
enums.job = ["idle", "herding"]
params = { pace = 2, rest = "1s", keen = false }
world = { barks = 0 }
functions = { "ask(what)" = "0" }

[machine.dog]
initial = "asleep"
vars = { food = 5, nap = "2s", loyal = true, home = "here", friend = "nil", job = "idle" }
fov = 120

[machine.dog.asleep]
color = "#102030"
on.whistle = { to = "awake", do = "emit(bark, value); world.barks += 1" }
on.ask = { do = "food = ask(value)" }

[machine.dog.awake]
enter = "speed = pace"
on.dig = { do = "set_terrain(here, mud); spawn(flea); despawn()" }

[machine.flea]

[[spawn]]
machine = "dog"
at = [1, 1]

[[spawn]]
machine = "flea"
at = [9, 4]
"""
DOG, FLEA = 0, 1


def farm(ask=None, **options):
    return World(Scenario(text=FARM, functions={"ask": ask} if ask else {}), **options)


def run(world, ticks):
    for _ in range(ticks):
        world.step()
    return world


def ask_the_host(world):
    world.send(DOG, "ask")
    world.step()


@pytest.mark.parametrize("name", AFFORDABLE_BUILT_INS)
def test_a_built_in_gives_its_golden_hash(name):
    assert run(World(name), 3000).hash() == json.loads((SOURCE / "tests/e2e/golden.json").read_text())[name]["hash"]


def test_the_scripted_session_gives_its_hash():
    folder = SOURCE / "tests/api/session"
    world = World(folder, seed=7)
    thief = world.spawn("thief", (2.5, 2.5))
    world.take_over(thief)
    world.place(thief, (3.25, 8.5), facing=90)
    run(world, 20).steer(thief, (20.5, 10.5))
    world.send(0, "whistle", 3)
    world.send_all("guard", "whistle", 1)
    run(world, 30).set_wall((12, 6))
    world.set_terrain((5, 5), "mud")
    world.set(thief, "gold", 12.5)
    world.set(None, "alarm", 2)
    world.set_param("sight", 7)
    run(world, 30).send(thief, "loot", 4)
    save = world.save()
    run(world, 10).restore(save)
    run(world, 40).reload(Scenario(folder / "edited.toml"))
    world.remove(1)
    assert run(world, 70).hash() == (folder / "hash.txt").read_text().strip()


def test_the_declarations_agree_with_the_header():
    header = (SOURCE / "bindings/c/npcsim.h").read_text()
    calls = re.findall(r"NPCSIM_API npcsim_status npcsim_(\w+)\(([^)]*)\)", header)
    assert {name: len(arguments.split(",")) for name, arguments in calls} == {
        name: len(arguments) for name, arguments in library.ARGUMENTS.items()}

    checks = []
    for name, members in re.findall(r"typedef struct npcsim_(\w+) \{(.*?)\}", header, re.DOTALL):
        struct = getattr(structs, name.title().replace("_", ""))
        checks.append(f"sizeof(npcsim_{name}) == {ctypes.sizeof(struct)}")
        for member, kind in struct._fields_:
            checks.append(f"offsetof(npcsim_{name}, {member}) == {getattr(struct, member).offset}")
            checks.append(f"sizeof(((npcsim_{name}*)0)->{member}) == {ctypes.sizeof(kind)}")
    source = write("layout.c", '#include "npcsim.h"\n' + "".join(f'_Static_assert({it}, "");\n' for it in checks))
    assert len(checks) > 100
    subprocess.run(["cc", "-fsyntax-only", f"-I{SOURCE}/bindings/c", source], check=True)
    assert f'version = "{npcsim.__version__}"' in (SOURCE / "bindings/python/pyproject.toml").read_text()


def test_a_scenario_describes_itself():
    scenario = Scenario(text=FARM, params={"pace": 1e-3, "rest": timedelta(milliseconds=1500), "keen": True})
    assert (scenario.size, scenario.tick_seconds) == ((12, 6), 0.02)
    assert scenario.state("dog.asleep") == ("dog.asleep", 0x102030, "dog", "dog", range(1, 2))
    assert scenario.state("dog").ids == range(3) and scenario.state("dog").parent is None
    assert {("job", "dog", str, ("idle", "herding"), True), ("barks", None, float, (), True)} <= set(scenario.variables)
    assert ("mud", True, True) in scenario.terrains and "whistle" in scenario.events
    assert [World(scenario).evaluate(name) for name in scenario.params] == [
        pytest.approx(1e-3, abs=2**-16), timedelta(seconds=1.5), True]


@pytest.mark.parametrize("name, value, in_column", [
    ("food", 2.5, 2.5), ("nap", timedelta(milliseconds=300), 0.3), ("loyal", False, 0), ("job", "herding", 1),
    ("home", npcsim.Point(3.25, 4), [3.25, 4]), ("friend", Npc(FLEA), FLEA), ("friend", None, -1)])
def test_a_value_of_each_type_comes_back_as_it_went(name, value, in_column):
    world = farm()
    world.set(DOG, name, value)
    world.step()
    assert (world.get(DOG, name), type(world.evaluate(name, DOG))) == (value, type(value))
    column = world.column(name)
    assert column[world.index(DOG)].tolist() == in_column and numpy.isnan(column[world.index(FLEA)]).all()


@pytest.mark.parametrize("call, receiver", [("send", DOG), ("send_all", "dog")])
def test_an_event_keeps_its_sender_through_a_save(call, receiver):
    world = farm()
    getattr(world, call)(receiver, "whistle", sender=FLEA)
    world.restore(world.save())
    world.step()
    assert world.transitions() == [(DOG, "dog.asleep", "dog.awake", "whistle", FLEA)]


def test_commands_act_and_each_tick_lists_what_happened():
    world = farm()
    pup = world.spawn("dog", (5.5, 2.5))
    world.place(pup, numpy.array([6.5, 3.5]), facing=90)
    world.send_all("dog", "whistle", 7)
    world.remove(FLEA)
    world.step()
    assert (world.born(), world.died(), world.tick, len(world), FLEA in world) == ([pup], [FLEA], 1, 2, False)
    assert world.emitted() == [(DOG, "bark", 7), (pup, "bark", 7)] and world.get(None, "barks") == 2
    assert world.transitions() == [(npc, "dog.asleep", "dog.awake", "whistle", None) for npc in (DOG, pup)]
    assert world.positions()[world.index(pup)].tolist() == [6.5, 3.5] and world.get(pup, "facing") == 90
    assert world.active_states(pup) == ["dog.awake"] and set(world.states()) == {2}

    world.take_over(DOG)
    world.steer(DOG, (9.5, 1.5))
    world.set_wall((0, 5))
    world.send(pup, "dig")
    world.step()
    assert world.route(DOG) == [(9.5, 1.5)] and sorted(world.changed_cells()) == [(0, 5), (6, 3)]
    assert world.column("velocity")[world.index(DOG)].tolist() == [pytest.approx(2, abs=0.01), 0]
    assert [world.scenario.terrains[world.terrain()[y, x]].name for x, y in [(0, 5), (6, 3), (1, 1)]] == [
        "wall", "mud", "ground"]
    world.steer(DOG, None)
    assert run(world, 1).route(DOG) == []


def test_a_world_without_npcs_has_empty_arrays():
    world = World(Scenario(text="[machine.ghost]"))
    assert (world.ids().shape, world.positions().shape, world.view().x.shape) == ((0,), (0, 2), (0,))


def test_a_save_goes_on_as_the_unbroken_world():
    world = run(World("wolves", seed=3), 100)
    save = world.save()
    later = run(world, 100).hash()
    assert run(World("wolves", save=bytearray(save)), 100).hash() == later
    world.restore(save)
    assert run(world, 100).hash() == later


def test_new_rules_bring_their_own_names_and_functions():
    world = farm(lambda call: 1)
    world.set_param("pace", 7)
    assert world.scenario.params["pace"] == "7" and world.column("food").shape == (2,)
    edited = FARM.replace("[machine.dog]", "[machine.cat]\n[machine.dog]").replace('home = "here"', "home = 1")
    assert world.column("home").shape == (2, 2)
    world.reload(Scenario(text=edited, functions={"ask": lambda call: 2}))
    gc.collect()
    ask_the_host(world)
    assert (world.get(DOG, "food"), world.active_states(DOG), world.column("home").shape) == (2, ["dog.asleep"], (2,))


def test_files_come_from_a_pack_and_a_map_from_an_array():
    pack = {"game/main.toml": b'include = ["../farm.toml"]\nscript = "a.lua"', "farm.toml": FARM.encode(),
            "game/a.lua": b"function hello() print('hi') return 1 end"}
    cells = numpy.zeros((16, 5), int).T  # not in C's order
    cells[0, 15] = 1
    world = World(Scenario("game/main.toml", read_file=pack.__getitem__, map=npcsim.Grid(cells, ["ground", "mud"])))
    assert world.scenario.size == (16, 5) and world.evaluate("terrain(cell(15, 0))") == "mud"
    del pack["farm.toml"]
    with pytest.raises(npcsim.Error, match=r"main.toml:1:.*farm.toml"):
        Scenario("game/main.toml", read_file=pack.get)
    with pytest.raises(npcsim.Error, match="cannot read 'main.toml': ZeroDivisionError"):
        Scenario("main.toml", read_file=lambda path: 1 / 0)


def test_a_native_function_gets_its_caller_and_arguments_on_any_thread():
    text = """enums.mood = ["calm", "cross"]
              machine.ant.vars = { mood = "calm" }
              machine.ant.think = 'if id % 25 == 5 then mood = judge(id, here, self, 2s, "word", true) end'
              spawn = [{ machine = "ant", count = 50000 }]"""
    calls, threads, several = {}, set(), threading.Event()

    def judge(call):
        calls[call.npc] = call
        threads.add(threading.get_ident())
        if len(threads) > 1 or not several.wait(PATIENCE_SECONDS):
            several.set()
        return "".join(["cr", "oss"] if call.npc % 2 else ["ca", "lm"])

    world = run(World(Scenario(text=text, functions={"judge": judge}), threads=3), 20)
    assert len(threads) > 1 and (world.column("mood") == (world.ids() % 50 == 5)).all()
    assert calls[5].arguments == (5, world.evaluate("here", 5), Npc(5), timedelta(seconds=2), "word", True)


def test_a_view_is_the_worlds_own_memory_and_holds_the_world_still():
    world = World("tag")
    assert numpy.shares_memory(world.view().x, world.view().x)
    assert (numpy.stack([world.view().x, world.view().y], 1) / npcsim.UNITS_IN_CELL == world.positions()).all()
    save, part = world.save(), world.view().ids[2:5].reshape(3, 1)
    with pytest.raises(ValueError):
        part.flags.writeable = True
    for advance in (world.step, world.close, lambda: world.restore(save), lambda: world.set_param("sight", 1),
                    lambda: world.reload(Scenario("tag"))):
        with pytest.raises(npcsim.BusyError, match="view"):
            advance()
    del part
    assert run(world, 1).tick == 1


def test_an_array_of_a_view_keeps_its_world_alive():
    world = World("tag")
    ids, expected, alive = world.view().ids, world.ids(), weakref.ref(world)
    del world
    gc.collect()
    assert alive() is not None and (ids == expected).all()
    del ids
    assert alive() is None


def test_a_step_releases_the_gil():
    """With so long a turn, the other thread can run only if this one gives way."""
    world, go, refusals = World(Scenario("tag", params={"npcs": 20000})), threading.Event(), []

    def intrude():
        go.wait()
        try:
            world.hash()
        except npcsim.BusyError as refusal:
            refusals.append(refusal)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE_SECONDS)
    try:
        other = threading.Thread(target=intrude)
        other.start()
        go.set()
        for _ in range(10000):
            if not refusals:
                world.step()
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert refusals


@pytest.mark.parametrize("call, error, cause", [
    ("world.send(77, 'whistle')", npcsim.Error, "77"),
    ("world.get(-1, 'barks')", npcsim.Error, "id must be from 0"),
    ("world.remove(2**32)", npcsim.Error, "id must be from 0"),
    ("world.remove(0.5)", TypeError, "integer"),
    ("world.set_wall((2**32 + 1, 1))", npcsim.Error, "coordinate"),
    ("world.set_terrain((1, 1), 'lava')", npcsim.Error, "lava"),
    ("world.spawn('dog\\0cat', (1, 1))", npcsim.Error, "zero character"),
    ("world.spawn('dog', (1, 1, 1))", TypeError, "point"),
    ("world.spawn('dog', (float('nan'), 1))", npcsim.Error, "nan"),
    ("world.set(0, 'food', {})", TypeError, "no value like"),
    ("world.set(0, 'friend', 1)", npcsim.Error, "friend"),
    ("world.column('fod')", npcsim.Error, "fod"),
    ("world.route(9)", npcsim.Error, "no NPC 9"),
    ("world.evaluate('1 +')", npcsim.Error, "expected a value"),
    ("world.set_param('pace', float('inf'))", npcsim.Error, "inf"),
    ("world.restore(b'')", npcsim.Error, "save"),
    ("world.restore(100)", TypeError, "bytes"),
    ("world.record('game.npcrec')", npcsim.Error, "debug library"),
    ("copy.copy(world)", TypeError, "save"),
    ("copy.deepcopy(world.scenario)", TypeError, "load it again"),
    ("World('tag', seed=-1)", npcsim.Error, "seed"),
    ("Scenario('missing.toml')", npcsim.Error, "missing.toml"),
    ("Scenario('tag', walls='rocks')", TypeError, "list of names"),
    ("Scenario('tag', functions={'f': 3})", TypeError, "'f' cannot be called"),
    ("Scenario('tag', map=npcsim.Grid([[0, 256]]))", npcsim.Error, "0 to 255"),
    ("Scenario('tag', map=npcsim.Grid([[0.5]]))", npcsim.Error, "whole numbers")])
def test_a_mistake_names_its_cause_and_changes_nothing(call, error, cause):
    world = farm()
    with pytest.raises(error, match=cause):
        eval(call, {"world": world, "copy": copy, "npcsim": npcsim, "World": World, "Scenario": Scenario})
    assert run(world, 2).hash() == run(farm(), 2).hash()


def test_a_damaged_save_is_refused():
    world, draw = run(World("guards"), 50), random.Random(1)
    save, before = world.save(), world.hash()
    for _ in range(100):
        damaged = bytearray(save)
        damaged[draw.randrange(len(save))] ^= 1 << draw.randrange(8)
        for attempt in (damaged, save[:draw.randrange(len(save))]):
            with pytest.raises(npcsim.Error, match="save"):
                world.restore(attempt)
    assert world.hash() == before


def test_a_closed_world_says_so():
    with farm() as world:
        positions = world.positions()
    world.close()
    for call in (world.step, world.hash, world.view, world.positions, world.save):
        with pytest.raises(npcsim.ClosedError):
            call()
    assert positions.tolist() == [[1.5, 1.5], [9.5, 4.5]]


def test_an_exception_in_a_function_is_the_cause_of_the_failed_step_and_a_save_mends_it():
    world = farm(lambda call: {}["key"])
    save = world.save()
    with pytest.raises(npcsim.RunError, match=r"scenario.toml:\d+.*KeyError: 'key'") as failure:
        ask_the_host(world)
    assert isinstance(failure.value.__cause__, KeyError)
    world.restore(save)
    assert run(world, 1).tick == 1


@pytest.mark.parametrize("call", ["step", "close", "hash", "view", "save"])
def test_a_function_cannot_use_the_world_that_calls_it(call):
    world = farm(lambda _: getattr(world, call)())
    with pytest.raises(npcsim.RunError, match="BusyError"):
        ask_the_host(world)
    assert len(world) == 2


def test_a_failing_npc_can_be_halted_but_ctrl_c_still_gets_through():
    world = farm(lambda call: Path(), halt_failing_npcs=True)
    ask_the_host(world)
    assert [npc for npc, text in world.halted() if "no value like" in text] == [DOG]

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask_the_host(farm(interrupt, halt_failing_npcs=True))


def test_the_wheel_installs_with_its_library_and_runs_the_manuals_examples():
    output_of(SOURCE / "packaging/build-wheel", "linux_" + os.uname().machine, "wheels", LIBRARY)
    output_of(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", "site",
              *Path("wheels").iterdir())
    [metadata] = Path("site").glob("*/METADATA")
    assert re.findall(r"Requires-Dist: (\w+)", metadata.read_text()) == ["numpy"]
    assert Path("site/npcsim/py.typed").exists()
    code, shown = ("".join(parts) for parts in zip(*examples_of("python.md", "python")))
    assert output_of(sys.executable, "-c", code, env={"PYTHONPATH": "site"}) == shown


def test_with_the_debug_library_a_game_records_itself_and_is_watched():
    game = f"""
import npcsim, select, sys
scenario = npcsim.Scenario(text={FARM!r}, functions={{"ask": lambda call: call.tick * 3}})
with npcsim.World(scenario) as world:
    world.record("game.npcrec")
    print(world.listen("127.0.0.1:0"), flush=True)
    while not select.select([sys.stdin], [], [], 0.01)[0]:
        world.serve()
    for _ in range(20):
        world.send(0, "ask")
        world.step()
    print(world.hash(), world.get(0, "food"))
"""
    environment = {"PYTHONPATH": str(SOURCE / "bindings/python"), "NPCSIM_LIBRARY": str(DEBUG_LIBRARY)}
    with subprocess.Popen([sys.executable, "-B", "-c", game], env=environment, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as process:
        output_of(NPCSIM, "ping", f"127.0.0.1:{int(process.stdout.readline())}")
        assert process.communicate("", PATIENCE_SECONDS)[0].split() == [
            npcsim_json("replay", "game.npcrec")["hash"], "60.0"]
