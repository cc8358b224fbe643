"""A running simulation."""
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from ctypes import (POINTER, addressof, byref, c_char, c_double, c_int64, c_size_t, c_uint16, c_uint32, c_uint64,
                    c_void_p, sizeof, string_at)
from datetime import timedelta
from typing import Any, NoReturn, SupportsIndex

import numpy
from numpy.typing import NDArray

from . import structs
from .errors import BusyError, ClosedError, Error
from .events import Emit, Message, Transition
from .library import c, check, decode, has_debugger
from .scenario import FilePath, Scenario
from .values import (GivenValue, Npc, Place, Point, Value, from_optional_id, from_value, to_cell, to_expression, to_id,
                     to_integer, to_optional_id, to_point, to_text, to_value)
from .view import View

_FLOAT64 = numpy.dtype(numpy.float64)


class World:
    """A new world at tick 0, or with `save` one that goes on from those bytes.

    With `halt_failing_npcs`, an NPC whose code fails is halted and listed in `halted()`, and the world goes on.
    Commands are checked at once, and applied in order when the next step begins. One thread at a time may use a world.
    """

    _handle: int | None = None

    def __init__(self, scenario: Scenario | FilePath, *, seed: int = 1, threads: int = 1, save: bytes | None = None,
                 halt_failing_npcs: bool = False, list_transitions: bool = True) -> None:
        scenario = scenario if isinstance(scenario, Scenario) else Scenario(scenario)
        options = structs.WorldOptions()
        check(c.npcsim_world_defaults(byref(options), sizeof(options)))
        options.seed = to_integer("the seed", seed, 0, 2**64 - 1)
        options.threads = to_integer("the number of threads", threads, 0, 2**32 - 1)
        options.halt_failing_npcs, options.list_transitions = bool(halt_failing_npcs), bool(list_transitions)

        self._natives = scenario._natives
        # Held from a call until its results are read, so that no other thread can advance the world in between.
        self._lock = threading.Lock()
        self._view: Callable[[], View | None] = lambda: None
        self._listening = False
        self._npcs: structs.Npcs | None = None  # as of this tick, once asked for
        self._npcs_pointer, self._count = POINTER(structs.Npcs)(), c_size_t()
        self._npcs_address, self._count_address = addressof(self._npcs_pointer), addressof(self._count)
        self._forget_rules()

        handle = c_void_p()
        if save is None:
            status = c.npcsim_world_create(scenario._handle, byref(options), byref(handle))
        else:
            data = bytes(memoryview(save))
            status = c.npcsim_world_load(scenario._handle, byref(options), data, len(data), byref(handle))
        self._handle = handle.value
        self._natives.check(status)

    def close(self) -> None:
        """Frees the world now, and ends its recording. A second call does nothing."""
        if self._handle:
            self._take(advancing=True)
            try:
                check(c.npcsim_world_destroy(self._handle))
            finally:
                self._handle = None
                self._lock.release()

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self, destroy: Callable[[int], int] = c.npcsim_world_destroy) -> None:
        if self._handle:
            destroy(self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled: use World(world.scenario, save=world.save())")

    def _take(self, advancing: bool = False) -> None:
        """The caller must then release the lock."""
        if not self._lock.acquire(False):
            raise BusyError("the world is busy: another thread is using it, or this is one of its own callbacks")
        if not self._handle:
            self._lock.release()
            raise ClosedError("the world is closed")
        if advancing and self._view() is not None:
            self._lock.release()
            raise BusyError("the world cannot advance while a view of it, or an array from one, is alive: "
                            "delete it, or keep a copy instead")
        if advancing:
            self._npcs = None

    def _ask_for_npcs(self) -> structs.Npcs:
        check(c.npcsim_world_npcs(self._handle, self._npcs_address))
        npcs = self._npcs = self._npcs_pointer.contents
        return npcs

    def _call(self, function: Callable[..., int], *arguments: object, advancing: bool = False,
              then: Callable[[], Any] = lambda: None) -> Any:
        """`then` reads the results, while they are sure to last."""
        self._take(advancing)
        try:
            if advancing:
                self._forget_rules()
            self._natives.check(function(self._handle, *arguments))
            return then()
        finally:
            self._lock.release()

    def _forget_rules(self) -> None:
        self._scenario: Scenario | None = None
        self._columns: dict[str, tuple[bytes, tuple[int, ...]]] = {}

    def step(self) -> None:
        """Applies the waiting commands and runs one tick, without the GIL."""
        self._take(True)
        try:
            if self._listening:
                self._forget_rules()
            if (status := c.npcsim_world_step(self._handle)) or self._natives.interrupts:
                self._natives.check(status)
        finally:
            self._lock.release()

    # Reading

    @property
    def scenario(self) -> Scenario:
        """The rules in force, which a reload, a restore or a new param changes."""
        if (scenario := self._scenario) is None:
            handle = c_void_p()
            self._call(c.npcsim_world_scenario, byref(handle))
            scenario = Scenario.__new__(Scenario)
            scenario._adopt(handle, self._natives)
            self._scenario = scenario
        return scenario

    @property
    def tick(self) -> int:
        self._call(c.npcsim_world_tick, byref(tick := c_uint32()))
        return tick.value

    def hash(self) -> str:
        """Of the whole state, as `npcsim run` prints it."""
        self._call(c.npcsim_world_hash, byref(number := c_uint64()))
        return f"{number.value:016x}"

    def __len__(self) -> int:
        return len(self.view())

    def __contains__(self, npc: SupportsIndex) -> bool:
        return self.index(npc) is not None

    def index(self, npc: SupportsIndex) -> int | None:
        """Its place in the arrays until the next step, or None if it is not alive."""
        self._call(c.npcsim_world_find, to_id(npc), byref(index := c_int64()))
        return None if index.value < 0 else index.value

    def view(self) -> View:
        """The world's own arrays. The world cannot advance until the View and all arrays from it are gone."""
        self._take()
        try:
            if (view := self._view()) is None:
                view = View(self, self._npcs or self._ask_for_npcs())
                self._view = weakref.ref(view)
            return view
        finally:
            self._lock.release()

    def ids(self) -> NDArray[numpy.uint32]:
        """Of the living NPCs, in the order of all arrays. That order changes: keep ids, not indices."""
        return self.view().ids.copy()

    def states(self) -> NDArray[numpy.uint16]:
        """Indices into `scenario.states`."""
        return self.view().states.copy()

    def positions(self) -> NDArray[numpy.float64]:
        """A row of x and y for each NPC, in cells."""
        return self.column("position")

    def column(self, name: str) -> NDArray[numpy.float64]:
        """A variable, a field such as "facing", "position" or "velocity", written straight into a new array.

        A point takes a row of two. A boolean is 0 or 1, an NPC its id, nil -1, and an enum's value its index in
        `Variable.values`. Where a machine lacks the variable, it is NaN.
        """
        text, row = self._columns.get(name) or self._learn_column(name)
        self._take()
        try:
            column = numpy.empty(((self._npcs or self._ask_for_npcs()).count, *row), _FLOAT64)
            address = addressof(c_char.from_buffer(column.data)) if column.size else None
            check(c.npcsim_world_read_column(self._handle, text, address, column.size, self._count_address))
            return column
        finally:
            self._lock.release()

    def _learn_column(self, name: str) -> tuple[bytes, tuple[int, ...]]:
        types = [it.type for it in self.scenario.variables if it.name == name and it.machine is not None]
        is_point = Point in types if types else name in ("position", "velocity")
        self._columns[name] = to_text(name), (2,) if is_point else ()
        return self._columns[name]

    def _read_list(self, function: Callable[..., int], element: Any, npc: SupportsIndex) -> Any:
        self._take()
        try:
            if (status := function(self._handle, to_id(npc), None, 0, self._count_address)) != structs.BUFFER:
                check(status)
            elements = (element * self._count.value)()
            check(function(self._handle, to_id(npc), elements, len(elements), self._count_address))
            return elements
        finally:
            self._lock.release()

    def route(self, npc: SupportsIndex) -> list[Point]:
        """The waypoints that it has still to walk."""
        return [Point(it.x, it.y) for it in self._read_list(c.npcsim_world_read_route, structs.Point, npc)]

    def active_states(self, npc: SupportsIndex) -> list[str]:
        """The innermost state of each of its active regions."""
        states = self.scenario.states
        return [states[state].name for state in self._read_list(c.npcsim_world_read_states, c_uint16, npc)]

    def terrain(self) -> NDArray[numpy.uint8]:
        """Rows of indices into `scenario.terrains`."""
        cells = numpy.empty(self.scenario.size[::-1], numpy.uint8)
        self._call(c.npcsim_world_read_terrain, cells.ctypes.data, cells.size, self._count_address)
        return cells

    def _ask(self, function: Callable[..., int], npc: SupportsIndex | None, text: str) -> Value:
        value = structs.Value()
        answer: Value = self._call(function, to_optional_id(npc), to_text(text), byref(value),
                                   then=lambda: from_value(value))
        return answer

    def get(self, npc: SupportsIndex | None, name: str) -> Value:
        """A variable or field of the NPC, or with None one of [world]."""
        return self._ask(c.npcsim_world_get, npc, name)

    def evaluate(self, expression: str, npc: SupportsIndex | None = None) -> Value:
        """As a metric would ask it, such as "count(wolf)", or as that NPC would."""
        return self._ask(c.npcsim_world_evaluate, npc, expression)

    # The last tick

    def _events(self, name: str, count: str, convert: Callable[[Any], Any]) -> list[Any]:
        events = POINTER(structs.Events)()
        return list(self._call(c.npcsim_world_events, byref(events), then=lambda: [
            convert(event) for event in getattr(events.contents, name)[:getattr(events.contents, count)]]))

    def emitted(self) -> list[Emit]:
        return self._events("emitted", "emitted_count", lambda it: Emit(Npc(it.npc), decode(it.name), it.value))

    def transitions(self) -> list[Transition]:
        """In the order taken."""
        states = self.scenario.states
        return self._events("transitions", "transition_count", lambda it: Transition(
            Npc(it.npc), states[getattr(it, "from")].name, states[it.to].name, decode(it.cause),
            from_optional_id(it.sender)))

    def born(self) -> list[Npc]:
        return self._events("born", "born_count", Npc)

    def died(self) -> list[Npc]:
        return self._events("died", "died_count", Npc)

    def halted(self) -> list[Message]:
        """Under `halt_failing_npcs`: who failed, and why."""
        return self._events("halted", "halted_count", _message)

    def printed(self) -> list[Message]:
        """By Lua scripts."""
        return self._events("printed", "printed_count", _message)

    def changed_cells(self) -> list[tuple[int, int]]:
        """Whose terrain changed."""
        return self._events("changed_cells", "changed_cell_count", lambda it: (it.x, it.y))

    # Commands

    def spawn(self, state: str, place: Place) -> Npc:
        """`state` is a machine or one of its states. Commands take the new id at once; reading, after the step."""
        self._call(c.npcsim_world_spawn, to_text(state), byref(to_point(place)), byref(npc := c_uint32()))
        return Npc(npc.value)

    def remove(self, npc: SupportsIndex) -> None:
        self._call(c.npcsim_world_remove, to_id(npc))

    def place(self, npc: SupportsIndex, place: Place, facing: float | None = None) -> None:
        """Puts it there, as `teleport` does. `facing` is in degrees."""
        self._call(c.npcsim_world_place, to_id(npc), byref(to_point(place)),
                   None if facing is None else byref(c_double(facing)))

    def take_over(self, npc: SupportsIndex, controlled: bool = True) -> None:
        """While it is controlled, its own calls to move do nothing."""
        self._call(c.npcsim_world_take_over, to_id(npc), bool(controlled))

    def steer(self, npc: SupportsIndex, goal: Place | None) -> None:
        """Sends it along a route to the goal, or with None stops it."""
        self._call(c.npcsim_world_steer, to_id(npc), None if goal is None else byref(to_point(goal)))

    def send(self, npc: SupportsIndex, event: str, value: float = 0, sender: SupportsIndex | None = None) -> None:
        """With a `sender`, as if that NPC had sent it."""
        self._call(c.npcsim_world_send_as, to_optional_id(sender), to_id(npc), to_text(event), c_double(value))

    def send_all(self, selector: str, event: str, value: float = 0, sender: SupportsIndex | None = None) -> None:
        """`selector` is a machine, one of its states, or "any"."""
        self._call(c.npcsim_world_send_all_as, to_optional_id(sender), to_text(selector), to_text(event),
                   c_double(value))

    def set(self, npc: SupportsIndex | None, name: str, value: GivenValue) -> None:
        """A variable or field of the NPC, or with None one of [world]."""
        self._call(c.npcsim_world_set, to_optional_id(npc), to_text(name), byref(to_value(value)))

    def set_wall(self, cell: Iterable[SupportsIndex], wall: bool = True) -> None:
        self._call(c.npcsim_world_set_wall, *to_cell(cell), bool(wall))

    def set_terrain(self, cell: Iterable[SupportsIndex], terrain: str) -> None:
        self._call(c.npcsim_world_set_terrain, *to_cell(cell), to_text(terrain))

    # New rules and saves: in force at once

    def set_param(self, name: str, value: str | bool | float | timedelta) -> None:
        """Text is an expression. The value stays in force through reloads and saves."""
        self._call(c.npcsim_world_set_param, to_text(name), to_expression(value), advancing=True)

    def reload(self, scenario: Scenario) -> None:
        """New rules for the NPCs as they are. States and variables are matched by name."""
        self._take(advancing=True)
        try:
            self._forget_rules()
            status = c.npcsim_world_reload(self._handle, scenario._handle)
            if not status:
                self._natives = scenario._natives
            scenario._natives.check(status)
        finally:
            self._lock.release()

    def save(self) -> bytes:
        """All that is needed to go on, with the waiting commands."""
        data, size = c_void_p(), c_size_t()
        saved: bytes = self._call(c.npcsim_world_save, byref(data), byref(size),
                                  then=lambda: string_at(data, size.value))
        return saved

    def restore(self, save: bytes) -> None:
        """Goes on from a save, under the present scenario."""
        data = bytes(memoryview(save))
        self._call(c.npcsim_world_restore, data, len(data), advancing=True)

    # The debugger

    def record(self, path: FilePath | None) -> None:
        """Records from now on, for `npcsim replay`, until the world is closed or this is called with None."""
        self._call(_debugger("record"), None if path is None else to_text(os.fspath(path)))

    def listen(self, address: str | None, token: str | None = None) -> int:
        """Lets viewers attach at "HOST:PORT", or with None no longer. Gives the port, which 0 leaves to the system."""
        self._call(_debugger("listen"), None if address is None else to_text(address),
                   None if token is None else to_text(token), byref(port := c_uint16()))
        self._listening = address is not None
        return port.value

    def serve(self) -> None:
        """Answers viewers without a step."""
        self._call(_debugger("serve"), advancing=True)


def _message(message: structs.Message) -> Message:
    return Message(from_optional_id(message.npc), decode(message.text))


def _debugger(name: str) -> Any:
    if not has_debugger:
        raise Error(f"'{name}' needs the debug library: set NPCSIM_LIBRARY to the path of libnpcsim_debug.so")
    return getattr(c, f"npcsim_world_{name}")
