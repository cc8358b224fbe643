"""The parts of a scenario, as plain values."""
from collections.abc import Sequence
from ctypes import c_char_p
from datetime import timedelta
from typing import Any, NamedTuple

import numpy
from numpy.typing import ArrayLike

from . import structs
from .errors import Error
from .library import decode
from .values import Npc, Point, to_text

_TYPES: dict[int, type] = {structs.NIL: Npc, structs.BOOLEAN: bool, structs.NUMBER: float, structs.DURATION: timedelta,
                           structs.POINT: Point, structs.NPC: Npc, structs.NAME: str}


class State(NamedTuple):
    """A machine is a state without a parent. `ids` holds its own id and those of all states inside it."""
    name: str
    color: int
    machine: str
    parent: str | None
    ids: range


class Variable(NamedTuple):
    """`machine` is None for one of [world], and `values` are those of its enum."""
    name: str
    machine: str | None
    type: type
    values: tuple[str, ...]
    writable: bool


class Terrain(NamedTuple):
    name: str
    walk: bool
    see: bool


class Grid(NamedTuple):
    """A map as rows of indices into `terrains`. Without those, 0 is ground and all else is wall."""
    cells: ArrayLike
    terrains: Sequence[str] | None = None


def to_texts(texts: Sequence[str]) -> Any:
    if isinstance(texts, str):
        raise TypeError(f"expected a list of names, not {texts!r}")
    return (c_char_p * len(texts))(*map(to_text, texts))


def from_texts(texts: Any, count: int) -> tuple[str, ...]:
    return tuple(map(decode, texts[:count]))


def to_grid(grid: Grid) -> structs.Grid:
    cells = numpy.asarray(grid.cells)
    if cells.ndim != 2 or cells.dtype.kind not in "biu" or ((cells < 0) | (cells > 255)).any():
        raise Error("a grid's cells must be rows of whole numbers from 0 to 255")
    result = structs.Grid(width=cells.shape[1], height=cells.shape[0], cells=cells.astype(numpy.uint8).tobytes())
    if grid.terrains is not None:
        result.terrains, result.terrain_count = to_texts(grid.terrains), len(grid.terrains)
    return result


def states_of(description: structs.Description) -> tuple[State, ...]:
    states = description.states[:description.state_count]
    names = [decode(state.name) for state in states]
    return tuple(State(names[number], state.color, names[state.machine],
                       None if state.parent == structs.NO_STATE else names[state.parent], range(number, state.end))
                 for number, state in enumerate(states))


def variables_of(description: structs.Description) -> tuple[Variable, ...]:
    return tuple(Variable(decode(it.name),
                          None if it.machine == structs.NO_STATE else decode(description.states[it.machine].name),
                          _TYPES[it.type], from_texts(it.values, it.value_count), bool(it.writable))
                 for it in description.variables[:description.variable_count])


def terrains_of(description: structs.Description) -> tuple[Terrain, ...]:
    return tuple(Terrain(decode(it.name), bool(it.walk), bool(it.see))
                 for it in description.terrains[:description.terrain_count])
