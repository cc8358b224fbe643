"""Pins each built-in's result, which users pin too. The facts beside a hash tell how the game changed if it moves.

`./dev refreeze` adds a new built-in's result, and leaves alone whatever is released.
"""
import json
import shutil

import pytest

from harness import AFFORDABLE_BUILT_INS, SOURCE, npcsim_json
from refreeze import FROZEN, GOLDEN, RELEASED, broken_promises, default_run, digest, refreeze, released


@pytest.mark.parametrize("scenario", AFFORDABLE_BUILT_INS)
def test_a_default_run_gives_the_pinned_result(scenario):
    assert default_run(scenario) == json.loads((SOURCE / GOLDEN).read_text())[scenario]


def test_what_is_released_is_as_it_was():
    assert broken_promises(SOURCE) == []


@pytest.fixture(name="root")
def copy_of_what_is_released(tmp_path):
    for name in {RELEASED, *(name.partition("#")[0] for name in released(SOURCE))}:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / name, tmp_path / name)
    return tmp_path


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def release(root, names):
    (root / RELEASED).write_text("".join(f"{digest(root, name)}  {name}\n" for name in names))


def edit_golden(root, edit):
    golden = json.loads((root / GOLDEN).read_text())
    edit(golden)
    (root / GOLDEN).write_text(json.dumps(golden))


def assert_refuses(root, cause):
    before = contents(root)
    with pytest.raises(SystemExit, match=cause):
        refreeze(root, ["door"])
    assert contents(root) == before


def test_refreeze_adds_a_new_built_in_and_touches_nothing_else(root):
    recording = root / FROZEN / "door.npcrec"
    release(root, [name for name in released(root) if "door" not in name])
    recording.unlink()
    before = contents(root)
    edit_golden(root, lambda golden: golden.pop("door"))
    refreeze(root, ["door", "monster"])
    assert npcsim_json("replay", recording)["hash"] == npcsim_json("run", "door", "--ticks", 600)["hash"]
    recording.unlink()
    assert contents(root) == before


def test_refreeze_refuses_when_a_released_built_in_gives_another_hash(root):
    edit_golden(root, lambda golden: golden["door"].update(hash="0" * 16))
    release(root, released(root))
    assert_refuses(root, "door is released with .*0000000000000000.*, but now gives")


def test_refreeze_does_not_write_a_released_hash_anew_once_it_is_deleted(root):
    edit_golden(root, lambda golden: golden.pop("door"))
    assert_refuses(root, "golden.json#door is released")


@pytest.mark.parametrize("name", [f"{FROZEN}/door.npcrec", "tests/proto/version1/conversation.txt",
                                  "tests/api/consumer/main.cpp"])
def test_refreeze_refuses_when_a_released_file_was_changed_or_deleted(root, name):
    (root / name).write_bytes((root / name).read_bytes() + b"\n")
    assert_refuses(root, f"{name} is released")
    (root / name).unlink()
    assert_refuses(root, f"{name} is released")
