"""Loads the C library: the one in this package, or the file that NPCSIM_LIBRARY names."""
import ctypes
import os
from ctypes import c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path

from . import structs
from .errors import BusyError, ClosedError, Error, RunError

_OWN = Path(__file__).with_name("npcsim.dll" if os.name == "nt" else "libnpcsim.so")
try:
    # CDLL releases the GIL for each call.
    c = ctypes.CDLL(os.environ.get("NPCSIM_LIBRARY") or str(_OWN))
except OSError as failure:
    raise ImportError(f"npcsim cannot load its library: {failure}") from failure

_handle = _pointer = c_void_p
_id = c_uint32
_buffer = [_pointer, c_size_t, _pointer]
ARGUMENTS: dict[str, list[type]] = {
    "load_defaults": [_pointer, c_size_t],
    "scenario_load": [c_char_p, _pointer, _pointer],
    "scenario_destroy": [_handle],
    "scenario_describe": [_handle, _pointer],
    "world_defaults": [_pointer, c_size_t],
    "world_create": [_handle, _pointer, _pointer],
    "world_destroy": [_handle],
    "world_step": [_handle],
    "world_npcs": [_handle, _pointer],
    "world_events": [_handle, _pointer],
    "world_tick": [_handle, _pointer],
    "world_hash": [_handle, _pointer],
    "world_scenario": [_handle, _pointer],
    "world_find": [_handle, _id, _pointer],
    "world_get": [_handle, _id, c_char_p, _pointer],
    "world_evaluate": [_handle, _id, c_char_p, _pointer],
    "world_read_column": [_handle, c_char_p, *_buffer],
    "world_read_route": [_handle, _id, *_buffer],
    "world_read_states": [_handle, _id, *_buffer],
    "world_read_terrain": [_handle, *_buffer],
    "world_spawn": [_handle, c_char_p, _pointer, _pointer],
    "world_remove": [_handle, _id],
    "world_place": [_handle, _id, _pointer, _pointer],
    "world_take_over": [_handle, _id, c_int32],
    "world_steer": [_handle, _id, _pointer],
    "world_send": [_handle, _id, c_char_p, c_double],
    "world_send_all": [_handle, c_char_p, c_char_p, c_double],
    "world_send_as": [_handle, _id, _id, c_char_p, c_double],
    "world_send_all_as": [_handle, _id, c_char_p, c_char_p, c_double],
    "world_set": [_handle, _id, c_char_p, _pointer],
    "world_set_wall": [_handle, c_int32, c_int32, c_int32],
    "world_set_terrain": [_handle, c_int32, c_int32, c_char_p],
    "world_set_param": [_handle, c_char_p, c_char_p],
    "world_reload": [_handle, _handle],
    "world_save": [_handle, _pointer, _pointer],
    "world_load": [_handle, _pointer, c_char_p, c_size_t, _pointer],
    "world_restore": [_handle, c_char_p, c_size_t],
}
has_debugger = hasattr(c, "npcsim_world_record")
if has_debugger:
    ARGUMENTS.update(world_record=[_handle, c_char_p], world_listen=[_handle, c_char_p, c_char_p, _pointer],
                     world_serve=[_handle])
for _name, _arguments in ARGUMENTS.items():
    getattr(c, f"npcsim_{_name}").argtypes = _arguments
c.npcsim_last_error.restype = c.npcsim_version.restype = c_char_p

_ERRORS: dict[int, type[Exception]] = {structs.HANDLE: ClosedError, structs.BUSY: BusyError, structs.RUN: RunError,
                                       structs.MEMORY: MemoryError}


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def version() -> str:
    return decode(c.npcsim_version())


def error_of(status: int) -> Exception:
    """For this thread's last failed call."""
    return _ERRORS.get(status, Error)(decode(c.npcsim_last_error()))


def check(status: int) -> None:
    if status:
        raise error_of(status)
