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


def test_a_variable_that_the_selected_machine_lacks():
    found = warnings_of("""[machine.bed]
        [machine.person]
        vars = { hp = 3 }
        think = '''go_to(nearest(bed where it.hp > 1))
                   local b = nearest(bed); if b and b.hp > 1 then stop() end
                   go_to(least(bed, it.hp, 5))
                   go_to(nearest(any where is(it, person) and it.hp > hp, 5))'''""")
    message = "the machine 'bed' has no variable 'hp', so reading it will stop the run"
    assert found == [(4, message), (5, message), (6, message)]


def test_a_where_must_mention_it():
    found = warnings_of("""places.vault = { from = [0, 0], to = [3, 3] }
        functions."robbing()" = 'inside("vault", it)'
        [machine.thief]
        [machine.guard]
        think = '''go_to(nearest(thief where inside("vault"), 5))
                   go_to(nearest(thief where robbing(), 5))'''
        [machine.captain]
        extends = "guard"
    """)
    assert found == [(5, "this condition never mentions 'it', so it is the same for every candidate")]


def test_an_event_that_none_of_its_receivers_answers():
    write("m.lua", """function busy(self)
        raise("take") broadcast("bed", 5, "take") send(nearest("bed", 5), "take")
        broadcast("crate", 5, "take") send(nearest("bed") or nearest("crate"), "take")
    end""")
    found = warnings_of("""spawn = [{ machine = "crate", count = 2 }, { machine = "bed" }]
        input = [{ at = "1s", to = "bed", event = "take" }, { at = "1s", to = 1, event = "take" },
                 { at = "1s", to = 2, event = "take" }]
        functions."tell(whom, what)" = "broadcast(whom, 5, what)"
        [machine.bed]
        [machine.crate.shut]
        next = "open"
        [machine.crate.open]
        on.take = {}
        [machine.person]
        script = "m.lua"
        think = '''broadcast(bed, 5, take); send(nearest(bed), take); raise(take)
                   broadcast(crate.shut, 5, take); broadcast(any, 5, take); send(sender, take)
                   tell(crate, take)
                   tell(bed, take)'''""")
    assert [(line, message.split("'")[3]) for line, message in found] == [
        (1, "person"), (1, "bed"), (1, "bed"), (2, "bed"), (3, "bed"), (4, "bed"),
        (12, "bed"), (12, "bed"), (12, "person")]
    assert found[5][1] == ("the event 'take' is sent to 'bed', but no state of that machine answers it, "
                           "as 'crate' would (in 'tell', called at s.toml:16:20)")


def test_regions_and_scored_lists_raise_no_false_alarm():
    found = warnings_of("""[machine.m.asleep]
        on.wake = "up.legs.running"
        [machine.m.up]
        parallel = true
        [machine.m.up.legs.unused_start]
        [machine.m.up.legs.running]
        [machine.m.up.mind]
        next = "up.mind.idle"
        [machine.m.up.mind.idle]
        next = [{ to = "up.mind.eating", score = "x" }, { to = "up.mind.playing", score = "y" }]
        [machine.m.up.mind.eating]
        next = "up.mind.idle"
        [machine.m.up.mind.playing]
        next = [{ to = "up.mind.idle", score = "x" }]
    """)
    assert [(line, message.split("'")[1]) for line, message in found] == [
        (5, "m.up.legs.unused_start"), (8, "m.up.mind")]


FAMILY = """[machine.guard]
    vars = { hp = 3, arrows = 1, rank = 1 }
    on.hit = "fleeing"
    [machine.guard.idle]
    think = "raise(attack); broadcast(guard, 5, rally)"
    [machine.guard.fleeing]
    [machine.guard.aiming]
    [machine.archer]
    extends = "guard"
    vars = { rank = 2 }
    idle.on.attack = { when = "arrows > 0", to = "aiming" }
    on.rally = {}
    [machine.statue]
    extends = "guard"
    initial = "stone"
    stone.on.hit = { do = "hp = hp - 1" }
    [[expect]]
    name = "ranked"
    for = "guard"
    always = "rank > 0"
"""


def test_what_a_relative_uses_is_used_and_a_shared_mistake_is_told_once():
    assert warnings_of(FAMILY) == []
    found = warnings_of(FAMILY.replace("hp = 3", "hp = 3, spare = 0").replace("raise(attack)", "raise(atack)")
                        + "[machine.guard.lost]\n[machine.statue.aiming.far]")
    assert [(line, message.split("'")[1]) for line, message in found] == [
        (2, "spare"), (5, "atack"), (21, "guard.lost"), (22, "statue.aiming")]
    assert not any("inherited" in message for _, message in found)


def test_a_goal_is_judged_by_the_machines_own_terrain():
    text = """map = { rows = ".~#", legend = { "~" = "water" } }
        terrain.water = { walk = false }
        spawn = [{ machine = "duck" }, { machine = "chick" }]
        [machine.duck]
        terrain = { water = { walk = true } }
        think = "go_to(cell(1, 0))"
        [machine.chick]
        extends = "duck"
        terrain = { water = { walk = false } }
    """
    [problem] = npcsim_json("check", write("s.toml", text))["problems"]
    assert problem["message"] == "this goes nowhere: cell (1, 0) is water, where 'chick' cannot walk"
    assert npcsim_json("check", write("s.toml", text + 'enter = "set_terrain(cell(1, 0), ground)"'))["problems"] == []


