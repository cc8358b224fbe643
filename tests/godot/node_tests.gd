extends "suite.gd"
## NpcSim.

var _heard := []


func _sim() -> NpcSim:
	var sim := NpcSim.new()
	sim.scenario = FARM
	sim.running = false
	var scene := PackedScene.new()
	var root := Node2D.new()
	scene.pack(root)
	root.free()
	sim.scenes = {"dog": scene}
	sim.failed.connect(func(message: String) -> void: _heard.append(message))
	return sim


func _level(cells: Dictionary) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = load("res://game.tscn").get_state().get_node_property_value(1, 2)
	for cell: Vector2i in cells:
		layer.set_cell(cell, 0, Vector2i(cells[cell], 0))
	add_child(layer)
	return layer


func test_it_steps_with_the_physics_and_moves_its_scenes_evenly() -> void:
	var sim := _sim()
	sim.running = true
	add_child(sim)
	sim.world.send(DOG, "whistle")
	sim.world.take_over(DOG)
	sim.world.steer(DOG, Vector2(1.5, 5.5))
	var places: Array[Vector2] = []
	for frame in 144:
		await get_tree().process_frame
		places.append(sim.node_of(DOG).position)
	# The tests run at a fixed 144 frames a second, and the dog walks 32 pixels a second.
	same(absi(sim.world.get_tick() - 50) <= 1, true)
	for frame in range(24, 144):  # once Godot's own clocks have settled
		near(places[frame] - places[frame - 1], Vector2(0, 32.0 / 144))
	near(sim.node_of(DOG).transform.x, Vector2.DOWN)
	same(sim.node_of(FLEA), null)


func test_its_signals_tell_all_that_happens() -> void:
	var sim := _sim()
	add_child(sim)
	for what in ["born", "died", "emitted", "transitioned", "terrain_changed"]:
		sim.connect(what, func(...arguments: Array) -> void: _heard.append([what] + arguments))
	var dog := sim.node_of(DOG)
	sim.world.send(DOG, "whistle", 3)
	sim.step()
	sim.world.send(DOG, "dig")
	sim.step()
	sim.step()
	same(_heard.slice(0, 2), [["transitioned", DOG, "dog.asleep", "dog.awake", "whistle"], ["emitted", DOG, "bark", 3.0]])
	for event: Array in [["terrain_changed", Vector2i(1, 1)], ["died", DOG], ["born", 2]]:
		same(_heard.count(event), 1)
	same([dog.is_queued_for_deletion(), sim.node_of(DOG)], [true, null])


func test_a_listener_may_restore_the_world() -> void:
	var sim := _sim()
	add_child(sim)
	var save := sim.save()
	sim.died.connect(func(_npc: int) -> void: sim.restore(save))
	sim.world.remove(DOG)
	var pup := sim.world.spawn("dog", Vector2(3, 3))
	sim.step()
	sim.show_npcs(1)
	same([sim.node_of(DOG).position, sim.node_of(pup), _heard], [Vector2(24, 24), null, []])


func test_tiles_become_the_map_and_a_reload_takes_new_ones() -> void:
	var sim := _sim()
	sim.tile_map = _level({Vector2i(13, 7): 0, Vector2i(2, 0): 2})
	sim.tile_map.position = Vector2(100, 0)
	add_child(sim)
	same([sim.world.describe().size, sim.world.get_terrain().count(1)], [Vector2i(14, 8), 1])
	same(sim.node_of(DOG).global_position, sim.tile_map.to_global(sim.tile_map.map_to_local(Vector2i(1, 1))))
	same([sim.to_cells(Vector2(148, 16)), sim.from_cells(Vector2(1.5, 0.5))], [Vector2(1.5, 0.5), Vector2(148, 16)])
	sim.tile_map.set_cell(Vector2i(5, 5), 0, Vector2i.ZERO)
	same([sim.reload(), sim.world.evaluate("terrain(cell(5, 5))")], [true, "wall"])


func test_a_level_that_cannot_be_a_map_is_reported() -> void:
	var sim := _sim()
	sim.autostart = false
	add_child(sim)
	var levels := {"no tiles": {}, "(-1, 3)": {Vector2i(-1, 3): 0}, "bush": {Vector2i(12, 7): 1}}
	for cause: String in levels:
		sim.tile_map = _level(levels[cause])
		same(sim.start(), false)
		says(_heard.pop_back(), cause)


func test_a_failing_npc_stops_the_world_or_only_itself() -> void:
	for halts: bool in [false, true]:
		var sim := _sim()
		sim.running = true
		sim.halt_failing_npcs = halts
		sim.functions.ask = func(_npc: int, _a: float, _b: Vector2) -> Color: return Color.RED
		sim.halted.connect(func(_npc: int, why: String) -> void: _heard.append(why))
		add_child(sim)
		sim.world.send(DOG, "ask")
		same([sim.step(), sim.running], [halts, halts])
		says(_heard.pop_back(), "dog.toml:")


func test_a_multimesh_gets_those_without_a_scene() -> void:
	var sim := _sim()
	sim.crowd = MultiMeshInstance2D.new()
	sim.add_child(sim.crowd)
	var mesh := MultiMesh.new()
	mesh.use_colors = true
	sim.crowd.multimesh = mesh
	add_child(sim)
	sim.show_npcs(1)
	same([mesh.visible_instance_count, mesh.buffer], [1, PackedFloat32Array([1, 0, 0, 152, 0, 1, 0, 72, 1, 0, 0, 1])])
	for flea in 300:
		sim.world.spawn("flea", Vector2.ONE)
	sim.step()
	sim.show_npcs(1)
	same(mesh.visible_instance_count, 301)
	for npc in sim.world.get_ids():
		sim.world.remove(npc)
	sim.step()
	sim.show_npcs(1)
	same([mesh.visible_instance_count, mesh.instance_count], [0, 0])
