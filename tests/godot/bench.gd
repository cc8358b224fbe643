extends Node2D
## For tests/bench/bench_bindings.py. Prints microseconds, as JSON.

const FRAMES := 300


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	print(JSON.stringify(await _frames(arguments[1]) if arguments[0] == "frames" else _steps(arguments[1], int(arguments[2]))))
	get_tree().quit()


func _steps(map: String, ticks: int) -> Dictionary:
	var world := NpcWorld.new()
	world.open("tag", {map = map, params = {npcs = 10000, catchers = 500}})
	var start := _cpu_microseconds()
	for tick in ticks:
		world.step()
		world.get_positions()
		world.get_column("speed")
	return {step = (_cpu_microseconds() - start) / ticks}


func _cpu_microseconds() -> float:
	return float(FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0)) / 1000


## Each frame has a whole tick, though at 60 frames a second one in six has none.
func _frames(scenario: String) -> Dictionary:
	var sim := NpcSim.new()
	sim.scenario = scenario
	sim.cell_size = Vector2(3, 3)
	sim.crowd = MultiMeshInstance2D.new()
	sim.crowd.multimesh = MultiMesh.new()
	sim.crowd.multimesh.use_colors = true
	sim.crowd.multimesh.mesh = QuadMesh.new()
	sim.add_child(sim.crowd)
	sim.process_mode = Node.PROCESS_MODE_DISABLED
	add_child(sim)
	var times := []
	for frame in FRAMES:
		await get_tree().process_frame
		var start := Time.get_ticks_usec()
		sim.step()
		sim.show_npcs(0.5)
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	var moving: float = sim.world.evaluate("sum(any, moving() and 1 or 0)")
	return {median = times[FRAMES / 2], p99 = times[FRAMES * 99 / 100], moving = moving}
