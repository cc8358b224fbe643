"""The world's own arrays, without copies."""
from ctypes import c_char
from typing import Any

import numpy
from numpy.typing import NDArray

from . import structs

UNITS_IN_CELL = 65536

# One type for any length, since making a ctypes type takes longer than a step.
_Memory = c_char * 2**40
_IDS, _STATES, _UNITS = numpy.dtype(numpy.uint32), numpy.dtype(numpy.uint16), numpy.dtype(numpy.int32)


class View:
    """Read-only arrays over the world's memory, all in one order.

    They cannot dangle: each keeps its View alive, a View keeps its world alive, and while a View lives, the world
    refuses to advance or close, as a bytearray refuses to grow under a memoryview.
    """

    __slots__ = ("_world", "_npcs", "__weakref__")

    def __init__(self, world: object, npcs: structs.Npcs) -> None:
        self._world, self._npcs = world, npcs

    def __len__(self) -> int:
        return int(self._npcs.count)

    def _array(self, address: int | None, element: numpy.dtype[Any]) -> NDArray[Any]:
        if not address:
            return numpy.empty(0, element)
        memory: Any = _Memory.from_address(address)
        memory.view = self
        return numpy.frombuffer(memoryview(memory)[:self._npcs.count * element.itemsize].toreadonly(), element)

    @property
    def ids(self) -> NDArray[numpy.uint32]:
        return self._array(self._npcs.ids, _IDS)

    @property
    def states(self) -> NDArray[numpy.uint16]:
        """Indices into Scenario.states: the innermost state, or with regions that of the first."""
        return self._array(self._npcs.states, _STATES)

    @property
    def x(self) -> NDArray[numpy.int32]:
        """In 1/UNITS_IN_CELL of a cell."""
        return self._array(self._npcs.x, _UNITS)

    @property
    def y(self) -> NDArray[numpy.int32]:
        return self._array(self._npcs.y, _UNITS)
