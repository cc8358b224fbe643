"""Spawns from a map's objects and from spreadsheets."""
import json

import pytest

from harness import SOURCE, npcsim, npcsim_json, refusal, write

MAP = """<map orientation="orthogonal" width="5" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="set" tilewidth="16" tileheight="16"></tileset>
  <layer name="walls" width="5" height="3"><data encoding="csv">0,0,0,0,0,0,0,0,0,0,1,0,0,0,0</data></layer>
  <objectgroup name="things">
    <object id="1" name="rat" x="8" y="8"><properties><property name="health" type="int" value="3"/></properties>
      <point/></object>
    <object id="2" name="rat" x="40" y="8"><properties><property name="Health" type="int" value="5"/>
      <property name="speed" type="float" value="0.5"/></properties><point/></object>
    <object id="3" class="rat" x="72" y="8"><properties><property name="area" type="object" value="4"/></properties>
      <point/></object>
    <object id="4" name="beat" x="8" y="8"><polyline points="0,0 64,0 64,32"/></object>
    <object id="5" class="nest" x="16" y="16" width="48" height="32">
      <properties><property name="litter" type="int" value="3"/></properties></object>
  </objectgroup>
</map>"""

SCENARIO = """
rules = 2
map = "m.tmx"
enums.job = ["idler", "cook"]
[machine.rat]
vars = { health = 1, area = "area()", job = "idler", tame = false }
[machine.cat]
vars = { health = 9 }
[machine.cat.awake]
[machine.cat.asleep]
[[spawn]]
"""


def scenario(spawn, metrics=()):
    write("m.tmx", MAP)
    rows = "".join(f'm{number} = """{text}"""\n' for number, text in enumerate(metrics))
    return write("s.toml", f"{SCENARIO}{spawn}\n[metrics]\n{rows}")


def measure(spawn, *metrics):
    return list(npcsim_json("run", scenario(spawn, metrics), "--ticks", 1)["metrics"].values())


def of_each(machine, expression, ids):
    return [f"sum({machine} where it.id == {npc}, {expression})" for npc in ids]


def test_objects_of_one_name_or_class_spawn_in_file_order_with_their_properties():
    rats = "machine = 'rat'\nobjects = 'rat'"
    assert measure(rats, *of_each("rat", "x", range(3))) == [0.5, 2.5, 4.5]
    assert measure(rats, *of_each("rat", "health", range(3))) == [3, 5, 1]
    assert measure(rats, *of_each("rat", "speed", range(3))) == [5, 0.5, 5]


def test_a_reference_to_a_line_is_that_line():
    corners = [f"waypoint(area, {n}).x * 10 + waypoint(area, {n}).y" for n in range(3)]
    found = measure("machine = 'rat'\nobjects = 'rat'", *(of_each("rat", corner, [2])[0] for corner in corners))
    assert found == [5.5, 45.5, 47.5]


def test_a_count_reads_the_objects_properties_and_distinct_fills_every_cell():
    cells = [f"count(rat where floor(it.x) == {x} and floor(it.y) == {y} and inside(it.area, it))"
             for x in (1, 2, 3) for y in (1, 2)]
    assert measure("machine = 'rat'\nobjects = 'nest'\ncount = 'litter * 2'\ndistinct = true", *cells) == [1] * 6


def test_more_distinct_npcs_than_cells_are_refused():
    message = refusal("check", scenario("machine = 'rat'\nobjects = 'nest'\ncount = 7\ndistinct = true"))
    assert "m.tmx:12" in message and "7 NPCs are to stand on distinct cells, but there are only 6" in message


def test_a_misspelt_object_is_named():
    assert "did you mean 'nest'?" in refusal("check", scenario("machine = 'rat'\nobjects = 'nesst'"))


