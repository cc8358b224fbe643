"""The JSON Schema for editors agrees with the loader."""
import copy
import json
import re
import tomllib

import pytest
from jsonschema import Draft7Validator

from harness import BUILT_INS, SOURCE, npcsim, refusal, write

SCHEMA = json.loads((SOURCE / "scenarios" / "scenario.schema.json").read_text())
VALIDATOR = Draft7Validator(SCHEMA)

SAMPLE = tomllib.loads("""
format = 1
rules = 2
include = ["empty.toml"]
tick = "10ms"
map = { rows = ["....", "....", "....", "..mg"], legend = { m = "mud", g = { object = "goblin" } } }
terrain = { mud = { cost = 2, speed = 1, walk = true, see = false } }
places = { gate = [1, 1], yard = { from = [0, 0], to = [2, 2] }, beat = { points = [[0, 0], [1, 2]] } }
params = { n = 1 }
world = { alarm = false }
metrics = { all = "count(any)" }
spawn = [{ machine = "m", count = 2, state = "s", do = "stop()", at = "gate" },
         { machine = "m", objects = "goblin", distinct = true }, { table = "people.csv" }]
enums = { job = ["farmer"] }
functions = { "double(a)" = "2 * a" }
input = [{ at = "1s", to = "m", event = "e", value = 1 }]
expect = [{ name = "x", eventually = "n > 0", within = "1s", whenever = "n > 0", for = "m" }]
[machine.m]
initial = "s"
vars = { health = 3 }
speed = 2
think_every = "1s"
capacity = 2
terrain = { mud = { walk = false } }
[machine.heir]
extends = "m"
[machine.m.s]
resume = true
parallel = false
claim = "nearest(m)"
show = { bar = "health / 3", ring = 2, label = "health" }
color = "#abc"
enter = "stop()"
exit = "stop()"
think = "stop()"
on.e = "s"
next = [{ to = "s", when = "n > 1", score = "double(n)", do = "stop()" }]
after = { delay = "1s", to = "s" }
""")

# Where each kind of table lies in the sample.
TABLES = {None: (), "map": ("map",), "area": ("places", "yard"), "spawn": ("spawn", 0), "input": ("input", 0),
          "expect": ("expect", 0), "machine": ("machine", "m"), "state": ("machine", "m", "s"),
          "step": ("machine", "m", "s", "next", 0), "timer": ("machine", "m", "s", "after"),
          "terrain": ("terrain", "mud"), "line": ("places", "beat"), "mark": ("map", "legend", "g"),
          "show": ("machine", "m", "s", "show")}
LATER_KEYS = ("parallel", "claim", "show", "extends", "capacity", "terrain")
HEADED = ("machine", "m", "heir", "s")


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(item)}' for key, item in value.items()) + "}"
    return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


def as_toml(table, path=()):
    """Machines and states get headers, since an inline table is never a state."""
    headed = [key for key, value in table.items() if key in HEADED and isinstance(value, dict)]
    return ("".join(f"{key} = {inline(value)}\n" for key, value in table.items() if key not in headed)
            + "".join(f"[{'.'.join((*path, key))}]\n{as_toml(table[key], (*path, key))}" for key in headed))


def saved(document):
    write("empty.toml", "")
    write("people.csv", "machine,x,y\nm,1,1\n")
    return write("sample.toml", as_toml(document))


def changed(path, value):
    document = holder = copy.deepcopy(SAMPLE)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return document


def paths_in(value, path=()):
    if isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield (*path, step)
            yield from paths_in(value[step], (*path, step))


def test_both_accept_the_sample_the_built_ins_and_the_starter():
    Draft7Validator.check_schema(SCHEMA)
    npcsim("init", "starter")
    for path in [saved(SAMPLE), "starter/scenario.toml",
                 *(SOURCE / "scenarios" / name / "scenario.toml" for name in BUILT_INS)]:
        npcsim("check", path)
        with open(path, "rb") as file:
            VALIDATOR.validate(tomllib.load(file))


@pytest.mark.parametrize("name", LATER_KEYS)
def test_both_let_a_state_have_the_name_of_a_later_key(name):
    text = f'[machine.m.{name}]\nthink = "stop()"\n[machine.m.{name}.{name}]'
    npcsim("check", write("s.toml", text))
    VALIDATOR.validate(tomllib.loads(text))


@pytest.mark.parametrize("definition", TABLES)
def test_both_know_the_same_keys(definition):
    document = changed((*TABLES[definition], "qqqqqqqq"), 1)
    known = re.search("the keys here are (.*)", refusal("check", saved(document)))[1].split(", ")
    assert set(known) == set(SCHEMA["definitions"].get(definition, SCHEMA)["properties"])
    assert not VALIDATOR.is_valid(document)


@pytest.mark.parametrize("value", [[[]], True, 1.5, "", {}])
def test_both_refuse_the_same_kinds_of_value(value):
    npcsim("check", saved(SAMPLE))
    for path in paths_in(SAMPLE):
        if value == {} and path[0] == "machine" and set(path) & set(LATER_KEYS):
            continue  # JSON cannot tell an inline table from a state of that name
        document = changed(path, value)
        result = npcsim("check", saved(document), status=None)
        if VALIDATOR.is_valid(document):
            assert not re.search("' must be .*, not (a table|a list|an empty)|needs the key", result.stderr), path
        else:
            assert result.returncode == 2, path
