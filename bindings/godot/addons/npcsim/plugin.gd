@tool
extends EditorPlugin
## Godot exports only what it takes for a resource, so this adds the scenarios' folders, file by file.

const SETTING := "npcsim/scenario_folders"

var _packer := Packer.new()


class Packer:
	extends EditorExportPlugin

	func _get_name() -> String:
		return "npcsim"

	func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
		for folder: String in ProjectSettings.get_setting(SETTING):
			if DirAccess.dir_exists_absolute(folder):
				_add_folder(folder)
			else:
				push_warning("%s names %s, which does not exist" % [SETTING, folder])

	func _add_folder(folder: String) -> void:
		for file in DirAccess.get_files_at(folder):
			var path := folder.path_join(file)
			add_file(path, FileAccess.get_file_as_bytes(path), false)
		for inner in DirAccess.get_directories_at(folder):
			_add_folder(folder.path_join(inner))


func _enter_tree() -> void:
	var usual := PackedStringArray(["res://scenarios"])
	if not ProjectSettings.has_setting(SETTING):
		ProjectSettings.set_setting(SETTING, usual)
	ProjectSettings.set_initial_value(SETTING, usual)
	add_export_plugin(_packer)


func _exit_tree() -> void:
	remove_export_plugin(_packer)
