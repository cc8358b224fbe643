"""What a client knows of the world, built from scenes and snapshots as world.proto describes them."""
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from . import world_pb2 as world
from .values import Point

_FACING_STEPS = 240
_DEGREES_A_STEP = 360 / _FACING_STEPS
_RADIUS_STEPS = 256


class Ground(Enum):
    OPEN = "open"
    WALL = "wall"
    HELD = "held"  # by an NPC, such as a shut door


@dataclass(slots=True)
class Npc:
    id: int
    state: str  # in full: "tag.escapee.go"; of parallel regions, the first
    x: float
    y: float
    radius: float = 0  # of its body, in cells; this and the next need a view with `shapes`
    facing: float | None = None  # in degrees, from +x toward +y

    @property
    def position(self) -> Point:
        return Point(self.x, self.y)

    def is_in(self, state: str) -> bool:
        """Whether it is in that machine or state, or in one of its children."""
        return self.state == state or self.state.startswith(state + ".")


class Picture:
    def __init__(self) -> None:
        self.scene = world.Scene()
        self.snapshot = world.Snapshot()  # the last one
        self.npcs: dict[int, Npc] = {}  # those in view, in id order; none while the snapshot has a density
        self._changed_ground: dict[int, Ground] = {}
        self._changed_terrain: dict[int, int] = {}
        self._loaded_terrain: bytes | None = None  # decoded when first needed

    @property
    def population(self) -> dict[str, int]:
        """The number of NPCs in each state, over the whole world."""
        return {state.name: count for state, count in zip(self.scene.states, self.snapshot.population)}

    def ground(self, x: int, y: int) -> Ground:
        size = self.scene.walls.area
        if not (0 <= x < size.width and 0 <= y < size.height):
            return Ground.WALL
        return self._changed_ground.get(y * size.width + x, Ground.WALL if self._wall_bit(x, y) else Ground.OPEN)

    def terrain(self, x: int, y: int) -> str:
        """Its name; "wall" off the map. `scene.terrains` says what each means."""
        size = self.scene.walls.area
        if len(self.scene.terrains) <= 2 or not (0 <= x < size.width and 0 <= y < size.height):
            return "wall" if self.ground(x, y) is Ground.WALL else "ground"
        if self._loaded_terrain is None:
            self._loaded_terrain = _decode_runs(self.scene.terrain_runs)
        cell = y * size.width + x
        loaded = self._loaded_terrain[cell] if self._loaded_terrain else self._wall_bit(x, y)
        return str(self.scene.terrains[self._changed_terrain.get(cell, loaded)].name)

    def density(self) -> Iterator[tuple[str, int, int, int]]:
        """The state, the bin's first cell (x and y) and the count, for each bin of the density that is not empty."""
        density = self.snapshot.density
        for layer in density.layers:
            index = 0
            counts = iter(layer.counts)
            for count in counts:
                if count:
                    row, column = divmod(index, density.columns)
                    yield (self.scene.states[layer.state].name, density.x + column * density.bin_size,
                           density.y + row * density.bin_size, count)
                index += 1 if count else next(counts)

    def apply_scene(self, scene: world.Scene) -> None:
        if scene.HasField("walls"):
            self._loaded_terrain = None
        else:
            scene.walls.CopyFrom(self.scene.walls)
            scene.terrain_runs = self.scene.terrain_runs
        self._changed_terrain = {}
        self.scene = scene
        self.snapshot = world.Snapshot()
        self.npcs = {}

    def apply_snapshot(self, snapshot: world.Snapshot) -> None:
        self.snapshot = snapshot
        if snapshot.keyframe:
            self._changed_ground = {}
            self._changed_terrain = {}
        if snapshot.keyframe or snapshot.HasField("density"):
            self.npcs = {}
        self._apply_npcs(snapshot.npcs, 2.0 ** -snapshot.precision)
        self._changed_ground.update(dict.fromkeys(snapshot.cells.opened, Ground.OPEN))
        self._changed_ground.update(dict.fromkeys(snapshot.cells.walled, Ground.WALL))
        self._changed_ground.update(dict.fromkeys(snapshot.cells.held, Ground.HELD))
        self._changed_terrain.update(zip(snapshot.cells.painted, snapshot.cells.painted_terrains))

    def _wall_bit(self, x: int, y: int) -> int:
        return self.scene.walls.bits[y * ((self.scene.walls.area.width + 7) // 8) + x // 8] >> x % 8 & 1

    def _apply_npcs(self, changes: world.NpcChanges, unit: float) -> None:
        before = list(self.npcs.values())
        states = self.scene.states
        movers = _move(before, iter(changes.moves), unit)
        if changes.turns:
            _turn(movers, before, changes.turns)
        for npc, state in zip(_named_by(changes.changed_skips, before), changes.changed_states):
            npc.state = states[state].name
        for npc in _named_by(changes.removed_skips, before):
            del self.npcs[npc.id]

        area = self.snapshot.area
        npc_id = 0
        for gap, x, y, state in zip(changes.added_ids, changes.added_x, changes.added_y, changes.added_states):
            npc_id += gap
            self.npcs[npc_id] = Npc(npc_id, states[state].name, area.x + x * unit, area.y + y * unit)
        if changes.added_ids:
            self.npcs = dict(sorted(self.npcs.items()))
        if changes.shaped_skips:
            shaped = _named_by(changes.shaped_skips, list(self.npcs.values()))
            for npc, radius, facing in zip(shaped, changes.shaped_radii, changes.shaped_facings):
                npc.radius = radius / _RADIUS_STEPS
                npc.facing = facing * _DEGREES_A_STEP if facing < _FACING_STEPS else None


def _decode_runs(runs: bytes) -> bytes:
    cells = bytearray()
    at = 0
    while at < len(runs):
        head = runs[at]
        end = at + 2 + (head if head < 128 else 0)
        cells += runs[at + 1:end] * (1 if head < 128 else head - 126)
        at = end
    return bytes(cells)


def _named_by(skips: Iterable[int], npcs: list[Npc]) -> Iterator[Npc]:
    index = -1
    for skip in skips:
        index += skip + 1
        yield npcs[index]


def _move(npcs: list[Npc], moves: Iterator[int], unit: float) -> list[Npc]:
    movers = []
    index = -1
    for first, dy in zip(moves, moves):
        index += 1 + (next(moves) if first & 1 else 0)
        npcs[index].x += (first >> 1) * unit
        npcs[index].y += dy * unit
        movers.append(npcs[index])
    return movers


def _turn(movers: list[Npc], npcs: list[Npc], turns: bytes) -> None:
    moved = {npc.id for npc in movers}
    facers = [npc for npc in movers + [npc for npc in npcs if npc.id not in moved] if npc.facing is not None]
    index = 0
    for byte in turns:
        if byte < _FACING_STEPS:
            facers[index].facing = byte * _DEGREES_A_STEP
        index += 1 << max(byte - _FACING_STEPS, 0)
