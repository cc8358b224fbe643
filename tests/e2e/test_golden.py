"""Pins each built-in's result, which users pin too. The facts beside a hash tell how the game changed if it moves.

After a deliberate change (see docs/compatibility.md), `./dev refreeze` runs this file to write golden.json anew.
"""
import json
import tempfile
from pathlib import Path

import pytest

from harness import BUILT_INS, npcsim_json, read_csv

GOLDEN = Path(__file__).with_name("golden.json")

# The state whose first entry is each scenario's landmark.
LANDMARKS = {"door": "open", "guards": "alert.chasing", "monster": "berserk", "tag": "catcher.init",
             "tag-lua": "Catcher_Init", "wolves": "resting"}


def default_run(scenario):
    with tempfile.TemporaryDirectory() as folder:
        summary = npcsim_json("run", scenario, "--transitions", f"{folder}/transitions.csv")
        first = next(row for row in read_csv(f"{folder}/transitions.csv") if row["to"] == LANDMARKS[scenario])
    return {"landmark": f"NPC {first['id']} is the first to enter {first['to']}, at tick {first['tick']}",
            **{key: summary[key] for key in ("hash", "npcs", "transitions", "metrics")}}


@pytest.mark.parametrize("scenario", BUILT_INS)
def test_a_default_run_gives_the_pinned_result(scenario):
    assert default_run(scenario) == json.loads(GOLDEN.read_text())[scenario]


if __name__ == "__main__":
    GOLDEN.write_text(json.dumps({scenario: default_run(scenario) for scenario in BUILT_INS}, indent=2) + "\n")
    print(GOLDEN.read_text(), end="")
