"""A small scenario with parallel states, subtypes, enums, scores, claims, terrain and a patrol route."""
from harness import write

GUARD, ARCHER, BED, EARLY, LATE = range(5)
PATROL, REST, READY, RELOADING = "#2080ff", "#a020ff", "#20ff20", "#ff2020"

KEEP = f'''
format = 1
rules = 2
[map]
legend = {{ "~" = "water", "," = "mud", "%" = "bush" }}
rows = """
................
................
.....~..........
.....~....,,,,..
.....~....,,,,..
................
.....%..........
.....%....####..
.....%..........
................
"""
[terrain]
water = {{ walk = false }}
mud = {{ cost = 2.5 }}
bush = {{ see = false }}
[places]
round = {{ points = [[1, 1], [8, 1], [8, 5]] }}
barracks = {{ from = [12, 0], to = [15, 2] }}
[enums]
mood = ["calm", "angry"]
weather = ["calm", "stormy"]
[params]
temper = "angry"
[world]
sky = "stormy"

[machine.guard]
initial = "alive"
vars = {{ mood = "mood.calm", post = 'area("round")', tired = 1 }}
on.summoned = {{ do = "teleport(cell(14, 9))" }}
[machine.guard.alive]
parallel = true
on.killed = "dead"
[machine.guard.alive.legs]
initial = "patrol"
[machine.guard.alive.legs.patrol]
color = "{PATROL}"
next = [{{ score = "tired * 2", to = "alive.legs.rest" }}, {{ score = "5", do = "tired = tired" }}]
[machine.guard.alive.legs.rest]
color = "{REST}"
[machine.guard.alive.weapon]
initial = "ready"
[machine.guard.alive.weapon.ready]
color = "{READY}"
on.fire = {{ to = "alive.weapon.reloading", do = "emit(bang, 3)" }}
[machine.guard.alive.weapon.reloading]
color = "{RELOADING}"
after = {{ delay = "1s", to = "alive.weapon.ready" }}
[machine.guard.dead]

[machine.archer]
extends = "guard"
terrain = {{ bush = {{ see = true }} }}

[machine.bed]
[machine.sleeper]
initial = "up"
[machine.sleeper.up]
on.dusk = "sleepy"
[machine.sleeper.sleepy]
claim = "nearest(bed)"
on.dawn = "up"

[[spawn]]
machine = "guard"
at = [2, 5]
[[spawn]]
machine = "archer"
at = [2, 7]
[[spawn]]
machine = "bed"
at = [14, 1]
[[spawn]]
machine = "sleeper"
state = "sleepy"
at = [13, 1]
[[spawn]]
machine = "sleeper"
at = [12, 2]
'''


def keep():
    return write("keep.toml", KEEP)
