# Written by ../generate.
# mypy: ignore-errors
from npcsim_client import commands_pb2 as _commands_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Area(_message.Message):
    __slots__ = ["height", "width", "x", "y"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    height: int
    width: int
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., width: _Optional[int] = ..., height: _Optional[int] = ...) -> None: ...

class Bitmap(_message.Message):
    __slots__ = ["area", "bits"]
    AREA_FIELD_NUMBER: _ClassVar[int]
    BITS_FIELD_NUMBER: _ClassVar[int]
    area: Area
    bits: bytes
    def __init__(self, area: _Optional[_Union[Area, _Mapping]] = ..., bits: _Optional[bytes] = ...) -> None: ...

class CellChanges(_message.Message):
    __slots__ = ["held", "opened", "painted", "painted_terrains", "walled"]
    HELD_FIELD_NUMBER: _ClassVar[int]
    OPENED_FIELD_NUMBER: _ClassVar[int]
    PAINTED_FIELD_NUMBER: _ClassVar[int]
    PAINTED_TERRAINS_FIELD_NUMBER: _ClassVar[int]
    WALLED_FIELD_NUMBER: _ClassVar[int]
    held: _containers.RepeatedScalarFieldContainer[int]
    opened: _containers.RepeatedScalarFieldContainer[int]
    painted: _containers.RepeatedScalarFieldContainer[int]
    painted_terrains: _containers.RepeatedScalarFieldContainer[int]
    walled: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, opened: _Optional[_Iterable[int]] = ..., walled: _Optional[_Iterable[int]] = ..., held: _Optional[_Iterable[int]] = ..., painted: _Optional[_Iterable[int]] = ..., painted_terrains: _Optional[_Iterable[int]] = ...) -> None: ...

class Chart(_message.Message):
    __slots__ = ["metrics", "plots", "states", "ticks"]
    class Counts(_message.Message):
        __slots__ = ["state", "values"]
        STATE_FIELD_NUMBER: _ClassVar[int]
        VALUES_FIELD_NUMBER: _ClassVar[int]
        state: int
        values: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, state: _Optional[int] = ..., values: _Optional[_Iterable[int]] = ...) -> None: ...
    class Metric(_message.Message):
        __slots__ = ["name", "values"]
        NAME_FIELD_NUMBER: _ClassVar[int]
        VALUES_FIELD_NUMBER: _ClassVar[int]
        name: str
        values: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, name: _Optional[str] = ..., values: _Optional[_Iterable[float]] = ...) -> None: ...
    class Plot(_message.Message):
        __slots__ = ["error", "names", "present", "ticks", "values"]
        ERROR_FIELD_NUMBER: _ClassVar[int]
        NAMES_FIELD_NUMBER: _ClassVar[int]
        PRESENT_FIELD_NUMBER: _ClassVar[int]
        TICKS_FIELD_NUMBER: _ClassVar[int]
        VALUES_FIELD_NUMBER: _ClassVar[int]
        error: str
        names: _containers.RepeatedScalarFieldContainer[str]
        present: str
        ticks: _containers.RepeatedScalarFieldContainer[int]
        values: _containers.RepeatedScalarFieldContainer[float]
        def __init__(self, ticks: _Optional[_Iterable[int]] = ..., values: _Optional[_Iterable[float]] = ..., names: _Optional[_Iterable[str]] = ..., present: _Optional[str] = ..., error: _Optional[str] = ...) -> None: ...
    METRICS_FIELD_NUMBER: _ClassVar[int]
    PLOTS_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    metrics: _containers.RepeatedCompositeFieldContainer[Chart.Metric]
    plots: _containers.RepeatedCompositeFieldContainer[Chart.Plot]
    states: _containers.RepeatedCompositeFieldContainer[Chart.Counts]
    ticks: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, ticks: _Optional[_Iterable[int]] = ..., states: _Optional[_Iterable[_Union[Chart.Counts, _Mapping]]] = ..., metrics: _Optional[_Iterable[_Union[Chart.Metric, _Mapping]]] = ..., plots: _Optional[_Iterable[_Union[Chart.Plot, _Mapping]]] = ...) -> None: ...

