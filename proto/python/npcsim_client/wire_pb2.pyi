# Written by ../generate.
# mypy: ignore-errors
from npcsim_client import commands_pb2 as _commands_pb2
from npcsim_client import world_pb2 as _world_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Breakpoint(_message.Message):
    __slots__ = ["condition", "enters_state", "expectation_fails", "id", "leaves_state", "npc", "takes_transition", "text"]
    class Condition(_message.Message):
        __slots__ = ["expression", "subjects"]
        EXPRESSION_FIELD_NUMBER: _ClassVar[int]
        SUBJECTS_FIELD_NUMBER: _ClassVar[int]
        expression: str
        subjects: str
        def __init__(self, expression: _Optional[str] = ..., subjects: _Optional[str] = ...) -> None: ...
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    ENTERS_STATE_FIELD_NUMBER: _ClassVar[int]
    EXPECTATION_FAILS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LEAVES_STATE_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    TAKES_TRANSITION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    condition: Breakpoint.Condition
    enters_state: str
    expectation_fails: str
    id: int
    leaves_state: str
    npc: int
    takes_transition: int
    text: str
    def __init__(self, id: _Optional[int] = ..., npc: _Optional[int] = ..., enters_state: _Optional[str] = ..., takes_transition: _Optional[int] = ..., condition: _Optional[_Union[Breakpoint.Condition, _Mapping]] = ..., expectation_fails: _Optional[str] = ..., leaves_state: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class CancelSeek(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ClientMessage(_message.Message):
    __slots__ = ["hello", "request"]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    request: Request
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., request: _Optional[_Union[Request, _Mapping]] = ...) -> None: ...

class Columns(_message.Message):
    __slots__ = ["columns", "npcs", "states"]
    class Column(_message.Message):
        __slots__ = ["values"]
        VALUES_FIELD_NUMBER: _ClassVar[int]
        values: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    NPCS_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    columns: _containers.RepeatedCompositeFieldContainer[Columns.Column]
    npcs: _containers.RepeatedScalarFieldContainer[int]
    states: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, npcs: _Optional[_Iterable[int]] = ..., states: _Optional[_Iterable[int]] = ..., columns: _Optional[_Iterable[_Union[Columns.Column, _Mapping]]] = ...) -> None: ...

class Evaluate(_message.Message):
    __slots__ = ["expression", "npc"]
    EXPRESSION_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    expression: str
    npc: int
    def __init__(self, expression: _Optional[str] = ..., npc: _Optional[int] = ...) -> None: ...

class Events(_message.Message):
    __slots__ = ["born", "died", "emitted", "missed", "tick", "transitions"]
    class Missed(_message.Message):
        __slots__ = ["first_tick", "last_tick"]
        FIRST_TICK_FIELD_NUMBER: _ClassVar[int]
        LAST_TICK_FIELD_NUMBER: _ClassVar[int]
        first_tick: int
        last_tick: int
        def __init__(self, first_tick: _Optional[int] = ..., last_tick: _Optional[int] = ...) -> None: ...
    BORN_FIELD_NUMBER: _ClassVar[int]
    DIED_FIELD_NUMBER: _ClassVar[int]
    EMITTED_FIELD_NUMBER: _ClassVar[int]
    MISSED_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TRANSITIONS_FIELD_NUMBER: _ClassVar[int]
    born: _containers.RepeatedScalarFieldContainer[int]
    died: _containers.RepeatedScalarFieldContainer[int]
    emitted: _containers.RepeatedCompositeFieldContainer[_world_pb2.Emitted]
    missed: Events.Missed
    tick: int
    transitions: _containers.RepeatedCompositeFieldContainer[_world_pb2.Taken]
    def __init__(self, tick: _Optional[int] = ..., emitted: _Optional[_Iterable[_Union[_world_pb2.Emitted, _Mapping]]] = ..., transitions: _Optional[_Iterable[_Union[_world_pb2.Taken, _Mapping]]] = ..., born: _Optional[_Iterable[int]] = ..., died: _Optional[_Iterable[int]] = ..., missed: _Optional[_Union[Events.Missed, _Mapping]] = ...) -> None: ...

