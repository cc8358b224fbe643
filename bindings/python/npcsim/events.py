"""What happened in a tick."""
from typing import NamedTuple

from .values import Npc


class Emit(NamedTuple):
    npc: Npc
    name: str
    value: float


class Transition(NamedTuple):
    """`cause` is the event's name, "next", "after" or "script"."""
    npc: Npc
    source: str
    target: str
    cause: str
    sender: Npc | None


class Message(NamedTuple):
    npc: Npc | None
    text: str
