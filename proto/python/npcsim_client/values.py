"""The scenario language's values as Python's."""
from datetime import timedelta
from typing import NamedTuple

from . import commands_pb2 as commands


class Point(NamedTuple):
    """In cells. The centre of cell (3, 4) is (3.5, 4.5)."""
    x: float
    y: float


class Id(int):
    """An NPC as a value, where a plain int would be a number."""


class Name(str):
    """A value of an enum, a terrain or an area, where a plain str would be an expression."""


Value = None | bool | Id | float | timedelta | Point | Name


def encode_point(point: tuple[float, float]) -> commands.Point:
    return commands.Point(x=point[0], y=point[1])


def encode_value(value: Value | str) -> commands.Value:
    """A string is a constant expression, such as "sight * 2"."""
    if value is None:
        return commands.Value()
    if isinstance(value, Name):
        return commands.Value(name=value)
    if isinstance(value, str):
        return commands.Value(expression=value)
    if isinstance(value, bool):
        return commands.Value(boolean=value)
    if isinstance(value, Id):
        return commands.Value(npc=value)
    if isinstance(value, timedelta):
        return commands.Value(duration_us=value // timedelta(microseconds=1))
    if isinstance(value, tuple):
        return commands.Value(point=encode_point(value))
    return commands.Value(number=value)


def decode_value(value: commands.Value) -> Value:
    match value.WhichOneof("kind"):
        case "number":
            return value.number
        case "duration_us":
            return timedelta(microseconds=value.duration_us)
        case "boolean":
            return value.boolean
        case "point":
            return Point(value.point.x, value.point.y)
        case "npc":
            return Id(value.npc)
        case "name":
            return Name(value.name)
    return None