class GetChart(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetSummary(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Goodbye(_message.Message):
    __slots__ = ["reason", "text"]
    class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BAD_MESSAGE: Goodbye.Reason
    BAD_TOKEN: Goodbye.Reason
    BAD_VERSION: Goodbye.Reason
    FULL: Goodbye.Reason
    OTHER: Goodbye.Reason
    REASON_FIELD_NUMBER: _ClassVar[int]
    STOPPED: Goodbye.Reason
    TEXT_FIELD_NUMBER: _ClassVar[int]
    reason: Goodbye.Reason
    text: str
    def __init__(self, reason: _Optional[_Union[Goodbye.Reason, str]] = ..., text: _Optional[str] = ...) -> None: ...

class Halt(_message.Message):
    __slots__ = ["breakpoint_id", "cause", "expectation", "npc", "number", "position", "text", "tick"]
    class Cause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    BREAKPOINT: Halt.Cause
    BREAKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    END: Halt.Cause
    EXPECTATION_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RUN_ERROR: Halt.Cause
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    breakpoint_id: int
    cause: Halt.Cause
    expectation: str
    npc: int
    number: int
    position: _commands_pb2.Point
    text: str
    tick: int
    def __init__(self, number: _Optional[int] = ..., cause: _Optional[_Union[Halt.Cause, str]] = ..., tick: _Optional[int] = ..., text: _Optional[str] = ..., breakpoint_id: _Optional[int] = ..., npc: _Optional[int] = ..., position: _Optional[_Union[_commands_pb2.Point, _Mapping]] = ..., expectation: _Optional[str] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ["max_version", "min_version", "name", "read_only", "token"]
    MAX_VERSION_FIELD_NUMBER: _ClassVar[int]
    MIN_VERSION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    max_version: int
    min_version: int
    name: str
    read_only: bool
    token: bytes
    def __init__(self, min_version: _Optional[int] = ..., max_version: _Optional[int] = ..., token: _Optional[bytes] = ..., name: _Optional[str] = ..., read_only: bool = ...) -> None: ...

class Inspect(_message.Message):
    __slots__ = ["npc", "sight_radius"]
    NPC_FIELD_NUMBER: _ClassVar[int]
    SIGHT_RADIUS_FIELD_NUMBER: _ClassVar[int]
    npc: int
    sight_radius: int
    def __init__(self, npc: _Optional[int] = ..., sight_radius: _Optional[int] = ...) -> None: ...

class Load(_message.Message):
    __slots__ = ["more", "offset", "part"]
    MORE_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    more: bool
    offset: int
    part: bytes
    def __init__(self, part: _Optional[bytes] = ..., offset: _Optional[int] = ..., more: bool = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ["level", "text", "tick"]
    class Level(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    FAILURE: Notice.Level
    INFO: Notice.Level
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WARNING: Notice.Level
    level: Notice.Level
    text: str
    tick: int
    def __init__(self, level: _Optional[_Union[Notice.Level, str]] = ..., tick: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class Pause(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Ping(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ReadColumns(_message.Message):
    __slots__ = ["names"]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...

class Reload(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class RemoveBreakpoint(_message.Message):
    __slots__ = ["id"]
    ID_FIELD_NUMBER: _ClassVar[int]
    id: int
    def __init__(self, id: _Optional[int] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ["breakpoint_id", "chart", "columns", "error", "id", "inspection", "save", "selection", "spawned_npc", "summary", "tick", "value"]
    BREAKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    CHART_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    SELECTION_FIELD_NUMBER: _ClassVar[int]
    SPAWNED_NPC_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    breakpoint_id: int
    chart: _world_pb2.Chart
    columns: Columns
    error: str
    id: int
    inspection: _world_pb2.Inspection
    save: bytes
    selection: Selection
    spawned_npc: int
    summary: Summary
    tick: int
    value: _world_pb2.NamedValue
    def __init__(self, id: _Optional[int] = ..., error: _Optional[str] = ..., tick: _Optional[int] = ..., inspection: _Optional[_Union[_world_pb2.Inspection, _Mapping]] = ..., value: _Optional[_Union[_world_pb2.NamedValue, _Mapping]] = ..., selection: _Optional[_Union[Selection, _Mapping]] = ..., chart: _Optional[_Union[_world_pb2.Chart, _Mapping]] = ..., summary: _Optional[_Union[Summary, _Mapping]] = ..., spawned_npc: _Optional[int] = ..., breakpoint_id: _Optional[int] = ..., columns: _Optional[_Union[Columns, _Mapping]] = ..., save: _Optional[bytes] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ["add_breakpoint", "cancel_seek", "command", "evaluate", "get_chart", "get_summary", "id", "inspect", "load", "pause", "ping", "read_columns", "reload", "remove_breakpoint", "resume", "save", "seek", "select", "set_speed", "step", "subscribe", "view", "with_snapshot"]
    ADD_BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    CANCEL_SEEK_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    EVALUATE_FIELD_NUMBER: _ClassVar[int]
    GET_CHART_FIELD_NUMBER: _ClassVar[int]
    GET_SUMMARY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INSPECT_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    PAUSE_FIELD_NUMBER: _ClassVar[int]
    PING_FIELD_NUMBER: _ClassVar[int]
    READ_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    RELOAD_FIELD_NUMBER: _ClassVar[int]
    REMOVE_BREAKPOINT_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    SAVE_FIELD_NUMBER: _ClassVar[int]
    SEEK_FIELD_NUMBER: _ClassVar[int]
    SELECT_FIELD_NUMBER: _ClassVar[int]
    SET_SPEED_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    WITH_SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    add_breakpoint: Breakpoint
    cancel_seek: CancelSeek
    command: _commands_pb2.Command
    evaluate: Evaluate
    get_chart: GetChart
    get_summary: GetSummary
    id: int
    inspect: Inspect
    load: Load
    pause: Pause
    ping: Ping
    read_columns: ReadColumns
    reload: Reload
    remove_breakpoint: RemoveBreakpoint
    resume: Resume
    save: Save
    seek: Seek
    select: Select
    set_speed: SetSpeed
    step: Step
    subscribe: Subscribe
    view: View
    with_snapshot: bool
    def __init__(self, id: _Optional[int] = ..., with_snapshot: bool = ..., ping: _Optional[_Union[Ping, _Mapping]] = ..., view: _Optional[_Union[View, _Mapping]] = ..., inspect: _Optional[_Union[Inspect, _Mapping]] = ..., evaluate: _Optional[_Union[Evaluate, _Mapping]] = ..., select: _Optional[_Union[Select, _Mapping]] = ..., get_chart: _Optional[_Union[GetChart, _Mapping]] = ..., get_summary: _Optional[_Union[GetSummary, _Mapping]] = ..., subscribe: _Optional[_Union[Subscribe, _Mapping]] = ..., read_columns: _Optional[_Union[ReadColumns, _Mapping]] = ..., pause: _Optional[_Union[Pause, _Mapping]] = ..., resume: _Optional[_Union[Resume, _Mapping]] = ..., step: _Optional[_Union[Step, _Mapping]] = ..., set_speed: _Optional[_Union[SetSpeed, _Mapping]] = ..., seek: _Optional[_Union[Seek, _Mapping]] = ..., command: _Optional[_Union[_commands_pb2.Command, _Mapping]] = ..., add_breakpoint: _Optional[_Union[Breakpoint, _Mapping]] = ..., remove_breakpoint: _Optional[_Union[RemoveBreakpoint, _Mapping]] = ..., cancel_seek: _Optional[_Union[CancelSeek, _Mapping]] = ..., save: _Optional[_Union[Save, _Mapping]] = ..., load: _Optional[_Union[Load, _Mapping]] = ..., reload: _Optional[_Union[Reload, _Mapping]] = ...) -> None: ...

class Resume(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Save(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Seek(_message.Message):
    __slots__ = ["run_up", "tick"]
    RUN_UP_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    run_up: int
    tick: int
    def __init__(self, tick: _Optional[int] = ..., run_up: _Optional[int] = ...) -> None: ...

class SeekProgress(_message.Message):
    __slots__ = ["first_tick", "target_tick", "tick"]
    FIRST_TICK_FIELD_NUMBER: _ClassVar[int]
    TARGET_TICK_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    first_tick: int
    target_tick: int
    tick: int
    def __init__(self, first_tick: _Optional[int] = ..., tick: _Optional[int] = ..., target_tick: _Optional[int] = ...) -> None: ...

class Select(_message.Message):
    __slots__ = ["limit", "selector"]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    SELECTOR_FIELD_NUMBER: _ClassVar[int]
    limit: int
    selector: str
    def __init__(self, selector: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class Selection(_message.Message):
    __slots__ = ["npcs", "total"]
    NPCS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    npcs: _containers.RepeatedScalarFieldContainer[int]
    total: int
    def __init__(self, npcs: _Optional[_Iterable[int]] = ..., total: _Optional[int] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ["events", "goodbye", "notice", "reply", "scene", "snapshot", "status", "welcome"]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    GOODBYE_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    SCENE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    events: Events
    goodbye: Goodbye
    notice: Notice
    reply: Reply
    scene: _world_pb2.Scene
    snapshot: _world_pb2.Snapshot
    status: Status
    welcome: Welcome
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., goodbye: _Optional[_Union[Goodbye, _Mapping]] = ..., scene: _Optional[_Union[_world_pb2.Scene, _Mapping]] = ..., status: _Optional[_Union[Status, _Mapping]] = ..., snapshot: _Optional[_Union[_world_pb2.Snapshot, _Mapping]] = ..., reply: _Optional[_Union[Reply, _Mapping]] = ..., notice: _Optional[_Union[Notice, _Mapping]] = ..., events: _Optional[_Union[Events, _Mapping]] = ...) -> None: ...

class SetSpeed(_message.Message):
    __slots__ = ["speed"]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    speed: float
    def __init__(self, speed: _Optional[float] = ...) -> None: ...

class Status(_message.Message):
    __slots__ = ["breakpoints", "halt", "overloaded", "paused", "playback", "reload_error", "seeking", "speed"]
    BREAKPOINTS_FIELD_NUMBER: _ClassVar[int]
    HALT_FIELD_NUMBER: _ClassVar[int]
    OVERLOADED_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    PLAYBACK_FIELD_NUMBER: _ClassVar[int]
    RELOAD_ERROR_FIELD_NUMBER: _ClassVar[int]
    SEEKING_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    breakpoints: _containers.RepeatedCompositeFieldContainer[Breakpoint]
    halt: Halt
    overloaded: bool
    paused: bool
    playback: bool
    reload_error: str
    seeking: SeekProgress
    speed: float
    def __init__(self, paused: bool = ..., speed: _Optional[float] = ..., overloaded: bool = ..., halt: _Optional[_Union[Halt, _Mapping]] = ..., breakpoints: _Optional[_Iterable[_Union[Breakpoint, _Mapping]]] = ..., playback: bool = ..., reload_error: _Optional[str] = ..., seeking: _Optional[_Union[SeekProgress, _Mapping]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ["ticks"]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    ticks: int
    def __init__(self, ticks: _Optional[int] = ...) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ["emitted", "lives", "transitions"]
    EMITTED_FIELD_NUMBER: _ClassVar[int]
    LIVES_FIELD_NUMBER: _ClassVar[int]
    TRANSITIONS_FIELD_NUMBER: _ClassVar[int]
    emitted: bool
    lives: bool
    transitions: bool
    def __init__(self, emitted: bool = ..., transitions: bool = ..., lives: bool = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ["busy_us", "hash", "metrics", "npcs", "ticks_run", "transitions", "world"]
    BUSY_US_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    NPCS_FIELD_NUMBER: _ClassVar[int]
    TICKS_RUN_FIELD_NUMBER: _ClassVar[int]
    TRANSITIONS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    busy_us: int
    hash: int
    metrics: _containers.RepeatedCompositeFieldContainer[_world_pb2.NamedValue]
    npcs: int
    ticks_run: int
    transitions: int
    world: _containers.RepeatedCompositeFieldContainer[_world_pb2.NamedValue]
    def __init__(self, hash: _Optional[int] = ..., npcs: _Optional[int] = ..., transitions: _Optional[int] = ..., world: _Optional[_Iterable[_Union[_world_pb2.NamedValue, _Mapping]]] = ..., metrics: _Optional[_Iterable[_Union[_world_pb2.NamedValue, _Mapping]]] = ..., ticks_run: _Optional[int] = ..., busy_us: _Optional[int] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ["area", "bytes_per_second", "density_bins", "inspect", "leaps", "max_emitted", "max_npcs", "max_shown", "minimap_bins", "plots", "precision", "rate", "routes", "shapes", "taken"]
    AREA_FIELD_NUMBER: _ClassVar[int]
    BYTES_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    DENSITY_BINS_FIELD_NUMBER: _ClassVar[int]
    INSPECT_FIELD_NUMBER: _ClassVar[int]
    LEAPS_FIELD_NUMBER: _ClassVar[int]
    MAX_EMITTED_FIELD_NUMBER: _ClassVar[int]
    MAX_NPCS_FIELD_NUMBER: _ClassVar[int]
    MAX_SHOWN_FIELD_NUMBER: _ClassVar[int]
    MINIMAP_BINS_FIELD_NUMBER: _ClassVar[int]
    PLOTS_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    area: _world_pb2.Area
    bytes_per_second: int
    density_bins: int
    inspect: Inspect
    leaps: bool
    max_emitted: int
    max_npcs: int
    max_shown: int
    minimap_bins: int
    plots: _containers.RepeatedCompositeFieldContainer[Evaluate]
    precision: int
    rate: float
    routes: bool
    shapes: bool
    taken: bool
    def __init__(self, area: _Optional[_Union[_world_pb2.Area, _Mapping]] = ..., rate: _Optional[float] = ..., precision: _Optional[int] = ..., max_npcs: _Optional[int] = ..., density_bins: _Optional[int] = ..., bytes_per_second: _Optional[int] = ..., minimap_bins: _Optional[int] = ..., routes: bool = ..., taken: bool = ..., inspect: _Optional[_Union[Inspect, _Mapping]] = ..., max_emitted: _Optional[int] = ..., shapes: bool = ..., max_shown: _Optional[int] = ..., plots: _Optional[_Iterable[_Union[Evaluate, _Mapping]]] = ..., leaps: bool = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["read_only", "server", "version"]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    SERVER_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    read_only: bool
    server: str
    version: int
    def __init__(self, version: _Optional[int] = ..., server: _Optional[str] = ..., read_only: bool = ...) -> None: ...
