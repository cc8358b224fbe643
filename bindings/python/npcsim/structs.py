"""The types of npcsim.h. Each is named as there, without the prefix."""
from ctypes import (CFUNCTYPE, POINTER, Structure, c_char_p, c_double, c_int32, c_size_t, c_uint8, c_uint16, c_uint32,
                    c_uint64, c_void_p)

NO_NPC = 0xFFFFFFFF
NO_STATE = 0xFFFF
OK, REFUSED, ARGUMENT, HANDLE, BUFFER, BUSY, RUN, MEMORY = range(8)
NIL, BOOLEAN, NUMBER, DURATION, POINT, NPC, NAME = range(7)


class Point(Structure):
    _fields_ = [("x", c_double), ("y", c_double)]


class Cell(Structure):
    _fields_ = [("x", c_int32), ("y", c_int32)]


class Value(Structure):
    _fields_ = [("type", c_int32), ("npc", c_uint32), ("number", c_double), ("point", Point), ("name", c_char_p)]


class Call(Structure):
    _fields_ = [("npc", c_uint32), ("tick", c_uint32), ("arguments", POINTER(Value)), ("argument_count", c_size_t)]


Function = CFUNCTYPE(c_int32, c_void_p, POINTER(Call), POINTER(Value))
FileReader = CFUNCTYPE(c_int32, c_void_p, c_char_p, POINTER(c_char_p), POINTER(c_size_t))


class Native(Structure):
    _fields_ = [("name", c_char_p), ("function", Function), ("user", c_void_p)]


class Param(Structure):
    _fields_ = [("name", c_char_p), ("value", c_char_p)]


class Grid(Structure):
    _fields_ = [("width", c_int32), ("height", c_int32), ("cells", c_char_p), ("terrains", POINTER(c_char_p)),
                ("terrain_count", c_size_t)]


class LoadOptions(Structure):
    _fields_ = [("size", c_size_t), ("text", c_char_p), ("params", POINTER(Param)), ("param_count", c_size_t),
                ("natives", POINTER(Native)), ("native_count", c_size_t), ("read_file", FileReader),
                ("read_file_user", c_void_p), ("map", c_char_p), ("grid", POINTER(Grid)), ("level", c_char_p),
                ("walls", POINTER(c_char_p)), ("wall_count", c_size_t), ("rules", c_int32)]


class State(Structure):
    _fields_ = [("name", c_char_p), ("color", c_uint32), ("machine", c_uint16), ("parent", c_uint16), ("end", c_uint16)]


class Variable(Structure):
    _fields_ = [("name", c_char_p), ("values", POINTER(c_char_p)), ("value_count", c_size_t), ("type", c_int32),
                ("machine", c_uint16), ("writable", c_uint8)]


class Terrain(Structure):
    _fields_ = [("name", c_char_p), ("walk", c_uint8), ("see", c_uint8)]


class Description(Structure):
    _fields_ = [("name", c_char_p), ("tick_seconds", c_double), ("width", c_int32), ("height", c_int32),
                ("states", POINTER(State)), ("state_count", c_size_t),
                ("variables", POINTER(Variable)), ("variable_count", c_size_t),
                ("terrains", POINTER(Terrain)), ("terrain_count", c_size_t),
                ("params", POINTER(Param)), ("param_count", c_size_t),
                ("events", POINTER(c_char_p)), ("event_count", c_size_t),
                ("warnings", POINTER(c_char_p)), ("warning_count", c_size_t)]


class WorldOptions(Structure):
    _fields_ = [("size", c_size_t), ("seed", c_uint64), ("threads", c_uint32), ("halt_failing_npcs", c_int32),
                ("list_transitions", c_int32)]


class Npcs(Structure):
    _fields_ = [("count", c_size_t), ("ids", c_void_p), ("states", c_void_p), ("x", c_void_p), ("y", c_void_p)]


class Emit(Structure):
    _fields_ = [("name", c_char_p), ("value", c_double), ("npc", c_uint32)]


class Transition(Structure):
    _fields_ = [("cause", c_char_p), ("npc", c_uint32), ("sender", c_uint32), ("from", c_uint16), ("to", c_uint16)]


class Message(Structure):
    _fields_ = [("text", c_char_p), ("npc", c_uint32)]


class Events(Structure):
    _fields_ = [("emitted", POINTER(Emit)), ("emitted_count", c_size_t),
                ("transitions", POINTER(Transition)), ("transition_count", c_size_t),
                ("born", POINTER(c_uint32)), ("born_count", c_size_t),
                ("died", POINTER(c_uint32)), ("died_count", c_size_t),
                ("halted", POINTER(Message)), ("halted_count", c_size_t),
                ("printed", POINTER(Message)), ("printed_count", c_size_t),
                ("changed_cells", POINTER(Cell)), ("changed_cell_count", c_size_t)]
