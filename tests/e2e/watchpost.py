"""A scenario with much to show: twenty variables, `show`, two regions, a claim, a carrier and a failing promise."""
from harness import write

GUARD, BED, CRATE, GHOST = "#2080ff", "#20ff20", "#ff20c0", "#a020ff"
ARMED = "#ff2020"
GUARD_ID, BED_ID, CRATE_ID, GHOST_ID = range(4)
NAMES = """hunger thirst fatigue fear anger gold arrows suspicion_of_strangers warmth kills steps rank luck""".split()

WATCHPOST = f'''
rules = 2
map.size = [24, 14]
enums.mood = ["calm", "wary"]
world.alarm = 0

[machine.guard]
think_every = "20ms"
vars = {{ hp = 100, hearing = 3, mood = "calm", post = "cell(18, 2)", unset = "point(0, 0)", foe = "nil", \
awake = true, {", ".join(f"{name} = {number}" for number, name in enumerate(NAMES))} }}
parallel = true
show = {{ bar = "hp / 100", ring = "hearing", label = "mood" }}
think = "hp -= 1; foe = nearest(ghost); world.alarm += 2; if hp < 80 then mood = wary end"

[machine.guard.legs.resting]
color = "{GUARD}"
claim = "nearest(bed)"
next = {{ when = "{" + ".join(NAMES)} < 0", to = "legs.leaving" }}

[machine.guard.legs.leaving]

[machine.guard.weapon.sheathed]
after = {{ delay = "200ms", to = "weapon.drawn" }}

[machine.guard.weapon.drawn]
color = "{ARMED}"
show = {{ ring = "hearing + 1" }}

[machine.bed]
color = "{BED}"
show = {{ bar = "1 / (x - x)", label = "claims(self)" }}

[machine.crate]
color = "{CRATE}"
after = {{ delay = "100ms", do = "attach(nearest(bed), point(0, 2))" }}

[machine.ghost]
color = "{GHOST}"
after = {{ delay = "60ms", do = "teleport(here + point(1, 0))" }}

[[spawn]]
machine = "guard"
at = [8, 6]

[[spawn]]
machine = "bed"
at = [2, 10]

[[spawn]]
machine = "crate"
at = [12, 12]

[[spawn]]
machine = "ghost"
at = [19, 10]

[[expect]]
name = "the guard stays fit"
for = "guard"
always = "hp > 60"
'''


def watchpost():
    return write("watchpost.toml", WATCHPOST)
