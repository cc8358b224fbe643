extends "suite.gd"
## The demo, played through its world.

const THIEF := 0

var _game: Node2D = load("res://game.tscn").instantiate()
var _sim: NpcSim
var _entered: Array[String] = []


func _ready() -> void:
	add_child(_game)
	_sim = _game.sim
	_sim.running = false
	_sim.transitioned.connect(func(_npc: int, _from: String, to: String, _cause: String) -> void: _entered.append(to))


func _play(ticks: int) -> void:
	for tick in ticks:
		_sim.step()


func _words() -> String:
	return _game.get_node("Words").text


func _guards() -> Array:
	return Array(_sim.world.get_ids()).filter(
		func(npc: int) -> bool: return _sim.world.evaluate("is(self, guard)", npc)
	)


func test_the_guards_walk_their_rounds_and_the_door_is_safe() -> void:
	_play(3000)
	same([_guards().size(), _sim.world.evaluate("lowest(guard, leg) >= 8")], [4, true])
	same(_entered.filter(func(state: String) -> bool: return "patrol" not in state).size(), 0)


func test_a_guard_sees_only_ahead_then_calls_the_others_and_gives_chase() -> void:
	_play(100)
	var guard: int = _guards().filter(func(npc: int) -> bool: return _sim.world.evaluate("y > 11", npc))[0]
	_sim.world.place(THIEF, _sim.world.evaluate("here - direction(facing) * 1.5", guard))
	_play(10)
	same(_sim.world.evaluate("count(guard.alert)"), 0.0)
	_sim.world.place(THIEF, _sim.world.evaluate("here + direction(facing) * 3", guard))
	_play(10)
	same([_words(), "guard.alert.chasing" in _entered, "guard.alert.tracking" in _entered], ["A guard has seen you!", true, true])
	_play(150)
	says(_words(), "Caught")


func test_the_game_can_be_won_on_foot() -> void:
	# As a patient player does: tries a dash for each coin, and after a bad one loads the save and waits a little longer.
	var goals := [Vector2(6.5, 14.5), Vector2(1.5, 1.5), Vector2(15.5, 4.5), Vector2(28.5, 1.5), Vector2(28.5, 15.5), Vector2(2, 15)]
	same(_dash(goals), true)
	same(_words(), "You got away with it all!")


func _dash(goals: Array) -> bool:
	if goals.is_empty():
		return true
	var save := _sim.save()
	for wait in range(0, 1000, 50):
		_play(wait)
		_sim.world.steer(THIEF, goals[0])
		_play(1)
		while _sim.world.evaluate("moving() and is(self, thief.sneaking)", THIEF):
			_play(5)
		_play(15)
		if _sim.world.evaluate("count(thief.caught) == 0") and _dash(goals.slice(1)):
			return true
		_sim.restore(save)
	return false


func test_a_saved_game_comes_back_with_its_coins() -> void:
	_play(50)
	_game.save_game()
	var hash := _sim.world.get_hash()
	_sim.world.steer(THIEF, Vector2(6.5, 14.5))
	_play(100)
	says(_game.get_node("Status").text, "Coins left: 4")
	_game.load_game()
	same([_sim.world.get_hash(), _words()], [hash, "Loaded tick 50."])
	says(_game.get_node("Status").text, "Coins left: 5")
	FileAccess.open(_game.SAVE_PATH, FileAccess.WRITE).store_string("nonsense")
	_game.load_game()
	says(_words(), "not a save")