class ClaimLine(_message.Message):
    __slots__ = ["holder_count", "holders", "target", "waiting", "waiting_count"]
    HOLDERS_FIELD_NUMBER: _ClassVar[int]
    HOLDER_COUNT_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    WAITING_COUNT_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    holder_count: int
    holders: _containers.RepeatedScalarFieldContainer[int]
    target: int
    waiting: _containers.RepeatedScalarFieldContainer[int]
    waiting_count: int
    def __init__(self, target: _Optional[int] = ..., holders: _Optional[_Iterable[int]] = ..., waiting: _Optional[_Iterable[int]] = ..., holder_count: _Optional[int] = ..., waiting_count: _Optional[int] = ...) -> None: ...

class Density(_message.Message):
    __slots__ = ["bin_size", "columns", "layers", "rows", "x", "y"]
    class Layer(_message.Message):
        __slots__ = ["counts", "state"]
        COUNTS_FIELD_NUMBER: _ClassVar[int]
        STATE_FIELD_NUMBER: _ClassVar[int]
        counts: _containers.RepeatedScalarFieldContainer[int]
        state: int
        def __init__(self, state: _Optional[int] = ..., counts: _Optional[_Iterable[int]] = ...) -> None: ...
    BIN_SIZE_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    bin_size: int
    columns: int
    layers: _containers.RepeatedCompositeFieldContainer[Density.Layer]
    rows: int
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., bin_size: _Optional[int] = ..., columns: _Optional[int] = ..., rows: _Optional[int] = ..., layers: _Optional[_Iterable[_Union[Density.Layer, _Mapping]]] = ...) -> None: ...

