"""`npcsim init`, and the ways of naming a scenario."""
import os
from pathlib import Path

import pytest

from harness import AFFORDABLE_BUILT_INS, npcsim, npcsim_json, refusal, write


def test_the_starter_runs_and_keeps_its_promise():
    npcsim("init", "new/my village")
    summary = npcsim_json("run", "new/my village/scenario.toml")
    assert (summary["scenario"], summary["npcs"]) == ("my village", 8)
    assert summary["metrics"]["rests"] >= 8
    assert npcsim_json("run", "new/my village") == summary
    npcsim("check", "new/my village", "--strict")
    npcsim("test", "new/my village", "--seeds", "1..5")


@pytest.mark.parametrize("name", AFFORDABLE_BUILT_INS)
def test_a_copy_gives_the_built_ins_result(name):
    npcsim("init", name, "--from", name)
    assert not any(path.is_symlink() for path in Path(name).iterdir())
    assert npcsim_json("run", f"{name}/scenario.toml", "--ticks", 200) == npcsim_json("run", name, "--ticks", 200)


def test_nothing_is_overwritten():
    mine = write("game/moods.csv", "mine")
    assert "game/moods.csv' exists already" in refusal("init", "game", "--from", "monster")
    assert (os.listdir("game"), mine.read_text()) == (["moods.csv"], "mine")
    os.symlink("elsewhere", "game/scenario.toml")
    assert "exists already" in refusal("init", "game")
    assert "cannot make the folder" in refusal("init", mine)


def test_an_unknown_built_in_is_refused():
    assert "monster" in refusal("init", "game", "--from", "monstr")
    assert not Path("game").exists()
    assert "did you mean 'monster'" in refusal("run", "monstr")


def test_files_are_found_beside_the_file_that_names_them():
    write("real/maps/é 1.txt", "#.")
    write("real/game/s.toml", "map = '..\\maps\\é 1.txt'\n[machine.m]\n[[spawn]]\nmachine = 'm'\nat = [1, 0]")
    os.symlink("real/game", "link")
    assert npcsim_json("run", "link/s.toml", "--ticks", 1)["npcs"] == 1
