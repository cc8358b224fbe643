extends Node
## What the tests share. An exported game has no `assert`.

const FARM := "res://tests/scenarios/farm/scenario.toml"
const DOG := 0
const FLEA := 1

var checks := 0
var failures := 0


func same(got: Variant, wanted: Variant) -> void:
	checks += 1
	if var_to_str(got) != var_to_str(wanted):
		failures += 1
		print("check %d: got %s, wanted %s" % [checks, var_to_str(got), var_to_str(wanted)])


func says(text: String, part: String) -> void:
	same(part if part in text else text, part)


func near(got: Vector2, wanted: Vector2) -> void:
	same(wanted if got.distance_to(wanted) < 0.01 else got, wanted)


func open(path := FARM, options := {}) -> NpcWorld:
	var world := NpcWorld.new()
	same(world.open(path, options), true)
	return world


func run(world: NpcWorld, ticks: int) -> NpcWorld:
	for tick in ticks:
		if not world.step():
			same(world.get_error(), "")
			break
	return world
