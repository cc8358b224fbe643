"""The npcsim engine inside this process: load a Scenario, and step a World of it."""
from .description import Grid, State, Terrain, Variable
from .errors import BusyError, ClosedError, Error, RunError
from .events import Emit, Message, Transition
from .library import version
from .natives import Call
from .scenario import Scenario
from .values import Npc, Point, Value
from .view import UNITS_IN_CELL, View
from .world import World

__version__ = version()
__all__ = ["BusyError", "Call", "ClosedError", "Emit", "Error", "Grid", "Message", "Npc", "Point", "RunError",
           "Scenario", "State", "Terrain", "Transition", "UNITS_IN_CELL", "Value", "Variable", "View", "World"]
