"""The program's frame: help, versions, and strict reading of the shared options."""
import os
import re
import subprocess

import pytest

from harness import NPCSIM, command_names, npcsim, npcsim_json, option_names, refusal, write


def test_without_a_command_the_help_is_an_error():
    result = npcsim(status=2)
    assert result.stdout == "" and result.stderr == npcsim("--help").stdout


@pytest.mark.parametrize("command", command_names())
def test_help_has_examples_that_use_real_options(command):
    examples = npcsim(command, "--help").stdout.split("Examples:\n")[1]
    uses = re.findall(rf"^  (?!#).*npcsim {command}\b([^|;&\n]*)", examples, re.MULTILINE)
    assert uses
    assert set(re.findall(r"(?<= )--[a-z-]+", " ".join(uses))) <= option_names(command)


def test_version_names_each_format():
    assert re.fullmatch(r"npcsim \d+\.\d+\.\d+\nscenario format 1\nrules 2\nrecording format 2\nprotocol 1\n",
                        npcsim("--version").stdout)


@pytest.mark.parametrize("seed", [0, 2**63, 2**64 - 1])
def test_a_seed_is_any_64_bit_value(seed):
    assert npcsim_json("run", "tag", "--ticks", 0, "--seed", seed)["seed"] == seed


@pytest.mark.parametrize("command", [
    "run door", "feed door use_key", "check door", "graph door", "test door", "sweep door", "bench door",
    "map room.txt", "path room.txt --from 0,0 --to 1,0",
])
def test_one_set_of_shared_options_suits_every_command(command):
    write("room.txt", "..#")
    assert npcsim_json(*command.split(), "--seed", 5, "--ticks", 3000, "--threads", 1)


def test_one_seed_is_a_range_of_one():
    assert npcsim("sweep", "door", "--seed", 5).stdout == npcsim("sweep", "door", "--seeds", "5..5").stdout


def test_a_map_and_a_diagram_as_json():
    assert npcsim_json("map", write("room.txt", "..#")) == {"width": 3, "height": 1, "rows": ["..#"], "places": []}
    assert npcsim_json("graph", "door") == {"format": "dot", "diagram": npcsim("graph", "door").stdout}


@pytest.mark.parametrize("digit, word", [(0, "false"), (1, "true")])
def test_a_switch_is_set_by_a_digit_too(digit, word):
    summaries = [npcsim_json("run", "tag", "--set", f"no_tag_backs={value}") for value in (digit, word)]
    assert summaries[0] == summaries[1]


def test_numbers_are_decimal_and_the_last_value_counts():
    assert npcsim_json("run", "--ticks", 5, "--set", "npcs=3", "tag", "--ticks=010")["ticks"] == 10


@pytest.mark.parametrize("arguments, warning", [
    ("run door --ticks 5 --ticks 6", "'--ticks 6' replaces '--ticks 5'"),
    ("run tag --ticks 0 --set npcs=3 --set npcs=4", "'--set npcs=4' replaces '--set npcs=3'"),
    ("sweep door --ticks 1 --seed 1 --seeds 2..3", "'--seeds 2..3' replaces '--seed 1'"),
    ("map none.tmx --layer a --layer b", "repeat --walls"),
    ("run tag --ticks 0 --ticks 0 --set npcs=3 --set no_tag_backs=1", None),
])
def test_a_repeated_option_never_silently_replaces_the_first(arguments, warning):
    log = npcsim(*arguments.split(), status=None).stderr
    assert warning in log if warning else "replaces" not in log


@pytest.mark.parametrize("arguments, cause", [
    (["rnu"], "did you mean 'run'"),
    (["run"], "SCENARIO is missing"),
    (["run", "tag", "door"], "unexpected argument 'door'"),
    (["run", "--tick", "5", "tag"], "did you mean '--ticks'"),
    (["run", "tag", "--seed"], "--seed"),
    (["run", "tag", "--json=no"], "json"),
    *[(["run", "tag", "--seed", text], f"--seed: '{text}' is not a whole number")
      for text in ["-1", str(2**64), "1.5", "1e3", "7 ", "0x10", ""]],
    (["run", "tag", "--ticks", str(2**31)], "from 0 to 2147483647"),
    (["run", "tag", "--threads", "0"], "from 1 to 1024"),
    (["run", "tag", "--set", "npcs"], "NAME=VALUE"),
    (["run", "tag", "--map", ""], "--map: the value is empty"),
    (["run", "tag", "--trace-every", "5"], "needs --trace"),
    (["run", "tag", "--expect-hash", "12ab"], "16 hex digits"),
    (["run", "tag", "--log", "loud"], "info, warning, error"),
    (["test", "tag", "--seeds", "1-20"], "a range such as 1..20"),
    (["test", "tag", "--seeds", "9..2"], "holds no seed"),
    (["test", "tag", "--seeds", f"0..{2**64 - 1}"], "too many seeds"),
])
def test_a_bad_argument_is_named(arguments, cause):
    assert cause in refusal(*arguments)


def test_a_recording_in_place_of_a_scenario_is_recognised():
    npcsim("run", "door", "--ticks", 1, "--record", "door.npcrec")
    assert "this file is a recording; play it with 'npcsim replay'" in refusal("run", "door.npcrec")


def test_an_argument_cannot_steer_the_terminal():
    assert "\x1b" not in refusal("run", "tag", "--seed", "\x1b[2J") + refusal("\x1b[2J")


def test_threads_default_to_the_cores_that_may_be_used():
    one_core = {min(os.sched_getaffinity(0))}
    figures = npcsim_json("bench", "tag", "--ticks", 1, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert figures["threads"] == 1


def test_the_man_page_has_every_command_and_option():
    sections = dict(part.split(" ", 1) for part in npcsim("manual").stdout.replace("\\-", "-").split(".SS npcsim ")[1:])
    described = {name: set(re.findall(r"^\.B (--[a-z-]+)", text, re.MULTILINE)) for name, text in sections.items()}
    assert described == {command: option_names(command) for command in command_names()}


@pytest.mark.parametrize("line, offered", [
    ("ru", ["run"]),
    ("run mon", ["monday.toml", "monster"]),
    ("run tag --trace", ["--trace", "--trace-every"]),
    ("run tag --log w", ["warning"]),
    ("run tag --seed t", []),
])
def test_bash_completes(line, offered):
    write("monday.toml", "")
    script = f'''source <("$0" manual --format bash); COMP_WORDS=(npcsim {line}); COMP_CWORD={len(line.split())}
                 _npcsim; echo "${{COMPREPLY[@]}}"'''
    assert sorted(subprocess.check_output(["bash", "-c", script, NPCSIM], text=True).split()) == offered
