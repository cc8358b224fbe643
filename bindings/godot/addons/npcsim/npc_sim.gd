class_name NpcSim
extends Node2D
## Runs a scenario along with the physics, shows its NPCs, and reports what they do.
##
## Read and command the NPCs through [member world], which counts in cells.

## Before each tick: the time for the player's commands.
signal stepping
## After each tick and its other signals.
signal stepped
signal born(npc: int)
signal transitioned(npc: int, from: String, to: String, cause: String)
signal emitted(npc: int, name: String, value: float)
signal died(npc: int)
signal halted(npc: int, why: String)
signal terrain_changed(cell: Vector2i)
## After a start, a restore or a reload, when anything may have changed.
signal replaced
## One of this node's calls failed. If it was a step, [member running] is now false.
signal failed(message: String)

const TileGrid := preload("tile_grid.gd")

## A .toml or .csv file, or a built-in's name.
@export_file("*.toml", "*.csv") var scenario := ""
@export var world_seed := 1
@export var params: Dictionary[String, Variant] = {}
## Takes the place of the scenario's map. This node then takes its transform and its size of cells.
@export var tile_map: TileMapLayer
## In pixels.
@export var cell_size := Vector2(16, 16)
## By machine. Each of its NPCs gets an instance, whose property `npc`, if it has one, is set to the id.
@export var scenes: Dictionary[String, PackedScene] = {}
## Whether those instances turn with their NPCs' facing.
@export var turn_scenes := true
## Shows the NPCs that have no scene. Make it a child of this node.
@export var crowd: MultiMeshInstance2D
@export var autostart := true
@export var running := true
@export_range(1, 64) var threads := 1
## An NPC whose code fails is halted and reported, and the world goes on.
@export var halt_failing_npcs := false

## Callables for the scenario's code, by name. Each gets the calling NPC and then the arguments.
var functions: Dictionary[String, Callable] = {}
var world := NpcWorld.new()

var _tick_seconds := 1.0
var _owed_seconds := 0.0
var _machine_of_state := PackedStringArray()
var _nodes: Dictionary[int, Node2D] = {}


func _ready() -> void:
	if autostart:
		start()


func _physics_process(delta: float) -> void:
	if not running or not world.is_open():
		return
	_owed_seconds += delta
	while running and _owed_seconds >= _tick_seconds:
		_owed_seconds -= _tick_seconds
		step()


func _process(_delta: float) -> void:
	# A tick need not be as long as a physics frame, so this may look a little beyond the newest one.
	var ahead := _owed_seconds + Engine.get_physics_interpolation_fraction() * get_physics_process_delta_time()
	show_npcs(ahead / _tick_seconds if running else 1.0)


## Starts a new world at tick 0. If that fails, an older one goes on.
func start() -> bool:
	var options := _options()
	return not options.is_empty() and _replace(world.open(scenario, options))


## Reads the scenario and the tiles again, for the NPCs as they are.
func reload() -> bool:
	var options := _options()
	return not options.is_empty() and _replace(world.reload(scenario, options))


func save() -> PackedByteArray:
	var bytes := world.save()
	if bytes.is_empty():
		failed.emit(world.get_error())
	return bytes


func restore(bytes: PackedByteArray) -> bool:
	return _replace(world.restore(bytes))


## Runs one tick now.
func step() -> bool:
	stepping.emit()
	if not world.step():
		running = false
		_match_nodes()
		failed.emit(world.get_error())
		return false
	_report()
	return true


## Moves the scenes and the crowd to `weight` of the way from the tick before to the newest. Each frame calls it.
func show_npcs(weight: float) -> void:
	if not world.is_open():
		return
	for npc in _nodes:
		if is_instance_valid(_nodes[npc]):
			var pose := world.get_pose(npc, weight, cell_size)
			_nodes[npc].position = pose.origin
			if turn_scenes:
				_nodes[npc].rotation = pose.get_rotation()
	if crowd and crowd.multimesh:
		world.fill_multimesh(crowd.multimesh, weight, cell_size, scenes.keys())


