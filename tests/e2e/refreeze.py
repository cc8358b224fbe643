"""`./dev refreeze`: pins the hash and a recording of each built-in that is not released yet.

tests/released.sha256 lists what a release has fixed for good. Nothing is written if any of that has changed, or would.
"""
import hashlib
import json
import sys
import tempfile

from harness import BUILT_INS, SOURCE, npcsim, npcsim_json, read_csv

RELEASED = "tests/released.sha256"
GOLDEN = "tests/e2e/golden.json"
FROZEN = "tests/replay/frozen"
FROZEN_TICKS = 600  # past the first periodic checkpoint

# The state whose first entry is each scenario's landmark.
LANDMARKS = {"colony": "hauling.carrying", "door": "open", "guards": "alert.chasing", "monster": "berserk",
             "siege": "advancing.fighting", "stealth": "caught", "tag": "catcher.init",
             "tag-lua": "Catcher_Init", "wolves": "resting"}


def default_run(scenario):
    with tempfile.TemporaryDirectory() as folder:
        summary = npcsim_json("run", scenario, "--transitions", f"{folder}/transitions.csv")
        first = next(row for row in read_csv(f"{folder}/transitions.csv") if row["to"] == LANDMARKS[scenario])
    return {"landmark": f"NPC {first['id']} is the first to enter {first['to']}, at tick {first['tick']}",
            **{key: summary[key] for key in ("hash", "npcs", "transitions", "metrics")}}


def digest(root, name):
    """Of a file, or with FILE#KEY of one entry in a JSON file. None if it is missing."""
    path, _, key = name.partition("#")
    try:
        content = (root / path).read_bytes()
        return hashlib.sha256(json.dumps(json.loads(content)[key]).encode() if key else content).hexdigest()
    except (FileNotFoundError, KeyError):
        return None


def released(root):
    return {name: value for value, name in map(str.split, (root / RELEASED).read_text().splitlines())}


def broken_promises(root):
    return [f"{name} is released, but was changed or removed"
            for name, value in released(root).items() if digest(root, name) != value]


def refuse_if(faults):
    if faults:
        sys.exit("\n".join([*faults, "Nothing was written; see docs/compatibility.md"]))


def refreeze(root, scenarios):
    refuse_if(broken_promises(root))
    fixed = released(root)
    golden = json.loads((root / GOLDEN).read_text())
    results = {scenario: default_run(scenario) for scenario in scenarios}
    refuse_if([f"{scenario} is released with {golden[scenario]}, but now gives {result}"
               for scenario, result in results.items()
               if f"{GOLDEN}#{scenario}" in fixed and result != golden[scenario]])
    golden.update({scenario: result for scenario, result in results.items() if result != golden.get(scenario)})
    (root / GOLDEN).write_text(json.dumps(dict(sorted(golden.items())), indent=2) + "\n")
    for scenario in scenarios:
        if (recording := f"{FROZEN}/{scenario}.npcrec") not in fixed:
            (root / recording).unlink(missing_ok=True)
            npcsim("run", scenario, "--ticks", FROZEN_TICKS, "--record", root / recording)
    for name in (name for scenario in scenarios for name in (f"{GOLDEN}#{scenario}", f"{FROZEN}/{scenario}.npcrec")):
        if name not in fixed:
            print(f"{digest(root, name)}  {name}")


if __name__ == "__main__":
    refreeze(SOURCE, BUILT_INS)
