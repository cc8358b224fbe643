"""./dev where it can install nothing."""
import shutil
import subprocess
from pathlib import Path

from harness import SOURCE


def test_without_apt_it_lists_what_is_needed(tmp_path):
    for program in ("bash", "dirname", "getconf"):
        Path(program).symlink_to(shutil.which(program))
    result = subprocess.run([SOURCE / "dev", "demo"], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == 2 and {"cmake", "libasio-dev", "libsdl2-dev"} <= set(result.stdout.split())
