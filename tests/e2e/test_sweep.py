"""sweep and merge, and the time series and chart of a run. tests/slurm/run tries a real cluster."""
import os
import pty
import re
import select
import shutil
import signal
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import NPCSIM, PATIENCE_SECONDS, SOURCE, npcsim, npcsim_json, read_csv, refusal, wait_until, write

DICE = """\
map = { size = [1, 1] }
params = { sides = 6, dice = 1 }
spawn = [{ machine = "die", count = "dice", do = "face = floor(random() * 1000) % sides" }]
metrics = { total = "sum(die, face)" }
[machine.die]
vars = { face = 0 }
"""
SWEEP = ["sweep", "dice.toml", "--ticks", 1, "--seeds", "3..7", "--vary", "sides=4,20", "--vary", "dice=1..2"]


@pytest.fixture(autouse=True)
def dice(in_empty_folder):
    write("dice.toml", DICE)


def shards(count, *options):
    for index in range(count):
        npcsim(*SWEEP, *options, "--shard", f"{index}/{count}", "--out", f"{index}-of-{count}.csv")
    return [f"{index}-of-{count}.csv" for index in range(count)]


def test_rows_come_in_a_fixed_order_and_equal_single_runs():
    npcsim(*SWEEP, "--threads", 4, "--out", "out.csv")
    assert npcsim(*SWEEP, "--threads", 1).stdout == Path("out.csv").read_text()
    assert sorted(os.listdir()) == ["dice.toml", "out.csv"]
    rows = read_csv("out.csv")
    assert list(rows[0]) == ["seed", "sides", "dice", "total", "hash", "status", "error"]
    assert [(row["sides"], row["dice"], int(row["seed"])) for row in rows] == [
        (sides, dice, seed) for sides in ("4", "20") for dice in "12" for seed in range(3, 8)]
    for row in rows[::7]:
        alone = npcsim_json("run", "dice.toml", "--ticks", 1, "--seed", row["seed"],
                            "--set", f"sides={row['sides']}", "--set", f"dice={row['dice']}")
        assert (row["hash"], float(row["total"]), row["status"]) == (alone["hash"], alone["metrics"]["total"], "ok")


def test_each_setting_gets_a_mean_and_a_confidence_interval():
    last = npcsim_json(*SWEEP, "--out", "out.csv")["settings"][-1]
    totals = [float(row["total"]) for row in read_csv("out.csv")[-5:]]
    mean, margin = statistics.mean(totals), 2.776445 * statistics.stdev(totals) / 5 ** 0.5
    assert last["params"] == {"sides": "20", "dice": "2"}
    assert last["metrics"]["total"] == pytest.approx({"mean": mean, "low": mean - margin, "high": mean + margin})
    assert f"{mean:g} +/- {margin:.3g}" in npcsim(*SWEEP).stderr


def test_a_run_that_fails_is_a_row_that_says_so():
    result = npcsim("sweep", "dice.toml", "--seeds", 1, "--vary", "sides=0,=cmd(),-6", "--out", "out.csv", status=2)
    assert "2 of the runs failed" in result.stderr
    rows = read_csv("out.csv")
    assert [(row["sides"], row["status"]) for row in rows] == [("0", "error"), ("'=cmd()", "error"), ("-6", "ok")]
    assert "dice.toml:3:" in rows[0]["error"] and "zero" in rows[0]["error"]


@pytest.mark.parametrize("options, message", [
    (["--vary", "side=1"], "did you mean 'sides'"),
    (["--vary", "sides=1", "--set", "sides=2"], "given twice"),
    (["--vary", "sides=1..9999", "--seeds", "1..9999"], "at most"),
    (["--shard", "3/3"], "--shard"),
    (["--out", "dice.toml"], "overwrite"),
    (["--slurm", 2], "--slurm needs --out"),
])
def test_bad_options_are_refused(options, message):
    assert message in refusal("sweep", "dice.toml", *options)
    assert os.listdir() == ["dice.toml"] and Path("dice.toml").read_text() == DICE


def test_a_machine_without_slurm_says_so():
    assert "cannot run Slurm's sbatch" in refusal(*SWEEP, "--slurm", 2, "--out", "out.csv", env={"PATH": "."})


@pytest.mark.parametrize("count", [1, 3, 23])
def test_merged_shards_are_the_whole_sweep(count):
    assert npcsim("merge", *reversed(shards(count))).stdout == npcsim(*SWEEP).stdout


def test_shards_merge_wherever_they_ran_and_however_they_were_saved():
    first, second = shards(2)
    write("elsewhere/dice.toml", DICE)
    text = npcsim("sweep", "elsewhere/dice.toml", *SWEEP[2:], "--shard", "1/2").stdout
    Path(second).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert npcsim("merge", first, second).stdout == npcsim(*SWEEP).stdout


