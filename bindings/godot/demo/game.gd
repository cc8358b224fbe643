extends Node2D
## Turns keys and clicks into commands, and the world's signals into words. The rules are in scenarios/heist.toml.

const THIEF := 0  # ids count up in spawn order
const SAVE_PATH := "user://heist.save"
const ENDINGS := {"thief.caught": "Caught! F9 loads, R starts again.", "thief.escaped": "You got away with it all!"}

var _walking := false

@onready var sim: NpcSim = $Sim


func _ready() -> void:
	sim.stepping.connect(_walk)
	sim.stepped.connect(_show_status)
	sim.replaced.connect(_begin)
	sim.emitted.connect(_on_emitted)
	sim.transitioned.connect(_on_transitioned)
	sim.failed.connect(_say)
	sim.start()


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		var goal := sim.to_cells(make_input_local(event).position)
		if _is_open(goal):
			sim.world.steer(THIEF, goal)
	elif event is InputEventKey:
		match event.keycode:
			KEY_F5:
				save_game()
			KEY_F9:
				load_game()
			KEY_R:
				sim.start()
			KEY_ESCAPE:
				get_tree().quit()


func save_game() -> void:
	var bytes := sim.save()
	if bytes.is_empty():
		return
	# Written aside first, so that a full disk cannot spoil the last save.
	var draft := FileAccess.open(SAVE_PATH + ".new", FileAccess.WRITE)
	var written := draft and draft.store_buffer(bytes)
	draft = null
	if written and DirAccess.rename_absolute(SAVE_PATH + ".new", SAVE_PATH) == OK:
		_say("Saved at tick %d." % sim.world.get_tick())
	else:
		_say("Cannot write %s." % SAVE_PATH)


func load_game() -> void:
	if not FileAccess.file_exists(SAVE_PATH):
		_say("Nothing is saved yet.")
	elif sim.restore(FileAccess.get_file_as_bytes(SAVE_PATH)):
		_say("Loaded tick %d." % sim.world.get_tick())


func _begin() -> void:
	sim.world.take_over(THIEF)
	_say(ENDINGS.get(sim.world.get_active_states(THIEF)[0], "Take every coin, then come back to the door."))
	_show_status()


## Heads for the next cell that way, or slides along the wall that is in the way.
func _walk() -> void:
	var way := Vector2(_axis("ui_left", "ui_right", KEY_A, KEY_D), _axis("ui_up", "ui_down", KEY_W, KEY_S))
	if way != Vector2.ZERO:
		var here: Vector2 = sim.world.evaluate("here", THIEF).floor() + Vector2(0.5, 0.5)
		for step: Vector2 in [way, Vector2(way.x, 0), Vector2(0, way.y)]:
			if step and _is_open(here + step):
				sim.world.steer(THIEF, here + step)
				break
	elif _walking:
		sim.world.stop(THIEF)
	_walking = way != Vector2.ZERO


func _axis(back: StringName, forth: StringName, back_key: Key, forth_key: Key) -> float:
	var keys := int(Input.is_physical_key_pressed(forth_key)) - int(Input.is_physical_key_pressed(back_key))
	return signf(Input.get_axis(back, forth) + keys)


func _is_open(place: Vector2) -> bool:
	return sim.world.evaluate("reachable(cell(%d, %d))" % [floori(place.x), floori(place.y)], THIEF)


func _on_emitted(npc: int, what: String, _value: float) -> void:
	if what == "taken":
		_say("A coin!")
	elif what == "shout":
		_say("A guard has seen you!")
		var shout := Label.new()
		shout.text = "Stop, thief!"
		shout.position = sim.node_of(npc).global_position + Vector2(-40, -38)
		add_child(shout)
		var fade := shout.create_tween()
		fade.tween_property(shout, "modulate:a", 0, 1.5).set_trans(Tween.TRANS_EXPO).set_ease(Tween.EASE_IN)
		fade.tween_callback(shout.queue_free)


func _on_transitioned(_npc: int, _from: String, to: String, _cause: String) -> void:
	if to in ENDINGS:
		_say(ENDINGS[to])


func _show_status() -> void:
	$Status.text = "Coins left: %d      Arrows or click: walk    F5: save    F9: load" % sim.world.evaluate("count(coin)")


func _say(words: String) -> void:
	$Words.text = words
	print(words)
