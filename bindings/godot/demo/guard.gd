extends Node2D
## A guard in the colour of its state, with the cone of what it sees.

const RAYS := 32
const RAY_STEP_CELLS := 0.1

var npc: int

@onready var _sim: NpcSim = get_parent()
@onready var _rules := _sim.world.describe()


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var color: Color = _rules.states[_sim.world.get_states()[_sim.world.find(npc)]].color
	var half_angle := deg_to_rad(_sim.world.get_value(npc, "fov")) / 2
	var sight := float(_rules.params.sight)
	var cells := _sim.world.get_terrain()
	var shade := PackedColorArray([Color(color, 0.2)])
	var last := _ray(-half_angle, sight, cells)
	for ray in RAYS:
		var next := _ray(lerpf(-half_angle, half_angle, (ray + 1.0) / RAYS), sight, cells)
		draw_primitive([Vector2.ZERO, last, next], shade, [])
		last = next
	draw_circle(Vector2.ZERO, 11, color)
	draw_colored_polygon([Vector2(4, -5), Vector2(15, 0), Vector2(4, 5)], Color.WHITE)


func _ray(angle: float, sight: float, cells: PackedByteArray) -> Vector2:
	var start := position / _sim.cell_size
	var direction := Vector2.from_angle(rotation + angle)
	var size: Vector2i = _rules.size
	var length := 0.0
	while length < sight:
		var cell := Vector2i((start + direction * length).floor()).clamp(Vector2i.ZERO, size - Vector2i.ONE)
		if cell != Vector2i(start) and not _rules.terrains[cells[cell.y * size.x + cell.x]].see:
			break
		length += RAY_STEP_CELLS
	return Vector2.from_angle(angle) * length * _sim.cell_size.x
