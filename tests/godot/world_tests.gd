extends "suite.gd"
## NpcWorld.

var _held: NpcWorld


func test_each_built_in_gives_its_golden_hash() -> void:
	var golden: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://tests/scenarios/golden.json"))
	for built_in: String in golden:
		same(run(open(built_in), 3000).get_hash(), golden[built_in].hash)


func test_an_event_may_name_its_sender() -> void:
	var world := open()
	world.send(DOG, "whistle", 0, FLEA)
	world.step()
	same(world.get_transitions()[0].sender, FLEA)


func test_the_scripted_session_gives_its_hash() -> void:
	var folder := "res://tests/scenarios/session"
	var world := open(folder, {seed = 7})
	var thief := world.spawn("thief", Vector2(2.5, 2.5))
	world.take_over(thief)
	world.place(thief, Vector2(3.25, 8.5), 90)
	run(world, 20).steer(thief, Vector2(20.5, 10.5))
	world.send(0, "whistle", 3)
	world.send_all("guard", "whistle", 1)
	run(world, 30).set_wall(Vector2i(12, 6))
	world.set_terrain(Vector2i(5, 5), "mud")
	world.set_value(thief, "gold", 12.5)
	world.set_value(-1, "alarm", 2)
	world.set_param("sight", 7)
	run(world, 30).send(thief, "loot", 4)
	var save := world.save()
	run(world, 10).restore(save)
	run(world, 40).reload(folder + "/edited.toml")
	world.remove(1)
	same(run(world, 70).get_hash(), FileAccess.get_file_as_string(folder + "/hash.txt").strip_edges())


func test_a_folder_is_described() -> void:
	var rules := open(FARM.get_base_dir(), {params = {pace = 0.5}}).describe()
	same([rules.name, rules.size, rules.tick_seconds, rules.params], ["farm", Vector2i(12, 6), 0.02, {"pace": "0.5"}])
	same({"name": "dog.asleep", "color": Color.BLUE, "machine": "dog", "parent": "dog"} in rules.states, true)
	same(rules.terrains[2], {"name": "mud", "walk": true, "see": true})
	var job: Dictionary = rules.variables.filter(func(it: Dictionary) -> bool: return it.name == "job")[0]
	same([job.type, job.values], ["name", PackedStringArray(["idle", "herding"])])


func test_a_value_of_each_type_comes_back_as_it_went() -> void:
	var world := open()
	var values := {food = 2.5, nap = 0.25, loyal = false, home = Vector2(3.25, 4), friend = FLEA, job = "herding"}
	for key: String in values:
		same(world.set_value(DOG, key, values[key]), true)
		same(run(world, 1).get_value(DOG, key), values[key])
	same([world.get_column("food")[world.find(DOG)], is_nan(world.get_column("food")[world.find(FLEA)])], [2.5, true])
	same(world.get_column("home").size(), 4)
	world.set_value(DOG, "friend", -1)
	world.set_value(-1, "barks", 4)
	same([run(world, 1).evaluate("friend", DOG), world.evaluate("world.barks")], [null, 4.0])


func test_commands_act_and_each_tick_lists_what_happened() -> void:
	var world := open()
	var pup := world.spawn("dog", Vector2(5.5, 2.5))
	world.place(pup, Vector2(6.5, 3.5), 90)
	world.send(pup, "whistle", 7)
	world.remove(FLEA)
	world.step()
	same([world.get_born(), world.get_died()], [PackedInt64Array([pup]), PackedInt64Array([FLEA])])
	same(world.get_emitted(), [{"npc": pup, "name": "bark", "value": 7.0}])
	same(world.get_transitions(), [{"npc": pup, "from": "dog.asleep", "to": "dog.awake", "cause": "whistle", "sender": -1}])
	same([world.get_positions()[world.find(pup)], world.get_ids()[world.find(pup)]], [Vector2(6.5, 3.5), pup])
	same([world.get_value(pup, "facing"), world.get_active_states(pup)], [90.0, PackedStringArray(["dog.awake"])])

	world.take_over(DOG)
	world.steer(DOG, Vector2(9.5, 1.5))
	world.set_terrain(Vector2i(0, 5), "mud")
	same(run(world, 1).get_route(DOG), PackedVector2Array([Vector2(9.5, 1.5)]))
	same([world.get_changed_cells(), world.get_terrain()[5 * 12]], [[Vector2i(0, 5)], 2])
	world.stop(DOG)
	same(run(world, 1).get_route(DOG), PackedVector2Array())


func test_untyped_calls_do_the_same() -> void:
	var world: Variant = open()
	same(world.spawn(&"flea", Vector2i(2, 2)), 2)
	same(world.callv("send", [DOG, "whistle"]), true)
	same(run(world, 1).evaluate("count(flea) + world.barks"), 3.0)


func test_a_save_goes_on_as_the_unbroken_world() -> void:
	var world := run(open("wolves", {seed = 3, threads = 2}), 100)
	var other := open("wolves")
	same(other.restore(world.save()), true)
	same(run(other, 100).get_hash(), run(world, 100).get_hash())


func test_a_callable_answers_for_a_function() -> void:
	var world := open(FARM, {functions = {ask = _add_up.bind(1000)}})
	world.send(DOG, "ask", 20)
	same(run(world, 1).get_value(DOG, "food"), 1021.5)


