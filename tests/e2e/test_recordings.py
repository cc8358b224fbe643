"""run --record, replay and diff, and the recordings that every release must still play."""
import resource
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest

from harness import (AFFORDABLE_BUILT_INS, NPCSIM, SANITIZED, SOURCE, npcsim, npcsim_json, read_csv, refusal,
                     wait_until, write)

FROZEN = SOURCE / "tests" / "replay" / "frozen"


def record(path, *arguments):
    npcsim("run", *arguments, "--record", path)
    return Path(path)


@pytest.mark.parametrize("scenario", AFFORDABLE_BUILT_INS)
def test_a_recording_plays_and_seeks_with_its_sources_gone(scenario):
    npcsim("init", "copy", "--from", scenario)
    run = ["run", "copy/scenario.toml", "--seed", 2**64 - 1]
    summaries = {tick: npcsim(*run, "--ticks", tick).stdout for tick in (0, 499, 537)}
    last = npcsim(*run, "--ticks", 600, "--record", "game").stdout
    shutil.rmtree("copy")
    played = npcsim("replay", "game")
    assert (played.stdout, played.stderr) == (last, "")
    assert {tick: npcsim("replay", "game", "--to", tick).stdout for tick in summaries} == summaries
    assert "there are ticks 0 to 600" in refusal("replay", "game", "--to", 601)


def test_a_recording_keeps_the_options():
    options = ["tag", "--set", "npcs=300", "--map", write("room.txt", "......\n..##..\n......\n"), "--ticks", 25]
    expected = npcsim_json("run", *options, "--record", "game")
    Path("room.txt").unlink()
    assert npcsim_json("replay", "game") == expected


def test_the_same_run_writes_the_same_bytes():
    assert (record("a", "wolves", "--ticks", 520, "--threads", 1).read_bytes()
            == record("b", "wolves", "--ticks", 520, "--threads", 3).read_bytes())


@pytest.mark.skipif(SANITIZED, reason="it takes too long")
def test_an_hour_of_tag_takes_under_two_megabytes():
    assert record("hour", "tag", "--ticks", 180_000).stat().st_size < 2_000_000


@pytest.mark.parametrize("scenario", AFFORDABLE_BUILT_INS)
def test_a_frozen_recording_still_plays(scenario):
    """Before the first release only, `./dev refreeze` writes them anew."""
    played = npcsim("replay", FROZEN / f"{scenario}.npcrec")
    assert "ticks        600" in played.stdout and played.stderr == ""
    assert npcsim_json("replay", FROZEN / f"{scenario}.npcrec", "--to", 599)["scenario"] == scenario


@pytest.mark.parametrize("seek", [[], ["--to", 599]])
def test_the_frozen_recording_with_commands_and_a_reload_still_plays(seek):
    summary = npcsim_json("replay", FROZEN / "tag-with-inputs.npcrec", *seek)
    assert summary["metrics"]["bonus"] == 7
    assert sum(count for state, count in summary["states"].items() if state.startswith("tag.catcher")) == 2


def assert_plays_as_far_as_it_goes(path, *run):
    assert "is cut at byte" in npcsim("replay", path).stderr
    summary = npcsim_json("replay", path)
    assert summary == npcsim_json("run", *run, "--ticks", summary["ticks"])
    return summary["ticks"]


