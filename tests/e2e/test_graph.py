"""npcsim graph. The DOT is judged by what Graphviz makes of it."""
import html
import json
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from harness import BUILT_INS, SOURCE, npcsim, read_csv, refusal, write

MAP = "map = { size = [5, 5] }\n"
ODD_NAMES = ['say "hi"', "back\\", "\\N\\G\\n", "<b>bold</b>", "a &amp; b", "node", "{x|y}", "a -> b; }", "[*]",
             "%% no", "狼", "éa 🐺", "#35;", "a : b", "direction LR", "end note"]


def graphviz(output_format, *arguments):
    result = subprocess.run(["dot", f"-T{output_format}"], input=npcsim("graph", *arguments).stdout,
                            capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


class Drawing:
    """Graphviz's layout of a diagram."""

    def __init__(self, *arguments):
        layout = json.loads(graphviz("json", *arguments))
        self.objects = layout["objects"]
        self.arrows = [(self.text(self.objects[edge["tail"]]), self.text(edge), self.text(self.objects[edge["head"]]))
                       for edge in layout.get("edges", [])]

    @staticmethod
    def text(item):
        return "\n".join(step["text"].strip() for step in item.get("_ldraw_", []) if step["op"] == "T")

    def named(self, label):
        [found] = [item for item in self.objects if self.text(item) == label]
        return found

    def inside(self, label):
        return {self.text(self.objects[number]) for number in self.named(label)["nodes"]} - {""}


def odd_scenario():
    """A ring of states, each left by an event of its own name."""
    quoted = [json.dumps(name, ensure_ascii=False) for name in ODD_NAMES]
    return write("odd.toml", MAP + "".join(f"[machine.m.{name}]\non.{name} = {after}\n"
                                           for name, after in zip(quoted, quoted[1:] + quoted[:1])))


@pytest.mark.parametrize("name", BUILT_INS)
def test_graphviz_draws_the_built_ins(name):
    assert ElementTree.fromstring(graphviz("svg", name)).findall(".//{*}text")


def test_the_monsters_arrows_are_the_rows_of_its_table():
    rows = {tuple(row.values()) for row in read_csv(SOURCE / "scenarios/monster/moods.csv")}
    assert set(Drawing(SOURCE / "scenarios/monster/moods.csv").arrows) == rows | {("", "", "uncaring")}


def test_states_nest_and_arrows_show_their_conditions():
    drawing = Drawing(write("s.toml", MAP + """
        [machine.m.out]
        resume = true
        on.bell = { when = "x > 1", to = "home" }
        [machine.m.out.walk]
        after = [{ delay = "2s", to = "out.rest" }, { every = "1s", do = "stop()" }]
        [machine.m.out.rest]
        next = "out.walk"
        [machine.m.home]
    """))
    walk = "walk\nevery 1s / stop()"
    assert drawing.inside("out (resumes)") == {"any", walk, "rest"}
    assert drawing.inside("m") == {"any", walk, "rest", "home"}
    assert {arrow for arrow in drawing.arrows if arrow[1]} == {
        ("any", "bell [x > 1]", "home"), (walk, "after 2s", "rest"), ("rest", "next", walk)}


def test_a_scripts_own_moves_are_arrows():
    write("m.lua", """
        function a(npc) if npc.x > 1 then npc:SetScriptName("b") else set_state(npc, 'b') end end
        local function helper(npc) set_state(npc, "a") end
        function b(self) nearest("m"):SetScriptName("a") set_state(self, "c") end -- set_state(self, "b")
        function c(self) set_state(self.friend, "a") end
    """)
    drawing = Drawing(write("s.toml", MAP + '[machine.m]\nscript = "m.lua"'))
    assert sorted(drawing.arrows) == [("", "", "a"), ("a", "script", "b"), ("b", "script", "c")]


def test_odd_names_stay_text_in_dot():
    shown = Counter(text.text.replace("\xa0", " ").strip()
                    for text in ElementTree.fromstring(graphviz("svg", odd_scenario())).findall(".//{*}text"))
    assert shown == Counter(2 * ODD_NAMES + ["m"])


def test_odd_names_stay_text_in_mermaid():
    text = npcsim("graph", odd_scenario(), "--format", "mermaid").stdout
    states, events = re.findall(r'^ +state "(.*)" as s\d+$', text, re.M), re.findall(r"--> s\d+ : (.*)", text)
    for labels in states, events:
        assert [html.unescape(label.replace("#", "&#")) for label in labels] == ODD_NAMES
        assert not re.search(r'["<>{}:;%\[\]]|direction ', re.sub(r"#\d+;", "", "\n".join(labels)))


def test_coverage_counts_over_the_seeds_and_marks_what_was_missed():
    path = write("s.toml", MAP + """
        [machine.m.a]
        next = "b"
        [machine.m.b]
        on.never = "c"
        [machine.m.c]
        [[spawn]]
        machine = "m"
        count = 2
    """)
    drawing = Drawing(path, "--seeds", "1..3", "--ticks", 20)
    assert {("a ×6", "next ×6", "b ×6"), ("b ×6", "never ×0", "c ×0")} <= set(drawing.arrows)
    for label, strongest in ("b ×6", 1), ("c ×0", 0):
        red_green_blue = bytes.fromhex(drawing.named(label)["fillcolor"][1:])
        assert red_green_blue.index(max(red_green_blue)) == strongest


def test_one_machine_can_be_picked():
    assert "berserk" not in npcsim("graph", "monster", "--machine", "player").stdout
    assert "did you mean 'player'" in refusal("graph", "monster", "--machine", "playr")


SENTRIES = MAP + """
    [machine.guard.up]
    parallel = true
    claim = "nearest(guard)"
    [machine.guard.up.legs.still]
    next = [{ to = "up.legs.running", score = "x * 2" }]
    [machine.guard.up.legs.running]
    [machine.guard.up.gun.ready]
    [machine.archer]
    extends = "guard"
    [machine.archer.up.gun.drawn]
"""


def test_regions_scores_claims_and_inherited_states_show():
    path = write("s.toml", SENTRIES)
    drawing = Drawing(path, "--machine", "guard")
    assert drawing.inside("up (parallel)") == {"any\nclaim nearest(guard)", "still", "running", "ready"}
    assert all("dashed" in drawing.named(region)["style"] for region in ("legs", "gun"))
    assert ("still", "next score x * 2", "running") in drawing.arrows
    assert drawing.arrows.count(("", "", "")) == 3  # from the machine's dot to `up`'s, and on to each region's
    heir = Drawing(path, "--machine", "archer")
    assert heir.inside("gun (from guard)") == {"ready (from guard)", "drawn"} and heir.named("archer (extends guard)")

    text = npcsim("graph", path, "--machine", "guard", "--format", "mermaid").stdout
    assert re.search(r'"legs" as s\d+ {[^}]*}\n +--\n +state "gun"', text)
    assert "claim nearest(guard)" in text and "next score x #42; 2" in text


def test_mermaid_gets_no_arrow_that_it_would_lose():
    text = npcsim("graph", write("s.toml", MAP + """
        [machine.cat]
        on.reset = "awake.sitting"
        [machine.cat.awake]
        on.startle = "awake"
        [machine.cat.awake.sitting]
        on = { greet = "awake.sitting", feed = "awake.sitting", yawn = "awake" }
    """), "--format", "mermaid").stdout
    assert sorted(re.findall(r"(\w+) --> (\w+) : (.*)", text)) == [
        ("any0", "s2", "reset"), ("any1", "enter1", "startle"), ("s2", "enter1", "yawn"),
        ("s2", "s2", "greet<br/>feed")]
    assert all(f'" as {box}\n' in text for box in ("any0", "any1", "enter1"))
