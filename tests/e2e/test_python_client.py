"""The Python client as a package: it installs, matches the schemas, and its example plays."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from clients import CLIENT_SOURCE
from harness import NPCSIM, PATIENCE_SECONDS, SOURCE


def python(*arguments):
    env = {**os.environ, "PYTHONPATH": "site", "PATH": f"{NPCSIM.parent}:{os.environ['PATH']}"}
    return subprocess.check_output([sys.executable, *map(str, arguments)], text=True, timeout=PATIENCE_SECONDS, env=env)


def test_the_generated_modules_hold_todays_schemas():
    subprocess.run([CLIENT_SOURCE / "generate", "."], check=True)
    modules = list(Path().glob("npcsim_client/*_pb2.py"))
    assert len(modules) == 3
    for module in modules:
        fresh, kept = (re.search(r"AddSerializedFile.*", path.read_text())[0]
                       for path in (module, CLIENT_SOURCE / module))
        assert fresh == kept, "run proto/python/generate"


def test_installed_it_runs_the_manuals_examples_and_plays_against_the_monsters(serve):
    shutil.copytree(CLIENT_SOURCE, "source")
    python("-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", "site",
           "./source")
    assert {"py.typed", "wire_pb2.pyi"} <= set(os.listdir("site/npcsim_client"))
    manual = (SOURCE / "docs" / "protocol.md").read_text()
    first, second = re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    assert python("-c", first).endswith(" tagged\n")
    python("-c", second)

    # With no other player, only the example's arrows can enrage a monster.
    server = serve("monster", "--set", "players=1", "--paused")
    story = python("source/examples/hunter.py", server.address, "--lockstep", "--turns", 200)
    assert "shooting" in story and "running" in story and re.search(r" [1-9]\d* rages", story)
    assert "health" in python("source/examples/hunter.py", server.address, "--turns", 2)