func test_callables_answer_on_several_threads() -> void:
	var text := """
		enums.mood = ["calm", "cross"]
		machine.ant.vars = { mood = "calm", friend = "nil", nap = "0s" }
		machine.ant.think = "if id % 5 == 0 then mood = judge(id); friend = first(); nap = pause() end"
		spawn = [{ machine = "ant", count = 50000 }]
	"""
	var functions := {
		judge = func(_npc: int, number: float) -> String: return "cross" if int(number) % 2 else "calm",
		first = func(_npc: int) -> Dictionary: return {npc = 0},
		pause = func(_npc: int) -> Dictionary: return {seconds = 1.5},
	}
	var world := run(open("ants.toml", {text = text, functions = functions, threads = 3}), 10)
	same(world.evaluate("count(ant where it.mood == cross)"), 5000.0)
	same([world.get_value(5, "friend"), world.get_value(5, "nap")], [0, 1.5])


func _add_up(npc: int, number: float, place: Vector2, bound: int) -> float:
	return npc + number + place.x + bound


func test_a_mistake_names_its_cause_and_changes_nothing() -> void:
	var world := open()
	var damaged := world.save()
	damaged[damaged.size() - 9] ^= 1
	var flat := MultiMesh.new()
	flat.transform_format = MultiMesh.TRANSFORM_3D
	var mistakes := [
		[world.send.bind(77, "whistle"), false, "77"],
		[world.remove.bind(1 << 32), false, "id must be from"],
		[world.remove.bind(0.5), false, "npc must be int, not float"],
		[world.remove, false, "npc is missing"],
		[world.remove.bind(1, 2), false, "too many"],
		[world.spawn.bind("cat", Vector2.ONE), -1, "cat"],
		[world.spawn.bind("dog", "here"), -1, "place must be Vector2, not String"],
		[world.get_value.bind(DOG, "fod"), null, "fod"],
		[world.get_column.bind("fod"), PackedFloat64Array(), "fod"],
		[world.get_pose.bind(9), Transform2D(), "no living NPC 9"],
		[world.set_value.bind(DOG, "food", Color.RED), false, "no values of type Color"],
		[world.set_param.bind("pase", 1), false, "pase"],
		[world.restore.bind(damaged), false, "damaged"],
		[world.restore.bind(PackedByteArray()), false, "save"],
		[world.fill_multimesh.bind(flat), false, "2D transforms"],
		[world.fill_multimesh.bind(null), false, "MultiMesh"],
		[world.record.bind("game.npcrec"), false, "debug library"],
		[world.open.bind("res://missing.toml"), false, "res://missing.toml"],
		[world.open.bind(FARM, {text = 'include = ["gone.toml"]'}), false, "gone.toml"],
		[world.open.bind(FARM, {sead = 1}), false, "no option called 'sead'"],
		[world.open.bind(FARM, {functions = {ask = 3}}), false, "'ask' must be Callable"],
		[world.open.bind(FARM, {map = {size = Vector2i(9, 9), cells = PackedByteArray([0])}}), false, "9 by 9"],
		[world.reload.bind(FARM, {text = "[machine"}), false, "scenario.toml:1"],
	]
	for mistake: Array in mistakes:
		same(mistake[0].call(), mistake[1])
		says(world.get_error(), mistake[2])
	same(run(world, 2).get_hash(), run(open(), 2).get_hash())
	world.close()
	same([world.step(), world.get_ids(), world.is_open()], [false, PackedInt64Array(), false])
	says(world.get_error(), "not open")


func _step_with(ask: Callable) -> bool:
	_held = open(FARM, {functions = {ask = ask}})
	_held.send(DOG, "ask")
	return _held.step()


func test_a_faulty_callable_fails_the_step() -> void:
	same(_step_with(func() -> int: return 1), false)
	says(_held.get_error(), "another number of arguments")
	same(_step_with(func(_npc: int, _a: float, _b: Vector2) -> Array: return []), false)
	says(_held.get_error(), "no values of type Array")
	var gone := Node.new()
	var orphan := gone.rpc_id
	gone.free()
	same(_step_with(orphan), false)
	says(_held.get_error(), "freed")


func test_a_callable_cannot_use_or_destroy_the_world_that_calls_it() -> void:
	var answers := []
	var intrude := func(_npc: int, _a: float, _b: Vector2) -> int:
		answers.append_array([_held.step(), _held.close(), _held.open(FARM), _held.get_error().contains("busy")])
		return 9
	same(_step_with(intrude), true)
	same([answers, _held.get_value(DOG, "food")], [[false, false, false, true], 9.0])
	var drop := func(_npc: int, _a: float, _b: Vector2) -> int:
		_held = null
		return 9
	same(_step_with(drop), true)


func test_poses_follow_ids_through_births_and_deaths() -> void:
	var world := open("wolves")
	var compared := 0
	for tick in 400:
		var ids := world.get_ids()
		var before := world.get_positions()
		world.get_pose(ids[0])
		world.step()
		if world.get_died().is_empty():
			continue
		for index in ids.size():
			if world.find(ids[index]) >= 0:
				var after := world.get_positions()[world.find(ids[index])]
				near(world.get_pose(ids[index], 0.25, Vector2(8, 4)).origin, before[index].lerp(after, 0.25) * Vector2(8, 4))
				compared += 1
	same(compared > 1000, true)


func test_a_pose_turns_the_short_way_and_jumps_with_a_teleport() -> void:
	var world := open()
	world.place(DOG, Vector2(1.5, 1.5), 350)
	run(world, 1).get_pose(DOG)
	world.place(DOG, Vector2(2.5, 1.5), 10)
	near(run(world, 1).get_pose(DOG, 0.5).x, Vector2.RIGHT)
	near(world.get_pose(DOG, 0.5).origin, Vector2(2, 1.5))
	world.place(DOG, Vector2(9.5, 1.5))
	near(run(world, 1).get_pose(DOG, 0.5).origin, Vector2(9.5, 1.5))
