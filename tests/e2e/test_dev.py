"""./dev where it can install nothing."""
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import SOURCE


def test_without_apt_it_lists_what_is_needed(tmp_path):
    for program in ("bash", "dirname", "getconf"):
        Path(program).symlink_to(shutil.which(program))
    result = subprocess.run([SOURCE / "dev", "demo"], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == 2 and {"cmake", "libasio-dev", "libsdl2-dev"} <= set(result.stdout.split())


@pytest.mark.parametrize("arguments, cause", [(["source", "11"], "12 (bookworm) or 13 (trixie)"),
                                              (["packages", "13"], "only 'prove source' takes a release")])
def test_prove_refuses_a_release_that_it_cannot_try(arguments, cause):
    result = subprocess.run([SOURCE / "dev", "prove", *arguments], capture_output=True, text=True)
    assert result.returncode == 2 and cause in result.stderr
