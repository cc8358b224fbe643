"""The installed library, used by programs outside the source tree."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, SANITIZED, SOURCE, npcsim_json, write

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized library needs a sanitized program")

HASH_PROGRAM = """
#include <cinttypes>
#include <cstdio>
#include <npcsim/world.hpp>
int main() {
  npcsim::World world(npcsim::Scenario::load("monster"), {.seed = 5});
  while (world.tick() < 200) world.step();
  std::printf("%016" PRIx64, world.hash());
}
"""


def run(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, as a tarball is."""
    folder = tmp_path_factory.mktemp("library")
    run("cmake", "--install", BUILD, "--component", "dev", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def outputs(prefix):
    """What each program prints. They are one project, since configuring takes longer than compiling."""
    project = Path(shutil.copytree(SOURCE / "tests/api/consumer", prefix.parent / "project"))
    sources = {"example": block_of_manual("cpp"), "hash": HASH_PROGRAM}
    with open(project / "CMakeLists.txt", "a") as lists:
        for name, text in sources.items():
            write(project / f"{name}.cpp", text)
            lists.write(f"add_executable({name} {name}.cpp)\ntarget_link_libraries({name} npcsim::npcsim)\n")
    run("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror", "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON")
    run("cmake", "--build", project / "build")
    return {name: run(project / "build" / name) for name in ["consumer", *sources]}


def block_of_manual(language):
    return re.search(f"```{language}\n(.*?)```", (SOURCE / "docs/library.md").read_text(), re.DOTALL)[1]


def test_the_program_of_version_1_still_builds_and_prints_the_same(outputs):
    assert outputs["consumer"] == (SOURCE / "tests/api/consumer/expected.txt").read_text()


def test_the_manuals_example_prints_what_it_shows(outputs):
    assert outputs["example"] == block_of_manual("text")


def test_a_world_has_the_hash_that_run_prints(outputs):
    assert outputs["hash"] == npcsim_json("run", "monster", "--seed", 5, "--ticks", 200)["hash"]


def test_the_headers_include_only_each_other_and_the_standard_library(prefix):
    text = "".join(path.read_text() for path in prefix.glob("include/npcsim/*"))
    included = re.findall(r"#include (.*)", text)
    assert included and [name for name in included if not re.fullmatch(r"<(npcsim/\w+\.hpp|[a-z_]+)>", name)] == []


def test_the_library_shows_only_its_public_classes_and_needs_no_network_or_window(prefix):
    [library] = prefix.glob("lib*/**/libnpcsim.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", library)
    assert set(re.findall(r"^\w+ [TW] (\w+::\w+)", symbols, re.MULTILINE)) == {
        "npcsim::Batch", "npcsim::Machine", "npcsim::Scenario", "npcsim::World"}
    assert not re.search("protobuf|SDL|spdlog", run("ldd", library))