class Emitted(_message.Message):
    __slots__ = ["name", "npc", "tick", "value"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    npc: int
    tick: int
    value: float
    def __init__(self, tick: _Optional[int] = ..., npc: _Optional[int] = ..., name: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...

class Enumeration(_message.Message):
    __slots__ = ["name", "values"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    name: str
    values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., values: _Optional[_Iterable[str]] = ...) -> None: ...

class Inspection(_message.Message):
    __slots__ = ["arrived", "claims", "controlled", "facing", "fov", "held", "links", "next_think_tick", "npc", "position", "radius", "route", "sight", "state", "states", "taken", "timers", "variables", "why_not"]
    class Link(_message.Message):
        __slots__ = ["name", "npc", "position"]
        NAME_FIELD_NUMBER: _ClassVar[int]
        NPC_FIELD_NUMBER: _ClassVar[int]
        POSITION_FIELD_NUMBER: _ClassVar[int]
        name: str
        npc: int
        position: _commands_pb2.Point
        def __init__(self, name: _Optional[str] = ..., position: _Optional[_Union[_commands_pb2.Point, _Mapping]] = ..., npc: _Optional[int] = ...) -> None: ...
    class Timer(_message.Message):
        __slots__ = ["due_tick", "transition"]
        DUE_TICK_FIELD_NUMBER: _ClassVar[int]
        TRANSITION_FIELD_NUMBER: _ClassVar[int]
        due_tick: int
        transition: int
        def __init__(self, transition: _Optional[int] = ..., due_tick: _Optional[int] = ...) -> None: ...
    ARRIVED_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    CONTROLLED_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    FOV_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    NEXT_THINK_TICK_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    SIGHT_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    TIMERS_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    WHY_NOT_FIELD_NUMBER: _ClassVar[int]
    arrived: bool
    claims: _containers.RepeatedCompositeFieldContainer[ClaimLine]
    controlled: bool
    facing: float
    fov: float
    held: _commands_pb2.Cell
    links: _containers.RepeatedCompositeFieldContainer[Inspection.Link]
    next_think_tick: int
    npc: int
    position: _commands_pb2.Point
    radius: float
    route: _containers.RepeatedCompositeFieldContainer[_commands_pb2.Point]
    sight: Bitmap
    state: int
    states: _containers.RepeatedScalarFieldContainer[int]
    taken: _containers.RepeatedCompositeFieldContainer[Taken]
    timers: _containers.RepeatedCompositeFieldContainer[Inspection.Timer]
    variables: _containers.RepeatedCompositeFieldContainer[NamedValue]
    why_not: _containers.RepeatedCompositeFieldContainer[WhyNot]
    def __init__(self, npc: _Optional[int] = ..., state: _Optional[int] = ..., position: _Optional[_Union[_commands_pb2.Point, _Mapping]] = ..., controlled: bool = ..., arrived: bool = ..., held: _Optional[_Union[_commands_pb2.Cell, _Mapping]] = ..., next_think_tick: _Optional[int] = ..., variables: _Optional[_Iterable[_Union[NamedValue, _Mapping]]] = ..., timers: _Optional[_Iterable[_Union[Inspection.Timer, _Mapping]]] = ..., route: _Optional[_Iterable[_Union[_commands_pb2.Point, _Mapping]]] = ..., taken: _Optional[_Iterable[_Union[Taken, _Mapping]]] = ..., why_not: _Optional[_Iterable[_Union[WhyNot, _Mapping]]] = ..., sight: _Optional[_Union[Bitmap, _Mapping]] = ..., states: _Optional[_Iterable[int]] = ..., claims: _Optional[_Iterable[_Union[ClaimLine, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[Inspection.Link, _Mapping]]] = ..., radius: _Optional[float] = ..., facing: _Optional[float] = ..., fov: _Optional[float] = ...) -> None: ...

class Machine(_message.Message):
    __slots__ = ["extends", "name", "root", "terrains"]
    EXTENDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROOT_FIELD_NUMBER: _ClassVar[int]
    TERRAINS_FIELD_NUMBER: _ClassVar[int]
    extends: int
    name: str
    root: int
    terrains: _containers.RepeatedCompositeFieldContainer[Terrain]
    def __init__(self, name: _Optional[str] = ..., root: _Optional[int] = ..., extends: _Optional[int] = ..., terrains: _Optional[_Iterable[_Union[Terrain, _Mapping]]] = ...) -> None: ...

class NamedValue(_message.Message):
    __slots__ = ["enumeration", "name", "text", "value"]
    ENUMERATION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    enumeration: int
    name: str
    text: str
    value: _commands_pb2.Value
    def __init__(self, name: _Optional[str] = ..., value: _Optional[_Union[_commands_pb2.Value, _Mapping]] = ..., text: _Optional[str] = ..., enumeration: _Optional[int] = ...) -> None: ...

class NpcChanges(_message.Message):
    __slots__ = ["added_ids", "added_states", "added_x", "added_y", "changed_skips", "changed_states", "moves", "removed_skips", "shaped_facings", "shaped_radii", "shaped_skips", "turns"]
    ADDED_IDS_FIELD_NUMBER: _ClassVar[int]
    ADDED_STATES_FIELD_NUMBER: _ClassVar[int]
    ADDED_X_FIELD_NUMBER: _ClassVar[int]
    ADDED_Y_FIELD_NUMBER: _ClassVar[int]
    CHANGED_SKIPS_FIELD_NUMBER: _ClassVar[int]
    CHANGED_STATES_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    REMOVED_SKIPS_FIELD_NUMBER: _ClassVar[int]
    SHAPED_FACINGS_FIELD_NUMBER: _ClassVar[int]
    SHAPED_RADII_FIELD_NUMBER: _ClassVar[int]
    SHAPED_SKIPS_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    added_ids: _containers.RepeatedScalarFieldContainer[int]
    added_states: _containers.RepeatedScalarFieldContainer[int]
    added_x: _containers.RepeatedScalarFieldContainer[int]
    added_y: _containers.RepeatedScalarFieldContainer[int]
    changed_skips: _containers.RepeatedScalarFieldContainer[int]
    changed_states: _containers.RepeatedScalarFieldContainer[int]
    moves: _containers.RepeatedScalarFieldContainer[int]
    removed_skips: _containers.RepeatedScalarFieldContainer[int]
    shaped_facings: bytes
    shaped_radii: _containers.RepeatedScalarFieldContainer[int]
    shaped_skips: _containers.RepeatedScalarFieldContainer[int]
    turns: bytes
    def __init__(self, removed_skips: _Optional[_Iterable[int]] = ..., moves: _Optional[_Iterable[int]] = ..., changed_skips: _Optional[_Iterable[int]] = ..., changed_states: _Optional[_Iterable[int]] = ..., added_ids: _Optional[_Iterable[int]] = ..., added_x: _Optional[_Iterable[int]] = ..., added_y: _Optional[_Iterable[int]] = ..., added_states: _Optional[_Iterable[int]] = ..., turns: _Optional[bytes] = ..., shaped_skips: _Optional[_Iterable[int]] = ..., shaped_radii: _Optional[_Iterable[int]] = ..., shaped_facings: _Optional[bytes] = ...) -> None: ...

class Place(_message.Message):
    __slots__ = ["area", "closed", "kind", "name", "points", "spawn_mark"]
    AREA_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SPAWN_MARK_FIELD_NUMBER: _ClassVar[int]
    area: Area
    closed: bool
    kind: str
    name: str
    points: _containers.RepeatedCompositeFieldContainer[_commands_pb2.Point]
    spawn_mark: bool
    def __init__(self, name: _Optional[str] = ..., area: _Optional[_Union[Area, _Mapping]] = ..., points: _Optional[_Iterable[_Union[_commands_pb2.Point, _Mapping]]] = ..., closed: bool = ..., kind: _Optional[str] = ..., spawn_mark: bool = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ["npc", "points"]
    NPC_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    npc: int
    points: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, npc: _Optional[int] = ..., points: _Optional[_Iterable[float]] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ["enums", "events", "expectations", "machines", "metrics", "name", "params", "places", "seed", "states", "terrain_runs", "terrains", "tick_us", "transitions", "unnamed_places", "walls"]
    ENUMS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    EXPECTATIONS_FIELD_NUMBER: _ClassVar[int]
    MACHINES_FIELD_NUMBER: _ClassVar[int]
    METRICS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARAMS_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    TERRAINS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_RUNS_FIELD_NUMBER: _ClassVar[int]
    TICK_US_FIELD_NUMBER: _ClassVar[int]
    TRANSITIONS_FIELD_NUMBER: _ClassVar[int]
    UNNAMED_PLACES_FIELD_NUMBER: _ClassVar[int]
    WALLS_FIELD_NUMBER: _ClassVar[int]
    enums: _containers.RepeatedCompositeFieldContainer[Enumeration]
    events: _containers.RepeatedScalarFieldContainer[str]
    expectations: _containers.RepeatedScalarFieldContainer[str]
    machines: _containers.RepeatedCompositeFieldContainer[Machine]
    metrics: _containers.RepeatedScalarFieldContainer[str]
    name: str
    params: _containers.RepeatedCompositeFieldContainer[NamedValue]
    places: _containers.RepeatedCompositeFieldContainer[Place]
    seed: int
    states: _containers.RepeatedCompositeFieldContainer[State]
    terrain_runs: bytes
    terrains: _containers.RepeatedCompositeFieldContainer[Terrain]
    tick_us: int
    transitions: _containers.RepeatedCompositeFieldContainer[Transition]
    unnamed_places: _containers.RepeatedCompositeFieldContainer[Place]
    walls: Bitmap
    def __init__(self, name: _Optional[str] = ..., seed: _Optional[int] = ..., tick_us: _Optional[int] = ..., walls: _Optional[_Union[Bitmap, _Mapping]] = ..., places: _Optional[_Iterable[_Union[Place, _Mapping]]] = ..., machines: _Optional[_Iterable[_Union[Machine, _Mapping]]] = ..., states: _Optional[_Iterable[_Union[State, _Mapping]]] = ..., transitions: _Optional[_Iterable[_Union[Transition, _Mapping]]] = ..., events: _Optional[_Iterable[str]] = ..., params: _Optional[_Iterable[_Union[NamedValue, _Mapping]]] = ..., metrics: _Optional[_Iterable[str]] = ..., expectations: _Optional[_Iterable[str]] = ..., terrains: _Optional[_Iterable[_Union[Terrain, _Mapping]]] = ..., terrain_runs: _Optional[bytes] = ..., enums: _Optional[_Iterable[_Union[Enumeration, _Mapping]]] = ..., unnamed_places: _Optional[_Iterable[_Union[Place, _Mapping]]] = ...) -> None: ...

class Shown(_message.Message):
    __slots__ = ["bar", "label", "npc", "other_states", "ring"]
    BAR_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    OTHER_STATES_FIELD_NUMBER: _ClassVar[int]
    RING_FIELD_NUMBER: _ClassVar[int]
    bar: float
    label: str
    npc: int
    other_states: _containers.RepeatedScalarFieldContainer[int]
    ring: float
    def __init__(self, npc: _Optional[int] = ..., bar: _Optional[float] = ..., ring: _Optional[float] = ..., label: _Optional[str] = ..., other_states: _Optional[_Iterable[int]] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ["actual_speed", "area", "cells", "density", "emitted", "emitted_missed", "first_tick", "inspection", "keyframe", "last_tick", "leapt", "minimap", "npcs", "population", "precision", "routes", "shown", "taken", "tick"]
    ACTUAL_SPEED_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    DENSITY_FIELD_NUMBER: _ClassVar[int]
    EMITTED_FIELD_NUMBER: _ClassVar[int]
    EMITTED_MISSED_FIELD_NUMBER: _ClassVar[int]
    FIRST_TICK_FIELD_NUMBER: _ClassVar[int]
    INSPECTION_FIELD_NUMBER: _ClassVar[int]
    KEYFRAME_FIELD_NUMBER: _ClassVar[int]
    LAST_TICK_FIELD_NUMBER: _ClassVar[int]
    LEAPT_FIELD_NUMBER: _ClassVar[int]
    MINIMAP_FIELD_NUMBER: _ClassVar[int]
    NPCS_FIELD_NUMBER: _ClassVar[int]
    POPULATION_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    actual_speed: float
    area: Area
    cells: CellChanges
    density: Density
    emitted: _containers.RepeatedCompositeFieldContainer[Emitted]
    emitted_missed: int
    first_tick: int
    inspection: Inspection
    keyframe: bool
    last_tick: int
    leapt: _containers.RepeatedScalarFieldContainer[int]
    minimap: Density
    npcs: NpcChanges
    population: _containers.RepeatedScalarFieldContainer[int]
    precision: int
    routes: _containers.RepeatedCompositeFieldContainer[Route]
    shown: _containers.RepeatedCompositeFieldContainer[Shown]
    taken: _containers.RepeatedCompositeFieldContainer[Taken]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., keyframe: bool = ..., precision: _Optional[int] = ..., area: _Optional[_Union[Area, _Mapping]] = ..., npcs: _Optional[_Union[NpcChanges, _Mapping]] = ..., density: _Optional[_Union[Density, _Mapping]] = ..., cells: _Optional[_Union[CellChanges, _Mapping]] = ..., population: _Optional[_Iterable[int]] = ..., first_tick: _Optional[int] = ..., last_tick: _Optional[int] = ..., actual_speed: _Optional[float] = ..., minimap: _Optional[_Union[Density, _Mapping]] = ..., routes: _Optional[_Iterable[_Union[Route, _Mapping]]] = ..., taken: _Optional[_Iterable[_Union[Taken, _Mapping]]] = ..., inspection: _Optional[_Union[Inspection, _Mapping]] = ..., emitted: _Optional[_Iterable[_Union[Emitted, _Mapping]]] = ..., emitted_missed: _Optional[int] = ..., shown: _Optional[_Iterable[_Union[Shown, _Mapping]]] = ..., leapt: _Optional[_Iterable[int]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ["claim", "color", "initial", "machine", "name", "parallel", "parent", "region", "source"]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    COLOR_FIELD_NUMBER: _ClassVar[int]
    INITIAL_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARALLEL_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    claim: str
    color: int
    initial: int
    machine: int
    name: str
    parallel: bool
    parent: int
    region: int
    source: str
    def __init__(self, name: _Optional[str] = ..., machine: _Optional[int] = ..., parent: _Optional[int] = ..., initial: _Optional[int] = ..., color: _Optional[int] = ..., source: _Optional[str] = ..., parallel: bool = ..., region: _Optional[int] = ..., claim: _Optional[str] = ...) -> None: ...

class Taken(_message.Message):
    __slots__ = ["cause", "from_state", "npc", "sender", "tick", "to_state", "transition"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    FROM_STATE_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TO_STATE_FIELD_NUMBER: _ClassVar[int]
    TRANSITION_FIELD_NUMBER: _ClassVar[int]
    cause: str
    from_state: int
    npc: int
    sender: int
    tick: int
    to_state: int
    transition: int
    def __init__(self, tick: _Optional[int] = ..., npc: _Optional[int] = ..., from_state: _Optional[int] = ..., to_state: _Optional[int] = ..., transition: _Optional[int] = ..., cause: _Optional[str] = ..., sender: _Optional[int] = ...) -> None: ...

class Terrain(_message.Message):
    __slots__ = ["cost", "name", "see", "speed", "walk"]
    COST_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEE_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    WALK_FIELD_NUMBER: _ClassVar[int]
    cost: float
    name: str
    see: bool
    speed: float
    walk: bool
    def __init__(self, name: _Optional[str] = ..., cost: _Optional[float] = ..., speed: _Optional[float] = ..., walk: bool = ..., see: bool = ...) -> None: ...

class Transition(_message.Message):
    __slots__ = ["action", "delay", "event", "from_state", "guard", "score", "source", "to_state", "trigger"]
    class Trigger(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ACTION_FIELD_NUMBER: _ClassVar[int]
    AFTER: Transition.Trigger
    DELAY_FIELD_NUMBER: _ClassVar[int]
    EVENT: Transition.Trigger
    EVENT_FIELD_NUMBER: _ClassVar[int]
    EVERY: Transition.Trigger
    FROM_STATE_FIELD_NUMBER: _ClassVar[int]
    GUARD_FIELD_NUMBER: _ClassVar[int]
    NEXT: Transition.Trigger
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TO_STATE_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    action: str
    delay: str
    event: str
    from_state: int
    guard: str
    score: str
    source: str
    to_state: int
    trigger: Transition.Trigger
    def __init__(self, from_state: _Optional[int] = ..., to_state: _Optional[int] = ..., trigger: _Optional[_Union[Transition.Trigger, str]] = ..., event: _Optional[str] = ..., delay: _Optional[str] = ..., guard: _Optional[str] = ..., action: _Optional[str] = ..., source: _Optional[str] = ..., score: _Optional[str] = ...) -> None: ...

class WhyNot(_message.Message):
    __slots__ = ["claim", "event", "outscored", "refused_move", "seen", "sender", "state", "tick", "times", "transition"]
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    OUTSCORED_FIELD_NUMBER: _ClassVar[int]
    REFUSED_MOVE_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    TRANSITION_FIELD_NUMBER: _ClassVar[int]
    claim: bool
    event: str
    outscored: bool
    refused_move: str
    seen: _containers.RepeatedCompositeFieldContainer[NamedValue]
    sender: int
    state: int
    tick: int
    times: int
    transition: int
    def __init__(self, tick: _Optional[int] = ..., times: _Optional[int] = ..., state: _Optional[int] = ..., event: _Optional[str] = ..., sender: _Optional[int] = ..., transition: _Optional[int] = ..., seen: _Optional[_Iterable[_Union[NamedValue, _Mapping]]] = ..., refused_move: _Optional[str] = ..., outscored: bool = ..., claim: bool = ...) -> None: ...
