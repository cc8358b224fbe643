"""Rules and a map, loaded and checked. Threads and worlds may share one."""
import os
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, byref, c_void_p, pointer, sizeof
from datetime import timedelta
from typing import NoReturn

from . import structs
from .description import (Grid, State, Terrain, Variable, from_texts, states_of, terrains_of, to_grid, to_texts,
                          variables_of)
from .errors import Error
from .library import c, check, decode, error_of
from .natives import FileReader, Files, Function, Natives
from .values import to_expression, to_integer, to_text

FilePath = str | os.PathLike[str]


class Scenario:
    """`path` is a built-in's name, a .toml or .csv file, or a folder with a scenario.toml.

    `text` stands in for that file. `params`, `map`, `level`, `walls` and `rules` are as on the command line, and `map`
    may also be a Grid. `functions` are called from code blocks and Lua. `read_file` takes the disk's place: it gives a
    path's bytes, or for a missing file gives None or raises FileNotFoundError or KeyError.
    """

    name: str
    tick_seconds: float
    size: tuple[int, int]
    states: tuple[State, ...]
    variables: tuple[Variable, ...]
    terrains: tuple[Terrain, ...]
    params: dict[str, str]
    events: tuple[str, ...]
    warnings: tuple[str, ...]
    _handle: int | None = None

    def __init__(self, path: FilePath = "scenario.toml", *, text: str | None = None,
                 params: Mapping[str, str | bool | float | timedelta] = {}, functions: Mapping[str, Function] = {},
                 read_file: FileReader | None = None, map: FilePath | Grid | None = None, level: str | None = None,
                 walls: Sequence[str] = (), rules: int | None = None) -> None:
        natives = Natives(functions)
        options = structs.LoadOptions()
        check(c.npcsim_load_defaults(byref(options), sizeof(options)))
        options.text = None if text is None else to_text(text)
        options.params = (structs.Param * len(params))(*(
            structs.Param(to_text(name), to_expression(value)) for name, value in params.items()))
        options.param_count = len(params)
        options.natives, options.native_count = natives.table, len(functions)
        if isinstance(map, Grid):
            options.grid = pointer(to_grid(map))
        elif map is not None:
            options.map = to_text(os.fspath(map))
        options.level = None if level is None else to_text(level)
        options.walls, options.wall_count = to_texts(walls), len(walls)
        options.rules = 0 if rules is None else to_integer("rules", rules, 1, 2**31 - 1)
        files = None if read_file is None else Files(read_file)
        if files:
            options.read_file = structs.FileReader(files.answer)

        handle = c_void_p()
        status = c.npcsim_scenario_load(to_text(os.fspath(path)), byref(options), byref(handle))
        error = error_of(status) if status else None
        self._handle = handle.value
        if files and files.failure:
            name, failure = files.failure
            if isinstance(failure, Exception):
                raise Error(f"cannot read '{name}': {type(failure).__name__}: {failure}") from failure
            raise failure
        if error:
            raise error
        self._adopt(handle, natives)

    def _adopt(self, handle: c_void_p, natives: Natives) -> None:
        self._handle, self._natives = handle.value, natives
        address = POINTER(structs.Description)()
        check(c.npcsim_scenario_describe(handle, byref(address)))
        it = address.contents
        self.name, self.tick_seconds, self.size = decode(it.name), it.tick_seconds, (it.width, it.height)
        self.states, self.variables, self.terrains = states_of(it), variables_of(it), terrains_of(it)
        self.params = {decode(param.name): decode(param.value) for param in it.params[:it.param_count]}
        self.events, self.warnings = from_texts(it.events, it.event_count), from_texts(it.warnings, it.warning_count)

    def state(self, name: str) -> State:
        """By its whole name, such as "guard.patrol"."""
        for state in self.states:
            if state.name == name:
                return state
        raise Error(f"there is no machine or state called '{name}'")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scenario cannot be copied or pickled: share it, or load it again")

    def __del__(self, destroy: Callable[[int], int] = c.npcsim_scenario_destroy) -> None:
        if self._handle:
            destroy(self._handle)