def test_merge_refuses_what_is_not_the_whole_sweep_once():
    a, b, c = shards(3)
    assert "missing shards: 1/3" in refusal("merge", a, c)
    assert "shard 1/3 is repeated" in refusal("merge", a, b, b, c)
    assert "one of 2 shards" in refusal("merge", a, b, shards(2)[1])
    assert "not a shard" in refusal("merge", write("whole.csv", npcsim(*SWEEP).stdout))
    assert "unfinished or cut" in refusal("merge", a, b, write("cut.csv", Path(c).read_text()[:-1]))
    for text, options in [(DICE, ["--ticks", 2]), (DICE, ["--seeds", "4..8"]), (DICE.replace("1000", "999"), [])]:
        write("dice.toml", text)
        npcsim(*SWEEP, *options, "--shard", "2/3", "--out", "foreign.csv")
        assert "of another sweep" in refusal("merge", a, b, "foreign.csv", "--out", "out.csv")
    assert not Path("out.csv").exists()


LONG_SWEEP = ["sweep", "tag", "--seeds", "1..60", "--ticks", 1000, "--threads", 1]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_resumes_without_redoing_runs(ending):
    journal = Path("out.csv.partial")
    with subprocess.Popen([NPCSIM, *map(str, LONG_SWEEP), "--out", "out.csv"]) as process:
        wait_until(lambda: journal.exists() and journal.read_text().count("\n") > 2)
        process.send_signal(ending)
    assert not Path("out.csv").exists()
    # The mark survives only if that run is not done again. The last line is as a crash might leave it.
    write(journal, journal.read_text().replace("\n1,", "\n1000001,")[:-9])
    assert "resuming" in npcsim(*LONG_SWEEP, "--out", "out.csv").stderr
    assert Path("out.csv").read_text() == npcsim(*LONG_SWEEP).stdout.replace("\n1,", "\n1000001,")
    assert not journal.exists()


def test_the_runs_of_another_sweep_are_not_resumed():
    write("out.csv.partial", npcsim(*SWEEP, "--ticks", 2, "--shard", "0/1").stdout)
    assert "starting afresh" in npcsim(*SWEEP, "--out", "out.csv").stderr
    assert Path("out.csv").read_text() == npcsim(*SWEEP).stdout


@pytest.mark.parametrize("channel", [pty.openpty, os.pipe])
def test_a_long_sweep_shows_its_progress(channel):
    reader, writer = channel()
    command = [NPCSIM, "sweep", "tag", "--seeds", "1..1000000", "--threads", "1"]
    with subprocess.Popen(command, stderr=writer) as process:
        shown = select.select([reader], [], [], PATIENCE_SECONDS)[0] and os.read(reader, 1000).decode()
        process.kill()
    os.close(reader)
    os.close(writer)
    assert "of 1000000 runs" in shown and "left" in shown


def test_a_series_agrees_with_the_trace_and_the_summary():
    summary = npcsim_json("run", "tag", "--ticks", 450, "--series", "series.csv", "--series-every", 100,
                          "--trace", "trace.csv", "--trace-every", 50)
    series = read_csv("series.csv")
    assert [(row["tick"], row["seconds"]) for row in series[-2:]] == [("400", "8"), ("450", "9")]
    assert float(series[-1]["tags"]) == summary["metrics"]["tags"]
    trace = read_csv("trace.csv")
    for row in series:
        traced = Counter(f"count(tag.{npc['state']})" for npc in trace if npc["tick"] == row["tick"])
        assert Counter({name: int(count) for name, count in row.items() if "count(" in name}) == traced


@pytest.mark.parametrize("ticks", [0, 5000])
def test_a_chart_has_a_line_for_each_metric_and_state(ticks):
    npcsim("run", write("<a> & b.toml", DICE), "--ticks", ticks, "--chart", "chart.svg")
    root = ElementTree.parse("chart.svg").getroot()
    assert {"<a> & b, seed 1", "total", "die: NPCs in each state"} <= {text.text for text in root.findall("{*}text")}
    lines = root.findall("{*}path[@fill]")
    assert len(lines) == 2
    for x, y in (point.split() for line in lines for point in re.split("[ML]", line.get("d"))[1:]):
        assert 0 < float(x) < float(root.get("width")) and 0 < float(y) < float(root.get("height"))


def test_a_metric_without_a_value_leaves_a_gap():
    path = write("gap.toml", DICE.replace("sum(die, face)", "40ms / (time - 40ms)"))
    npcsim("run", path, "--ticks", 4, "--series", "series.csv", "--chart", "chart.svg")
    assert [row["total"] for row in read_csv("series.csv")] == ["-1", "-2", "", "2", "1"]
    course = ElementTree.parse("chart.svg").find("{*}path[@fill]").get("d")
    assert re.findall("[ML]", course) == ["M", "L", "M", "L"]


def workflows():
    return [text for page in sorted(SOURCE.glob("docs/*.md"))
            for text in re.findall(r"^```yaml\n(name: .*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint, which Debian lacks, is not on PATH")
def test_the_workflows_in_the_docs_pass_actionlint():
    assert workflows()
    for workflow in workflows():
        subprocess.run(["actionlint", write("workflow.yml", workflow)], check=True)