def test_idle_functions_and_a_claim_that_nobody_made():
    write("library.toml", 'params.reach = 2\nfunctions."near(place)" = "distance(place) < reach"')
    found = warnings_of("""include = "library.toml"
        functions."spare()" = "1"
        [machine.m]
        vars = { shown = 1 }
        show = { bar = "shown" }
        think = "go_to(claimed)"
        [machine.m.tired]
        claim = "nearest(m)"
        [machine.m.tired.walking]
        think = "go_to(claimed)"
    """)
    assert found == [(2, "the function 'spare' is unused: nothing calls it, so its code is not checked"),
                     (6, "'claimed' is always nil here: neither this state nor a parent has a claim")]


def test_what_is_claimed_is_known_by_the_claims_selector():
    found = warnings_of("""[machine.bed]
        vars = { soft = 1 }
        on.use = {}
        [machine.person]
        vars = { hp = 1 }
        on.hit = {}
        claim = "nearest(bed where free(it))"
        asleep.think = "if claimed then send(claimed, use, claimed.soft) end"
        asleep.exit = "if claimed then send(claimed, hit, claimed.hp) end"
    """)
    assert [(line, *message.split("'")[1:4:2]) for line, message in found] == [(9, "hit", "bed"), (9, "bed", "hp")]


def test_errors_of_keys_maps_and_code_come_in_one_pass():
    path = write("s.toml", 'map = "gone.txt"\n[machine.m]\ncolr = "#fff"\nthink = "wandr(3)"\n[[spawn]]\nmachine = "n"')
    assert [problem["line"] for problem in npcsim_json("check", path, status=2)["problems"]] == [1, 3, 4, 6]


def test_an_error_in_a_function_or_an_inherited_state_names_both_places():
    path = write("s.toml", """functions."half()" = "hp / 2"
        params.limit = 1
        [machine.base.idle]
        think = "speed = limit"
        [machine.heir]
        extends = "base"
        vars = { limit = true }
        enter = "speed = half()"
    """)
    in_function, inherited = npcsim_json("check", path, status=2)["problems"]
    assert in_function["line"] == 1 and "called at s.toml:8:" in in_function["message"]
    assert inherited["line"] == 4 and "inherited by 'heir' at s.toml:6:" in inherited["message"]


@pytest.mark.parametrize("name, text, cause", [
    ("s.toml", 'machine.a.extends = "b"\nmachine.b.extends = "a"', "in a cycle: a -> b -> a"),
    ("s.toml", '[functions]\n"f()" = "g()"\n"g()" = "f()"\n[machine.m]', "f -> g -> f"),
    ("s.toml", 'machine.m.speed = "f30()"\n[functions]\n"f0()" = "x"\n'
     + "".join(f'"f{n + 1}()" = "f{n}() + f{n}()"\n' for n in range(30)), "the limit of 100000 characters"),
    ("chart.scxml", '<scxml initial="a"><state id="a"/></scxml>', "an SCXML file"),
    ("chart.puml", "@startuml\n[*] --> a\n@enduml", "a PlantUML file"),
    ("chart.mmd", "stateDiagram-v2\n[*] --> a", "a Mermaid file"),
], ids=["extends", "functions", "inlining", "scxml", "plantuml", "mermaid"])
def test_cycles_growth_and_other_tools_charts_are_refused_by_name(name, text, cause):
    assert cause in refusal("check", write(name, text))


def test_stuck_needs_a_body():
    path = write("s.toml", "[machine.ghost]\nthink = 'if stuck() then stop() end'\n"
                           "[machine.imp]\nradius = 0.3\nthink = 'if stuck() then stop() end'")
    assert [(problem["line"], problem["message"]) for problem in npcsim_json("check", path)["problems"]] == [
        (2, "stuck() is always false, since this machine has no 'radius'")]


@pytest.mark.parametrize("code, is_stale", [
    ("aim = cell(4, 1); send(nearest(ball), kick)", True),
    ("if id == 0 then aim = here end broadcast(ball, 2, kick)", True),
    ("send(nearest(ball), kick); aim = cell(4, 1)", False),
    ("if id == 0 then aim = here else send(nearest(ball), kick) end", False),
    ("aim = here; send(nearest(ball), tap)", False)])
def test_a_variable_that_is_set_for_an_events_receiver(code, is_stale):
    found = warnings_of(f"""
        [machine.striker]
        vars = {{ aim = "here" }}
        think = "{code}"
        [machine.captain]
        extends = "striker"
        [machine.ball]
        on.kick = {{ do = "go_to(sender.aim)" }}
        on.tap = {{ do = "go_to(sender)" }}""")
    assert [(line, message.split(" reads")[0]) for line, message in found] == \
        is_stale * [(4, "'aim' was just set, but 'sender.aim' at s.toml:9:40")]
