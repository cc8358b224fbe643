"""A step through C that reads all positions and one variable, against the engine's own tick; and saves. CPU time."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

# One NPC to four cells, as in a busy town.
TOWN = """
params = {{ npcs = 1 }}
map = {{ size = [{side}, {side}] }}
[machine.m]
vars = {{ energy = "random(0, 9)" }}
{behaviour}
[[spawn]]
machine = "m"
count = "npcs"
"""
BEHAVIOURS = {
    "walking": 'think = "energy += 1; if not moving() then wander(8) end"',
    "sensing": """
[machine.m.calm]
think = "energy = count(m, 3); if not moving() then wander(8) end"
next = { when = "energy > 9", to = "shy" }
[machine.m.shy]
think = "flee(nearest(m))"
after = { delay = "1s", to = "calm" }
""",
}


def measure(name: str, scenario: str, npcs: int, variable: str) -> None:
    program = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "host_bench"
    row = json.loads(subprocess.check_output([str(program), scenario, str(npcs), variable]))
    print(f"{npcs:>10,} {name:<9}{row['tick_ms']:>9.3f}{row['ratio']:>10.2f}x{row['copied']:>11.2f}x"
          f"{row['save_ms']:>10.1f}{row['load_ms']:>10.1f}{row['edited_ms']:>12.1f}{row['bytes'] / 1e6:>7.2f}")


def main() -> None:
    print(f"{'NPCs':>10} {'who are':<9}{'tick, ms':>9}{'in place':>11}{'as doubles':>12}{'save, ms':>10}"
          f"{'load, ms':>10}{'edited, ms':>12}{'MB':>7}")
    measure("in tag", "tag", 10_000, "speed")
    with tempfile.TemporaryDirectory() as folder:
        for npcs in (10_000, 100_000, 1_000_000):
            for name, behaviour in BEHAVIOURS.items():
                path = Path(folder) / "town.toml"
                path.write_text(TOWN.format(side=round(2 * npcs ** 0.5), behaviour=behaviour))
                measure(name, str(path), npcs, "energy")


if __name__ == "__main__":
    main()
