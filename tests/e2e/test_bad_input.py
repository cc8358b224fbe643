"""Bad input gets exit 2 and its file, line and cause, never a crash or a hang."""
import os
import re
import socket

import pytest

from harness import refusal, write

GOOD = """\
[map]
rows = "..#"

[machine.bee]
initial = "idle"

[machine.bee.idle]
think = "wander(2)"
on.poke = "busy"

[machine.bee.busy]

[[spawn]]
machine = "bee"
at = [0, 0]
"""


@pytest.mark.parametrize("right, wrong, line, cause", [
    ("think =", "thnik =", 8, "did you mean 'think'"),
    ('"busy"', '"bussy"', 9, "did you mean 'busy'"),
    ("wander(", "wnder(", 8, "did you mean 'wander'"),
    ('machine = "bee"', 'machine = "be"', 14, "did you mean 'bee'"),
    ("wander(2)", "speed = 1 / (x - x)", 8, r"by zero.*tick \d+, NPC 0"),
    ("[0, 0]", "[2, 0]", "1[345]", "wall|blocked|open"),
    ("[0, 0]", "[7, 0]", "1[345]", "outside|off|open"),
])
def test_a_mistake_in_a_scenario(right, wrong, line, cause):
    write("bee.toml", GOOD.replace(right, wrong))
    message = refusal("run", "bee.toml", "--trace", "t.csv")
    assert re.search(rf"^bee.toml:{line}:\d+: .*({cause})", message, re.MULTILINE)
    assert os.listdir() == ["bee.toml"]


def test_a_misspelt_scenario_or_param():
    assert "monster" in refusal("run", "monstr")
    assert "did you mean 'npcs'" in refusal("run", "tag", "--set", "npc=5")


def test_a_cut_map():
    write("cut.map", "type octile\nheight 3\nwidth 4\nmap\n....\n..")
    assert re.search(r"^cut.map:6\b", refusal("run", "tag", "--map", "cut.map"))


def test_a_spawn_with_nowhere_to_stand():
    assert re.search(r"scenario.toml:\d+.*(open|stand)", refusal("run", "tag", "--map", write("rock.txt", "##\n##\n")))


def test_more_catchers_than_npcs():
    assert re.search(r"(?s)scenario.toml:\d+.*npcs - catchers", refusal("run", "tag", "--set", "catchers=21"))


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert re.search(f"{address}.*in use", refusal("serve", "tag", "--listen", address))


@pytest.mark.parametrize("answer", ["raise(poke)", "broadcast(bee, 9, poke)"])
def test_events_that_loop_or_multiply_without_end(answer):
    write("bee.toml", GOOD.replace("wander(2)", answer).replace('"busy"', f'{{ do = "{answer}" }}') + "count = 30\n")
    message = refusal("run", "bee.toml")
    assert re.search(r"^bee.toml:\d+", message) and "poke" in message and "NPC" in message and "idle" in message