@pytest.mark.parametrize("table", [
    "x,y,machine,state,health,job,tame\n1.25,0.5,,,2.5,cook,true\n3,1,cat,asleep,,,\n",
    "\ufeffX;Y;Machine;State;Health;Job;Tame\r\n1,25;0,5;;;2,5;cook;TRUE\r\n\r\n3;1;Cat;Asleep;;;\r\n",
])
def test_a_table_places_its_rows_and_fills_their_variables(table):
    write("t.csv", table)
    assert measure("machine = 'rat'\ntable = 't.csv'", "sum(rat, x)", "sum(rat, health)",
                   "count(rat where it.job == cook and it.tame)", "sum(cat.asleep, health)") == [1.25, 2.5, 1, 9]


def test_a_column_that_fills_nothing_is_warned_of():
    write("t.csv", "at,helth\nbeat,4\n")
    result = npcsim("run", scenario("machine = 'rat'\ntable = 't.csv'"), "--ticks", 1)
    assert "t.csv:1:4" in result.stderr and "the column 'helth' fills nothing" in result.stderr


@pytest.mark.parametrize("table", [
    "#,Job,Health\n1,cook,4\n2,idler,6\n",
    "Squad\n#;Job;Health\n1;cook;4\n# 9;cook;9\n2;idler;6\n",
    "# of tails,Job,Health\n1,cook,4\n2,idler,6\n",
    "# rats, by job\nJob,Health\ncook,4\nidler,6\n",
    "Name,Job,Health,Notes,_born\nRemy Junior,cook,4,likes soup,May\nEmile,idler,6,,\n"])
def test_numbering_comments_and_notes_lose_no_row_and_bring_no_warning(table):
    write("t.csv", table)
    assert measure("machine = 'rat'\ntable = 't.csv'", "count(rat)", "sum(rat, health)",
                   "count(rat where it.job == cook)") == [2, 10, 1]
    assert "t.csv" not in npcsim("check", scenario("machine = 'rat'\ntable = 't.csv'")).stdout


@pytest.mark.parametrize("row, cause", [
    ("0,2,1,cook", "cell (0, 2) is a wall"), ("9,0,1,cook", "off the 5 x 3 map"), ("1,,1,cook", "'x' and 'y'"),
    ("1,1,many,cook", "many"), ("1,1,1,cok", "cook"), ("#1,1,1,cook", "is this row a comment?")])
def test_a_bad_row_is_refused_at_its_line(row, cause):
    write("t.csv", f"x,y,health,job\n1,1,1,idler\n{row}\n")
    message = refusal("check", scenario("machine = 'rat'\ntable = 't.csv'"))
    assert "t.csv:3:" in message and cause in message


def test_the_manuals_guard_also_patrols_an_ldtk_level():
    guard = {"__identifier": "Guard", "px": [0, 0], "width": 16, "height": 16, "fieldInstances": [
        {"__identifier": "beat", "__type": "Array<Point>", "__value": [{"cx": 4, "cy": 0}, {"cx": 4, "cy": 2}]},
        {"__identifier": "speed", "__type": "Float", "__value": 1.5}]}
    frame = {"__cWid": 5, "__cHei": 3, "__gridSize": 16}
    layers = [{"__identifier": "Entities", "__type": "Entities", **frame, "entityInstances": [guard]},
              {"__identifier": "Collisions", "__type": "IntGrid", **frame, "intGridCsv": [0, 0, 1, 0, 0] + [0] * 10}]
    write("keep.ldtk", json.dumps({"jsonVersion": "1.5.3", "levels": [
        {"identifier": "Level_0", "pxWid": 80, "pxHei": 48, "layerInstances": layers}]}))
    page = (SOURCE / "docs/levels.md").read_text()
    text = page.split("```toml\n")[1].split("```")[0].replace("keep.tmx", "keep.ldtk")
    path = write("keep.toml", text + '[metrics]\nx = "sum(guard, x)"\nspeed = "sum(guard, speed)"')
    npcsim("test", path)
    assert npcsim_json("run", path)["metrics"] == {"x": 4.5, "speed": 1.5}
