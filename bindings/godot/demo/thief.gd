extends Node2D

const COLOR := Color("a98bf0")


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10, COLOR)
	draw_line(Vector2(5, -7), Vector2(5, 7), Color.BLACK, 4)
