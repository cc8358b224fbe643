# Written by ../generate.
# mypy: ignore-errors
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Cell(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ["place", "remove", "send_event", "set_param", "set_terrain", "set_variable", "set_wall", "set_world_variable", "spawn", "steer", "take_over"]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    SEND_EVENT_FIELD_NUMBER: _ClassVar[int]
    SET_PARAM_FIELD_NUMBER: _ClassVar[int]
    SET_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    SET_VARIABLE_FIELD_NUMBER: _ClassVar[int]
    SET_WALL_FIELD_NUMBER: _ClassVar[int]
    SET_WORLD_VARIABLE_FIELD_NUMBER: _ClassVar[int]
    SPAWN_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    TAKE_OVER_FIELD_NUMBER: _ClassVar[int]
    place: PlaceNpc
    remove: RemoveNpc
    send_event: SendEvent
    set_param: SetParam
    set_terrain: SetTerrain
    set_variable: SetVariable
    set_wall: SetWall
    set_world_variable: SetWorldVariable
    spawn: SpawnNpc
    steer: Steer
    take_over: TakeOver
    def __init__(self, send_event: _Optional[_Union[SendEvent, _Mapping]] = ..., set_variable: _Optional[_Union[SetVariable, _Mapping]] = ..., set_world_variable: _Optional[_Union[SetWorldVariable, _Mapping]] = ..., set_param: _Optional[_Union[SetParam, _Mapping]] = ..., spawn: _Optional[_Union[SpawnNpc, _Mapping]] = ..., remove: _Optional[_Union[RemoveNpc, _Mapping]] = ..., set_wall: _Optional[_Union[SetWall, _Mapping]] = ..., take_over: _Optional[_Union[TakeOver, _Mapping]] = ..., steer: _Optional[_Union[Steer, _Mapping]] = ..., set_terrain: _Optional[_Union[SetTerrain, _Mapping]] = ..., place: _Optional[_Union[PlaceNpc, _Mapping]] = ...) -> None: ...

class PlaceNpc(_message.Message):
    __slots__ = ["facing", "npc", "place"]
    FACING_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    facing: float
    npc: int
    place: Point
    def __init__(self, npc: _Optional[int] = ..., place: _Optional[_Union[Point, _Mapping]] = ..., facing: _Optional[float] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ...) -> None: ...

class RemoveNpc(_message.Message):
    __slots__ = ["npc"]
    NPC_FIELD_NUMBER: _ClassVar[int]
    npc: int
    def __init__(self, npc: _Optional[int] = ...) -> None: ...

class SendEvent(_message.Message):
    __slots__ = ["event", "npc", "selector", "sender", "value"]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    SELECTOR_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    event: str
    npc: int
    selector: str
    sender: int
    value: float
    def __init__(self, npc: _Optional[int] = ..., selector: _Optional[str] = ..., event: _Optional[str] = ..., value: _Optional[float] = ..., sender: _Optional[int] = ...) -> None: ...

class SetParam(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class SetTerrain(_message.Message):
    __slots__ = ["cell", "terrain"]
    CELL_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    cell: Cell
    terrain: str
    def __init__(self, cell: _Optional[_Union[Cell, _Mapping]] = ..., terrain: _Optional[str] = ...) -> None: ...

class SetVariable(_message.Message):
    __slots__ = ["name", "npc", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    npc: int
    value: Value
    def __init__(self, npc: _Optional[int] = ..., name: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...

class SetWall(_message.Message):
    __slots__ = ["cell", "wall"]
    CELL_FIELD_NUMBER: _ClassVar[int]
    WALL_FIELD_NUMBER: _ClassVar[int]
    cell: Cell
    wall: bool
    def __init__(self, cell: _Optional[_Union[Cell, _Mapping]] = ..., wall: bool = ...) -> None: ...

class SetWorldVariable(_message.Message):
    __slots__ = ["name", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: Value
    def __init__(self, name: _Optional[str] = ..., value: _Optional[_Union[Value, _Mapping]] = ...) -> None: ...

class SpawnNpc(_message.Message):
    __slots__ = ["place", "state"]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    place: Point
    state: str
    def __init__(self, state: _Optional[str] = ..., place: _Optional[_Union[Point, _Mapping]] = ...) -> None: ...

class Steer(_message.Message):
    __slots__ = ["goal", "npc"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    goal: Point
    npc: int
    def __init__(self, npc: _Optional[int] = ..., goal: _Optional[_Union[Point, _Mapping]] = ...) -> None: ...

class TakeOver(_message.Message):
    __slots__ = ["controlled", "npc"]
    CONTROLLED_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    controlled: bool
    npc: int
    def __init__(self, npc: _Optional[int] = ..., controlled: bool = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ["boolean", "duration_us", "expression", "name", "npc", "number", "point"]
    BOOLEAN_FIELD_NUMBER: _ClassVar[int]
    DURATION_US_FIELD_NUMBER: _ClassVar[int]
    EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    boolean: bool
    duration_us: int
    expression: str
    name: str
    npc: int
    number: float
    point: Point
    def __init__(self, number: _Optional[float] = ..., duration_us: _Optional[int] = ..., boolean: bool = ..., point: _Optional[_Union[Point, _Mapping]] = ..., npc: _Optional[int] = ..., expression: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...
