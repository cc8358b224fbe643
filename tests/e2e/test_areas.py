"""inside(): the same cells in code blocks, in code that observes, and in Lua."""
from harness import npcsim_json, refusal, write

SCENARIO = """
script = "s.lua"
map = { size = [6, 6] }
places = { shop = { from = [1, 2], to = [3, 3] }, till = [3, 2] }

[machine.m]
vars = { in_code = false, in_lua = false, neighbours = 0 }
think = '''
  in_code = inside("shop")
  in_lua = in_shop()
  neighbours = count(m where inside("shop", it))
'''
"""


def metrics(**expressions):
    """With an NPC on every cell."""
    write("s.lua", """function in_shop() return inside("shop") end
                      function holds(where) return inside("shop", where) end""")
    spawns = "".join(f"[[spawn]]\nmachine = 'm'\nat = [{x}, {y}]\n" for x in range(6) for y in range(6))
    rows = "".join(f"{name} = '{text}'\n" for name, text in expressions.items())
    return npcsim_json("run", write("s.toml", f"{SCENARIO}{spawns}[metrics]\n{rows}"), "--ticks", 10)["metrics"]


def test_an_npc_is_inside_on_the_areas_cells_and_no_others():
    expected = "(it.x > 1 and it.x < 4 and it.y > 2 and it.y < 4)"
    assert metrics(wrong=f"count(m where it.in_code ~= {expected} or it.in_lua ~= {expected})",
                   own='sum(m, inside("shop") and 1 or 0)', till='count(m where inside("till", it))',
                   fewest="lowest(m, neighbours)", most="highest(m, neighbours)",
                   ) == {"wrong": 0, "own": 6, "till": 1, "fewest": 5, "most": 6}


def test_a_border_belongs_to_the_cell_to_its_right_or_below():
    places = {"point(1, 2)": True, "point(3.9999, 3.9999)": True, "point(0.9999, 2)": False, "point(1, 1.9999)": False,
              "point(4, 3)": False, "point(3, 4)": False, "nil": False}
    for call in ('inside("shop", {})', "holds({}) == true"):
        found = metrics(**{f"p{number}": call.format(place) for number, place in enumerate(places)})
        assert dict(zip(places, found.values())) == places


def test_an_unknown_area_is_named():
    path = write("s.toml", "places.shop = [1, 1]\n[machine.m]\nthink = 'if inside(\"shp\") then stop() end'")
    assert "s.toml:3:20: no place is called 'shp'; did you mean 'shop'?" in refusal("check", path)
