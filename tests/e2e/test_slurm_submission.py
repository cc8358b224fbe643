"""What `sweep --slurm` asks of sbatch, seen by a stand-in that runs the last task of each range."""
import json
import os
import sys
from pathlib import Path

import pytest

from harness import npcsim, write

SBATCH = f"""#!{sys.executable}
import json, os, subprocess, sys
words = sys.argv[1:]
with open("calls", "a+") as calls:
    print(json.dumps(words + [value for name, value in os.environ.items() if name == "SBATCH_ARRAY_INX"]), file=calls)
    calls.seek(0)
    job = 40 + len(calls.readlines())
script = [word for word in words if not word.startswith("-")]
arrays = [word[8:].split("%")[0] for word in words if word.startswith("--array=")]
for span in arrays[-1].split(",") if arrays else ["0"]:
    os.environ["SLURM_ARRAY_TASK_ID"] = span.split("-")[-1]
    subprocess.run(["sh", *script], capture_output=True)
print(f"2 nodes are down today\\n{{job}};north\\nYour quota is 80% spent")
"""


def submit(shards, *options, **environment):
    write("bin/sbatch", SBATCH).chmod(0o755)
    npcsim("sweep", "tag", "--seeds", f"1..{shards}", "--ticks", 1, "--slurm", shards, "--out", "out.csv", *options,
           env={**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", **environment})
    return [json.loads(line) for line in Path("calls").read_text().splitlines()]


def test_the_job_is_found_among_banners_and_the_merge_follows():
    _, merge = submit(1)
    assert "--dependency=afterany:41" in merge
    assert Path("out.csv").read_text() == npcsim("sweep", "tag", "--seeds", 1, "--ticks", 1).stdout


@pytest.mark.parametrize("options, environment", [
    (["--sbatch=--array=%2"], {}), (["--sbatch=--array=0-63%2"], {}), (["--sbatch=-a", "--sbatch=0-3%2"], {}),
    ([], {"SBATCH_ARRAY_INX": "0-3%2"})])
def test_a_throttle_holds_for_the_shards_and_leaves_the_merge_alone(options, environment):
    shards, merge = submit(4, "--sbatch=--time=5", *options, **environment)
    assert [word for word in shards if "%2" in word or word.startswith(("-a", "--array"))] == ["--array=0-3%2"]
    assert "--time=5" in merge and not [word for word in merge if "%2" in word or word.startswith(("-a", "--array"))]


def test_many_shards_go_into_arrays_that_slurm_takes_by_default():
    *arrays, merge = submit(2003, "--sbatch=--array=%5")
    assert [[word for word in call if word.startswith(("--array", "--dependency"))] for call in arrays] == [
        ["--array=0-999%5"], ["--array=0-999%5", "--dependency=afterany:41"],
        ["--array=0-2%5", "--dependency=afterany:42"]]
    assert "--dependency=afterany:41:42:43" in merge
    assert {path.name for path in Path("out.csv.shards").glob("*.csv")} == {
        "shard-999.csv", "shard-1999.csv", "shard-2002.csv"}
