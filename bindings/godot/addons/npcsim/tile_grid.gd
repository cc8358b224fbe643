extends RefCounted
## Reads a TileMapLayer as a map. An empty cell is ground. A tile is a wall, unless its custom data "terrain" names
## another kind. The map's cells have the coordinates that the editor shows.

const CUSTOM_DATA := "terrain"
const MOST_TERRAINS := 256

## What NpcWorld.open takes as the option "map", unless there is an error.
var map := {}
var error := ""


func _init(layer: TileMapLayer) -> void:
	var used := layer.get_used_rect()
	if layer.tile_set == null or not used.has_area():
		error = "it has no tiles"
	elif layer.tile_set.tile_shape != TileSet.TILE_SHAPE_SQUARE:
		error = "its tiles must have the shape Square"
	elif used.position.x < 0 or used.position.y < 0:
		error = "its tiles start at %s, but a map has no cells left of or above (0, 0)" % used.position
	else:
		_read(layer, used.end)


func _read(layer: TileMapLayer, size: Vector2i) -> void:
	var named := layer.tile_set.has_custom_data_layer_by_name(CUSTOM_DATA)
	var terrains := PackedStringArray(["ground", "wall"])
	var cells := PackedByteArray()
	cells.resize(size.x * size.y)
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		var terrain := str(tile.get_custom_data(CUSTOM_DATA)) if named and tile else ""
		if terrain.is_empty():
			terrain = "wall"
		if terrain not in terrains:
			terrains.append(terrain)
		cells[cell.y * size.x + cell.x] = terrains.find(terrain)
	if terrains.size() > MOST_TERRAINS:
		error = "it has more than %d terrains" % MOST_TERRAINS
	map = {size = size, cells = cells, terrains = terrains}
