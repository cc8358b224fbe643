extends Node
## Runs the functions test_* of the scripts that the command line names after "--", and prints a line for each.
## A script's error only ends its function, so the caller must also look for "SCRIPT ERROR" in the output.


func _ready() -> void:
	var failures := 0
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				var suite: Node = script.new()
				add_child(suite)
				await suite.call(method.name)
				var passed: bool = suite.checks > 0 and suite.failures == 0
				print("passed: " if passed else "FAILED: ", method.name)
				failures += 0 if passed else 1
				suite.free()
	get_tree().quit(mini(failures, 1))
