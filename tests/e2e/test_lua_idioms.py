"""Plain Lua that its authors expect to work in the sandbox too."""
import re

import pytest

from harness import npcsim, refusal, write

ROUTE = """
local Route = { limit = 3 }
function Route:new(o) setmetatable(o, self); self.__index = self; return o end
function Route:cost() return self.steps * 2 end
local HOME = Route:new({ steps = 1 })
"""


def scenario(body, top=""):
    write("s.lua", f"{top}\nfunction go() {body} end")
    return write("s.toml", 'script = "s.lua"\nmachine.m.enter = "go()"\nspawn = [{ machine = "m" }]')


def printed(body, top=""):
    return re.findall(r"NPC 0: (.*)", npcsim("run", scenario(body, top), "--ticks", 0).stderr)


def test_a_class_may_write_what_it_already_holds():
    body = "Route.limit = 3; rawset(Route, 'none', nil); print(setmetatable(HOME, Route):cost())"
    assert printed(body + "; print(Route:new({ steps = 3 }):cost())", ROUTE) == ["2", "6"]


@pytest.mark.parametrize("change", ["Route.limit = 4", "Route.limit = 3.0", "Route.limit = nil",
                                    "HOME.cost = Route.cost", "rawset(Route, 'limit', 4)", "setmetatable(HOME, nil)"])
def test_any_real_change_is_still_refused(change):
    assert "cannot change" in refusal("run", scenario(change, ROUTE), "--ticks", 0)


def test_draining_a_table_with_next_fits_the_budget():
    drain = """local function drain()
      local open, done = {}, 0
      for i = 1, 20000 do open[i] = true end
      while next(open) do open[next(open)] = nil; done = done + 1 end
      return done
    end
    local AT_LOAD, KEPT = drain(), { 1 }
    next(KEPT)"""
    assert printed("print(AT_LOAD + drain()); print(getmetatable(KEPT))", drain) == ["40000", "nil"]


def test_next_gives_the_least_key_however_keys_come_and_go():
    assert printed("""
      local set, wrong = {}, 0
      for step = 1, 3000 do
        local key, how = math.random(30), math.random(8)
        if how == 1 then set[key] = step
        elseif how == 2 then rawset(set, key, step)
        elseif how == 3 then table.move({ step }, 1, 1, key, set)
        elseif how == 4 then setmetatable(set, {})[key] = step; setmetatable(set, nil)
        elseif how == 5 then next(set, key)
        else set[next(set) or key] = nil end
        local least
        for other = 30, 1, -1 do least = set[other] and other or least end
        if next(set) ~= least or getmetatable(set) then wrong = wrong + 1 end
      end
      print(wrong)""") == ["0"]


def test_an_error_object_is_told_by_its_tostring():
    def raising(how):
        return refusal("run", scenario(f"error(setmetatable({{}}, {{ __tostring = function() {how} end }}))"))

    assert "s.lua:2: no route to the well" in raising("return 'no route to the well'")
    assert "raised a table" in raising("error('worse')")
    assert "endless loop" in raising("while true do end")


def test_caught_errors_and_names_read_as_in_plain_lua():
    assert printed("""print((select(2, pcall(table.concat, { 1, {} }))))
      print((tostring(setmetatable({}, { __name = "Squad" })):gsub(":.*", "")))""") == [
        "invalid value (table) at index 2 in table for 'concat'", "Squad"]
