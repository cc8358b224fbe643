"""npcsim check: all errors in one go, and the warnings."""
import pytest

from harness import BUILT_INS, npcsim, npcsim_json, refusal, write

MAP = "map = { size = [5, 5] }\n"


def warnings_of(text):
    """Lines count from the first of the text."""
    problems = npcsim_json("check", write("s.toml", MAP + text))["problems"]
    return [(problem["line"] - 1, problem["message"]) for problem in problems]


@pytest.mark.parametrize("name", BUILT_INS)
def test_the_built_ins_pass_strict(name):
    assert npcsim("check", name, "--strict").stdout == f"{name}: no errors or warnings\n"


def test_errors_of_the_file_and_of_its_code_come_together_in_order():
    path = write("s.toml",
                 MAP + '[machine.m.a]\nthink = """\n  stop()\n  wandr(3)\n"""\ncolr = "#ffffff"\nnext = "b"\n')
    problems = npcsim_json("check", path, status=2)["problems"]
    assert [(problem["severity"], problem["line"], problem["column"]) for problem in problems] == [
        ("error", 5, 3), ("error", 7, 1), ("error", 8, 9)]
    message = refusal("check", path)
    assert "s.toml:5:3: " in message and "did you mean 'wander'?\n      wandr(3)\n      ^" in message
    assert "did you mean 'color'?" in message


def test_a_warning_fails_only_strict():
    path = write("s.toml", MAP + "[machine.m.a]\n[machine.m.b]\n")
    assert npcsim("check", path).stdout.startswith("s.toml:3:12: warning: the state 'm.b' is unreachable")
    npcsim("check", path, "--strict", status=1)


def test_only_the_first_hundred_warnings_are_printed():
    path = write("s.toml", MAP + "".join(f"[machine.m.s{number}]\n" for number in range(131)))
    output = npcsim("check", path).stdout
    assert output.count("warning:") == 100 and output.endswith("and 30 more; --json lists them all\n")
    assert len(npcsim_json("check", path)["problems"]) == 130


def test_unreachable_states_are_named_at_their_outermost():
    found = warnings_of("""[machine.m.a]
        on.go = "b.second"
        [machine.m.b.first]
        [machine.m.b.second]
        [machine.m.island.x]
        next = "isle"
        [machine.m.isle]
        next = "island"
        [machine.m.spawned]
        [[spawn]]
        machine = "m"
        state = "spawned"
    """)
    assert [message.split("'")[1] for _, message in found] == ["m.b.first", "m.island", "m.isle"]


def test_hidden_transitions_point_at_what_hides_them():
    found = warnings_of("""[machine.m]
        on.all = "a"
        on.some = "a"
        [machine.m.a]
        on.all = [{ when = "x > 1", to = "a" }, { to = "b" },
                  { when = "x > 2", to = "a" }]
        on.some = "b"
        [machine.m.b]
        on.all = "a"
        after = [{ delay = "2s", to = "a" }, { every = "1s", do = "stop()" },
                 { delay = "3s", to = "b" }]
    """)
    assert [line for line, _ in found] == [2, 6, 11]
    assert all("is never taken" in message for _, message in found)
    assert "s.toml:6:" in found[1][1] and "s.toml:11:" in found[2][1]


def test_unanswered_events_and_unused_names():
    found = warnings_of("""[params]
        used = 1
        spare = 2
        [world]
        alarm = false
        [machine.m]
        vars = { read = 0, written = 0 }
        think = "written = read + used; world.alarm = true; raise(pign); raise(ping)"
        on.ping = { do = "stop()" }
        [[input]]
        at = "1s"
        to = "m"
        event = "lost"
    """)
    assert found == [
        (3, "the param 'spare' is unused: nothing reads it"),
        (5, "the world variable 'alarm' is unused: nothing reads it"),
        (7, "the variable 'written' is unused: nothing reads it"),
        (8, "the event 'pign' is sent, but no state answers it; did you mean 'ping'?"),
        (13, "the event 'lost' is sent, but no state answers it"),
    ]


def test_what_a_script_names_counts_as_used():
    write("m.lua", "function a(self) set_state(self, 'b') end\n"
                   "function b(self) print(self.health) end\nfunction c() end")
    found = warnings_of('[machine.m]\nscript = "m.lua"\nvars = { health = 1, heal = 1 }')
    assert [message.split("'")[1] for _, message in found] == ["m.c", "heal"]


def test_the_states_and_events_that_a_script_spells_out_are_checked():
    write("m.lua", """function first(self) --[=[ raise("in a comment") ]] ]=] print("raise('in a string')")
        raise("pign") raise("pi" .. "ng") send(nearest("m", 2), 'ping', 1)
        broadcast("m", max(1, 2), [[lost]], 0, function(it) return is(it, "m") end)
        self:SetScriptName("frist") set_state(self, "first") -- set_state(self, "gone")
    end""")
    path = write("s.toml", MAP + '[machine.m]\nscript = "m.lua"\non.ping = "first"')
    problems = npcsim_json("check", path)["problems"]
    assert [(problem["line"], problem["column"], problem["message"]) for problem in problems] == [
        (2, 16, "the event 'pign' is sent, but no state answers it; did you mean 'ping'?"),
        (3, 37, "the event 'lost' is sent, but no state answers it"),
        (4, 29, "no machine has a state 'frist'; did you mean 'first'?"),
    ]


def test_a_fixed_goal_must_be_open_and_a_chance_at_most_one():
    path = write("s.toml", """map.rows = ".#."
        places.square = { from = [0, 0], to = [2, 0] }
        [machine.m]
        think = '''if chance(50) then go_to(place("square")) end
                   if chance(1) then go_to(cell(3, 0)) end
                   if distance(cell(1, 0)) < 2 then go_to(cell(2, 0)) else go_to(nil) end'''""")
    assert [(problem["line"], problem["message"]) for problem in npcsim_json("check", path)["problems"]] == [
        (4, "this chance is always true: a probability lies between 0 and 1"),
        (4, "this goes nowhere: cell (1, 0) is a wall"),
        (5, "this goes nowhere: cell (3, 0) is off the map"),
    ]