def test_a_killed_run_loses_at_most_a_second():
    # The trace is a pipe that is read no further, so the run stands still at a tick that is not before the last read.
    command = [NPCSIM, "run", "tag", "--ticks", "1000000", "--record", "game", "--trace", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        wait_until(lambda: any(line.startswith(b"749,") for line in process.stdout))
        process.kill()
    assert assert_plays_as_far_as_it_goes("game", "tag") >= 749 - 50


def test_a_full_disk_is_an_error_and_leaves_a_recording_that_plays():
    size = record("whole", "tag", "--ticks", 700).stat().st_size

    def fill_early():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    assert "cannot write 'game'" in refusal("run", "tag", "--record", "game", preexec_fn=fill_early)
    assert assert_plays_as_far_as_it_goes("game", "tag") >= 700
    assert "No space left" in refusal("run", "tag", "--record", "/dev/full")


def test_a_damaged_recording_says_where_and_still_seeks_before_that():
    data = bytearray(record("game", "tag", "--ticks", 400).read_bytes())
    data[-2000] ^= 1
    Path("game").write_bytes(data)
    for command in (["replay", "game"], ["diff", "game", "game"]):
        assert "'game' is damaged in the frame at byte" in refusal(*command)
    assert npcsim_json("replay", "game", "--to", 100) == npcsim_json("run", "tag", "--ticks", 100)


def test_a_newer_format_is_refused_by_name():
    data = record("game", "tag", "--ticks", 1).read_bytes()
    preamble = data[:8] + struct.pack("<I", 3)
    Path("game").write_bytes(preamble + struct.pack("<I", zlib.crc32(preamble)) + data[16:])
    assert "recording format 3" in refusal("replay", "game")


def test_a_wrong_hash_exits_1():
    data = bytearray(record("game", "tag", "--ticks", 30).read_bytes())
    recorded = struct.pack("<Q", int(npcsim_json("run", "tag", "--ticks", 17)["hash"], 16))
    place = data.index(recorded)
    data[place] ^= 1
    frame = 16
    while (end := frame + 14 + struct.unpack_from("<I", data, frame + 2)[0]) <= place:
        frame = end
    struct.pack_into("<I", data, frame + 6, zlib.crc32(data[frame + 14:end]))
    struct.pack_into("<I", data, frame + 10, zlib.crc32(data[frame:frame + 10]))
    Path("game").write_bytes(data)
    assert "no longer replays exactly: at tick 17" in npcsim("replay", "game", status=1).stderr


def test_what_is_not_a_recording_is_refused():
    assert "is not a recording" in refusal("replay", write("notes.txt", "These are not the bytes of a recording"))
    assert "before its first tick" in refusal("replay", write("empty", ""))
    assert "No such file" in refusal("replay", "missing")
    assert "not a regular file" in refusal("replay", ".")


def test_a_refused_run_keeps_an_older_recording():
    before = record("game", "tag", "--ticks", 5).read_bytes()
    refusal("run", "tag", "--set", "nonsense=1", "--record", "game")
    assert Path("game").read_bytes() == before
    assert "standard output" in refusal("run", "tag", "--record", "-")


def test_diff_finds_equal_runs_equal():
    record("a", "tag", "--ticks", 100)
    record("b", "tag", "--ticks", 100, "--hash-every", 7)
    assert npcsim_json("diff", "a", "b") == {"equal": True}


@pytest.mark.parametrize("npcs", [20, 300])
def test_diff_finds_the_first_difference_that_the_traces_show(npcs):
    npcsim("init", "copy", "--from", "tag")
    path = Path("copy/scenario.toml")
    run = [path, "--set", f"npcs={npcs}", "--ticks", 200, "--hash-every", 100]
    record("a", *run, "--trace", "a.csv")
    write(path, path.read_text().replace('next = "catcher.go"', 'next = "escapee.go"'))
    record("b", *run, "--trace", "b.csv")
    a, b = next(rows for rows in zip(read_csv("a.csv"), read_csv("b.csv")) if rows[0] != rows[1])
    found = npcsim_json("diff", "a", "b", status=1)
    assert [found[key] for key in ("equal", "tick", "npc", "field", "a", "b")] == [
        False, int(a["tick"]), int(a["id"]), "state", "tag." + a["state"], "tag." + b["state"]]
    assert [found[side][-1]["to"] for side in ("a_transitions", "b_transitions")] == [found["a"], found["b"]]
    assert f"tick {a['tick']}, NPC {a['id']}, field state" in npcsim("diff", "a", "b", status=1).stdout


def test_diff_tells_seeds_and_lengths_apart():
    record("a", "tag", "--ticks", 30)
    record("seed", "tag", "--ticks", 30, "--seed", 2)
    record("longer", "tag", "--ticks", 40)
    assert npcsim_json("diff", "a", "seed", status=1).items() >= {"tick": 0, "npc": 0, "field": "x"}.items()
    assert npcsim_json("diff", "a", "longer", status=1).items() >= {"tick": 31, "a": 30, "b": 40}.items()


@pytest.mark.parametrize("count", [251, 10_001])
def test_larger_worlds_seek_from_their_rarer_checkpoints(count):
    path = write("crowd.toml", f"""
        map = {{ size = [64, 64] }}
        spawn = [{{ machine = "idler", count = {count} }}]
        [machine.idler]
        think_every = "20s"
        think = "wander(2)"
    """)
    expected = npcsim_json("run", path, "--ticks", 2510, "--record", "game")
    assert npcsim_json("replay", "game", "--to", 2510) == expected