## The instance of its scene, or null.
func node_of(npc: int) -> Node2D:
	return _nodes[npc] if is_instance_valid(_nodes.get(npc)) else null


func to_cells(global_point: Vector2) -> Vector2:
	return to_local(global_point) / cell_size


func from_cells(place: Vector2) -> Vector2:
	return to_global(place * cell_size)


func _options() -> Dictionary:
	var options := {
		seed = world_seed,
		threads = threads,
		halt_failing_npcs = halt_failing_npcs,
		params = params,
		functions = functions,
	}
	if tile_map:
		var grid := TileGrid.new(tile_map)
		if grid.error:
			_fail("the TileMapLayer '%s' cannot be a map: %s" % [tile_map.name, grid.error])
			return {}
		options.map = grid.map
		cell_size = tile_map.tile_set.tile_size
		global_transform = tile_map.global_transform
	return options


func _fail(message: String) -> void:
	push_error(message)
	failed.emit(message)


func _replace(succeeded: bool) -> bool:
	if not succeeded:
		failed.emit(world.get_error())
		return false
	var rules := world.describe()
	_tick_seconds = rules.tick_seconds
	_owed_seconds = 0
	_machine_of_state = rules.states.map(func(state: Dictionary) -> String: return state.machine)
	for warning: String in rules.warnings:
		push_warning(warning)
	for machine in scenes:
		if machine not in _machine_of_state:
			_fail("there is a scene for '%s', but no such machine" % machine)
	if crowd and crowd.multimesh:
		# Or else Godot would measure it anew in every frame.
		var extent := Vector2(rules.size) * cell_size
		crowd.multimesh.custom_aabb = AABB(Vector3.ZERO, Vector3(extent.x, extent.y, 0)).grow(4 * cell_size.x)
	_match_nodes()
	replaced.emit()
	return true


func _match_nodes() -> void:
	for npc: int in _nodes.keys():
		_remove_node(npc)
	if world.is_open():
		_add_nodes(world.get_ids())


func _add_nodes(npcs: PackedInt64Array) -> void:
	if scenes.is_empty() or npcs.is_empty():
		return
	var states := world.get_states()
	for npc in npcs:
		var index := world.find(npc)
		var scene: PackedScene = scenes.get(_machine_of_state[states[index]]) if index >= 0 else null
		if scene:
			var node: Node2D = scene.instantiate()
			node.set(&"npc", npc)
			node.position = world.get_pose(npc, 1, cell_size).origin
			# This node moves it between frames already.
			node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
			_nodes[npc] = node
			add_child(node)


func _remove_node(npc: int) -> void:
	var node := node_of(npc)
	_nodes.erase(npc)
	if node:
		# Its NPC is gone, so it must not ask about it in what is left of this frame.
		node.process_mode = Node.PROCESS_MODE_DISABLED
		node.hide()
		node.queue_free()


func _report() -> void:
	# All is read first, since a listener may restore or reload the world.
	var births := world.get_born()
	var deaths := world.get_died()
	var transitions := world.get_transitions() if transitioned.has_connections() else []
	var emits := world.get_emitted() if emitted.has_connections() else []
	var cells := world.get_changed_cells() if terrain_changed.has_connections() else []
	var halts := world.get_halted() if halt_failing_npcs else []
	for line: Dictionary in world.get_printed():
		print(line.text)

	_add_nodes(births)
	for npc in births:
		born.emit(npc)
	for it: Dictionary in transitions:
		transitioned.emit(it.npc, it.from, it.to, it.cause)
	for it: Dictionary in emits:
		emitted.emit(it.npc, it.name, it.value)
	for cell: Vector2i in cells:
		terrain_changed.emit(cell)
	for it: Dictionary in halts:
		push_warning(it.text)
		halted.emit(it.npc, it.text)
	for npc in deaths:
		died.emit(npc)
		if world.is_open() and world.find(npc) < 0:
			_remove_node(npc)
	stepped.emit()
