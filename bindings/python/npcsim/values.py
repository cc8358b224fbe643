"""Values on their way to and from the library. ctypes cuts numbers and texts short in silence, so all are checked."""
import numbers
import operator
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple, SupportsIndex

import numpy

from . import structs
from .errors import Error
from .library import decode


class Npc(int):
    """An NPC's id. As a value, it stands for that NPC, where a plain int is a number."""

    def __repr__(self) -> str:
        return f"Npc({int(self)})"

    def __str__(self) -> str:
        return str(int(self))


class Point(NamedTuple):
    """In cells: x runs right and y down, and the centre of the first cell is (0.5, 0.5)."""
    x: float
    y: float


Place = Iterable[float]
Value = None | bool | float | timedelta | Point | Npc | str
GivenValue = Value | Place


def to_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {text!r}")
    if "\0" in text:
        raise Error(f"{text!r} holds a zero character")
    return text.encode(errors="surrogateescape")


def to_integer(what: str, number: SupportsIndex, lowest: int, highest: int) -> int:
    if not lowest <= (whole := operator.index(number)) <= highest:
        raise Error(f"{what} must be from {lowest} to {highest}, not {whole}")
    return whole


def to_id(npc: SupportsIndex) -> int:
    return to_integer("an NPC's id", npc, 0, structs.NO_NPC - 1)


def to_optional_id(npc: SupportsIndex | None) -> int:
    return structs.NO_NPC if npc is None else to_id(npc)


def from_optional_id(npc: int) -> Npc | None:
    return None if npc == structs.NO_NPC else Npc(npc)


def to_cell(cell: Iterable[SupportsIndex]) -> tuple[int, int]:
    x, y = (to_integer("a cell's coordinate", part, -2**31, 2**31 - 1) for part in cell)
    return x, y


def to_point(place: Place) -> structs.Point:
    try:
        x, y = place
        return structs.Point(x, y)
    except (TypeError, ValueError):
        raise TypeError(f"expected a point (x, y), not {place!r}") from None


def to_value(value: GivenValue) -> structs.Value:
    if value is None:
        return structs.Value()
    if isinstance(value, (bool, numpy.bool_)):
        return structs.Value(type=structs.BOOLEAN, number=float(value))
    if isinstance(value, Npc):
        return structs.Value(type=structs.NPC, npc=to_id(value))
    if isinstance(value, (float, int, numbers.Real)):
        return structs.Value(type=structs.NUMBER, number=float(value))
    if isinstance(value, timedelta):
        return structs.Value(type=structs.DURATION, number=value.total_seconds())
    if isinstance(value, str):
        return structs.Value(type=structs.NAME, name=to_text(value))
    if isinstance(value, (tuple, list, numpy.ndarray)):
        return structs.Value(type=structs.POINT, point=to_point(value))
    raise TypeError(f"a scenario has no value like {value!r}")


def from_value(value: structs.Value) -> Value:
    match value.type:
        case structs.BOOLEAN:
            return bool(value.number)
        case structs.NUMBER:
            return float(value.number)
        case structs.DURATION:
            return timedelta(seconds=value.number)
        case structs.POINT:
            return Point(value.point.x, value.point.y)
        case structs.NPC:
            return from_optional_id(value.npc)
        case structs.NAME:
            return decode(value.name)
    return None


def to_expression(value: str | bool | float | timedelta) -> bytes:
    """A param's value, as `--set` takes it."""
    if isinstance(value, (bool, numpy.bool_)):
        return b"true" if value else b"false"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.6f}s".encode()
    if isinstance(value, (float, int, numbers.Real)):
        return numpy.format_float_positional(value, trim="-").encode()
    return to_text(value)
