"""Guard-free transitions a second over a million machines: the batch call against Boost.MSM, on one thread."""
import json
import os
import subprocess
from pathlib import Path


def main() -> None:
    program = Path(os.environ["NPCSIM_BUILD_DIR"]) / "bin" / "batch_bench"
    print(f"{'events':<10}{'batch, M/s':>12}{'Boost.MSM, M/s':>16}{'ratio':>8}")
    for line in subprocess.check_output([program], text=True).splitlines():
        row = json.loads(line)
        print(f"{row['events']:<10}{row['batch']:>12.0f}{row['msm']:>16.0f}{row['batch'] / row['msm']:>8.1f}")


if __name__ == "__main__":
    main()
