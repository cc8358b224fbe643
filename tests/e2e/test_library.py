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


def run(*command, **options):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options)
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
    sources = {"example.cpp": blocks_of_manual("library.md", "cpp")[0], "hash.cpp": HASH_PROGRAM,
               "game.cpp": blocks_of_manual("library.md", "cpp")[1], "c_example.c": blocks_of_manual("c.md", "c")[0],
               "session.c": (SOURCE / "tests/api/session/session.c").read_text()}
    with open(project / "CMakeLists.txt", "a") as lists:
        lists.write("enable_language(C)\n")
        for file, text in sources.items():
            name = write(project / file, text).stem
            library = "debug" if "debug.hpp" in text else "npcsim"
            lists.write(f"add_executable({name} {file})\ntarget_link_libraries({name} npcsim::{library})\n")
    run("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror",
        "-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -Wpedantic -Werror", "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON")
    run("cmake", "--build", project / "build")
    arguments = {"session": [SOURCE / "tests/api/session"]}
    return {name: run(project / "build" / name, *arguments.get(name, []), cwd=project)
            for name in ["consumer", *(Path(file).stem for file in sources)]}


def blocks_of_manual(page, language):
    return re.findall(f"```{language}\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


def test_the_program_of_version_1_still_builds_and_prints_the_same(outputs):
    assert outputs["consumer"] == (SOURCE / "tests/api/consumer/expected.txt").read_text()


def test_the_manuals_examples_print_what_it_shows(outputs, prefix):
    assert [outputs["example"], outputs["game"]] == blocks_of_manual("library.md", "text")
    assert [outputs["c_example"]] == blocks_of_manual("c.md", "text")
    assert npcsim_json("replay", prefix.parent / "project/play.npcrec")["ticks"] > 0


def test_the_scripted_session_gives_its_hash_through_c(outputs):
    assert outputs["session"] == (SOURCE / "tests/api/session/hash.txt").read_text()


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
    declared = re.findall(r"^NPCSIM_API .*?(npcsim_\w+)\(", (prefix / "include/npcsim.h").read_text(), re.MULTILINE)
    assert set(re.findall(r"^\w+ T (\w+)@", symbols, re.MULTILINE)) == set(declared)
    assert not re.search("protobuf|SDL|spdlog", run("ldd", library))
