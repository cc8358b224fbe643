"""The archives and wheels in build/packages, on Linux and under wine. `./dev shipped` runs this."""
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy
import pytest

from harness import BUILT_INS, SOURCE, examples_of, npcsim_json, output_of, write

PACKAGES = SOURCE / "build/packages"
GOLDEN = json.loads((SOURCE / "tests/e2e/golden.json").read_text())
C_FLAGS = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def only(paths):
    [path] = paths
    return path


class System:
    """An unpacked archive. Programs are built into its lib folder, beside the library."""

    def __init__(self, name, folder):
        shutil.unpack_archive(only(PACKAGES.glob(f"libnpcsim-*-{name}-*")), folder)
        self.name, self.root = name, only(folder.iterdir())
        self.library = self.root / "lib" / ("npcsim.dll" if name == "windows" else "libnpcsim.so")
        self.environment = {**os.environ, "WINEPREFIX": str(SOURCE / "build/ship/wine"), "WINEDEBUG": "-all",
                            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "DISPLAY": "",
                            "LC_ALL": "C.UTF-8", "LD_LIBRARY_PATH": str(self.root / "lib")}
        self.player = self.build(Path(__file__).with_name("player.c"))

    def build(self, source):
        program = self.root / "lib" / f"{source.stem}.exe"
        output_of("x86_64-w64-mingw32-gcc-posix" if self.name == "windows" else "cc", *C_FLAGS, source, "-o", program,
                  f"-I{self.root}/include", f"-L{self.root}/lib", "-lnpcsim")
        return program

    def run(self, program, *arguments, **options):
        return output_of(*(["wine"] if self.name == "windows" else []), program, *arguments, env=self.environment,
                         **options)

    def play(self, *lines):
        return self.run(self.player, input="\n".join(lines), errors="surrogateescape").splitlines()


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    return System("linux", tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    system = System("windows", tmp_path_factory.mktemp("windows"))
    # Wine's own processes would otherwise hold the first program's pipes open.
    Path(system.environment["WINEPREFIX"]).mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent=600"], env=system.environment, check=True)
    subprocess.run(["wineboot"], env=system.environment, check=True)
    yield system
    subprocess.run(["wineserver", "--kill"], env=system.environment, check=True)


@pytest.fixture(params=["linux", "windows"])
def system(request):
    return request.getfixturevalue(request.param)


def hash_of(*arguments):
    return npcsim_json("run", *arguments)["hash"]


def test_each_built_in_gives_its_golden_hash(system):
    lines = [line for name in BUILT_INS for line in (f"open {name}", "step 3000", "hash")]
    assert system.play(*lines) == [GOLDEN[name]["hash"] for name in BUILT_INS]


@pytest.mark.parametrize("name", BUILT_INS)
def test_a_save_crosses_to_windows_and_back(linux, windows, name):
    assert linux.play(f"open {name}", "step 1000", "save first") == []
    assert windows.play(f"open {name}", "restore first", "step 1000", "save second") == []
    assert linux.play(f"open {name}", "restore second", "step 1000", "hash") == [GOLDEN[name]["hash"]]


def test_the_scripted_session_gives_its_hash_with_its_own_save_and_with_the_other_systems(linux, windows):
    folder = SOURCE / "tests/api/session"
    programs = {system: system.build(folder / "session.c") for system in (linux, windows)}
    hashes = [system.run(program, folder, system.name) for system, program in programs.items()]
    hashes += [linux.run(programs[linux], folder, "unused", "windows"),
               windows.run(programs[windows], folder, "unused", "linux")]
    assert hashes == [(folder / "hash.txt").read_text()] * 4
    assert Path("linux").read_bytes() == Path("windows").read_bytes()


@pytest.mark.parametrize("name", ["tag", "tag-lua"])
def test_threads_and_vector_code_change_no_result(system, name):
    path = Path(shutil.copytree(SOURCE / "scenarios" / name, name)) / "scenario.toml"
    write(path, path.read_text().replace("npcs = 20", "npcs = 20000").replace("catchers = 1\n", "catchers = 40\n"))
    assert system.play("threads 3", f"open {path}", "step 30", "hash") == [hash_of(path, "--ticks", 30)]


def test_bodies_and_a_spawn_table_give_the_programs_hash(system):
    heist = SOURCE / "bindings/godot/demo/scenarios/heist.toml"
    assert system.play(f"open {heist}", "step 3000", "hash") == [hash_of(heist)]


def test_paths_are_utf8_with_either_slash(linux, windows):
    folder = Path(shutil.copytree(SOURCE / "scenarios/guards", "jeux é/守衛 🗝"))
    backward = str(folder.resolve()).replace("/", "\\")
    expected = hash_of("guards", "--ticks", 50)
    assert linux.play(f"open {folder}", "step 50", "hash") == [expected]
    for path in (folder, "jeux é\\守衛 🗝\\", f"Z:{backward}\\scenario.toml", "jeux é/守衛 🗝\\scenario.toml"):
        assert windows.play(f"open {path}", "step 50", "hash") == [expected], path
    text = (folder / "scenario.toml").read_text().replace('"castle.tmx"', f"'Z:{backward}\\castle.tmx'")
    assert windows.play(f"open {write('far/away.toml', text)}", "step 50", "hash") == [expected]


def test_the_games_locale_changes_no_result_on_windows(windows):
    write("words.lua", """
        function judge()
          local text = tostring(0.5) .. string.format("%.2f %g", 2.675, 1e20) .. ("\\xe9i"):upper()
          local sum = tonumber("1.25") + ("a" < "B" and 100 or 200) + #(("\\xe9\\xa0"):gsub("[%a%s]", ""))
          for at = 1, #text do sum = sum + at * text:byte(at) end
          return sum
        end""")
    path = write("words.toml", """script = "words.lua"
                                  machine.a.vars = { sum = 0.5 }
                                  machine.a.enter = "sum = judge()"
                                  spawn = [{ machine = "a" }]""")
    assert windows.play("locale German", f"open {path}", "step 1", "hash") == [hash_of(path, "--ticks", 1)]


def test_errors_come_back_as_words(system):
    write("bad.toml", "[machine\n")
    write("lua.toml", 'script = "a.lua"\nmachine.a.think = "fall()"\nspawn = [{ machine = "a" }]')
    write("a.lua", "function fall() error('down') end")
    write("junk", "junk")
    errors = system.play("step 1", "open gone/é.toml", "open \udcff.toml", "open bad.toml", "threads 2",
                         "open lua.toml", "step 50", "restore junk", "destroy", "hash")
    causes = ["is null", "cannot read 'gone/é.toml'", "UTF-8" if system.name == "windows" else "cannot read",
              "bad.toml:1", "a.lua:1", "not a save", "destroyed"]
    errors = [line for line in errors if line.startswith("error")]
    assert len(errors) == len(causes) and all(cause in error for cause, error in zip(causes, errors)), errors


def test_the_manuals_example_prints_what_it_shows(system):
    [(code, shown)] = examples_of("shipping.md", "c")
    assert system.run(system.build(write("game.c", code))) == shown


def test_a_library_needs_only_the_systems_own_and_shows_only_the_c_calls(linux, windows):
    declared = set(re.findall(r"^NPCSIM_API .*?(npcsim_\w+)\(", (linux.root / "include/npcsim.h").read_text(), re.M))
    needed = re.findall(r"NEEDED +(\w+)", output_of("objdump", "-p", linux.library))
    assert set(needed) - {"ld"} == {"libc", "libm"}
    assert set(output_of("nm", "--dynamic", "--defined-only", "--just-symbols", linux.library).split()) == declared
    table = output_of("x86_64-w64-mingw32-objdump", "-p", windows.library)
    assert set(re.findall(r"DLL Name: (.*)", table)) <= {"KERNEL32.dll", "msvcrt.dll", "ADVAPI32.dll"}
    assert set(re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.M)) == declared
    assert set(re.findall(r"npcsim_\w+", (windows.root / "lib/npcsim.def").read_text())) == declared


def test_the_licences_of_what_is_linked_in_come_with_it(system):
    names = " ".join(path.name for path in (system.root / "licences").iterdir() if path.stat().st_size > 500)
    linked = "fmt gcc highway json lua protozero pugixml stb toml utf8proc utfcpp zlib zstd".split()
    assert [name for name in linked if name not in names] == []
    wheel = zipfile.ZipFile(only(PACKAGES.glob("*win_amd64.whl" if system.name == "windows" else "*linux*.whl")))
    assert wheel.read(f"npcsim/{system.library.name}") == system.library.read_bytes()
    assert {f"npcsim/licences/{name}" for name in names.split()} <= set(wheel.namelist())


def without_a_library_named():
    return {name: value for name, value in os.environ.items() if name not in ("NPCSIM_LIBRARY", "PYTHONPATH")}


def test_the_wheel_runs_in_an_environment_that_has_only_numpy():
    output_of(sys.executable, "-m", "venv", "--without-pip", "clean")
    site, python = only(Path("clean").glob("lib/*/site-packages")), "clean/bin/python"
    for path in Path(numpy.__file__).parents[1].glob("numpy*"):
        (site / path.name).symlink_to(path)
    output_of(sys.executable, "-m", "pip", "--python", python, "install", "--no-index",
              only(PACKAGES.glob("*linux*.whl")))
    examples = examples_of("python.md", "python")
    code, shown = ("".join(parts) for parts in zip(*examples))
    assert output_of(python, "-I", "-c", code, env=without_a_library_named()) == shown


def test_the_windows_wheel_runs_under_wine(windows, monkeypatch):
    python = os.environ.get("NPCSIM_WINDOWS_PYTHON")
    if not python:
        pytest.skip("NPCSIM_WINDOWS_PYTHON does not name a python.exe that has NumPy")
    # Where conda keeps NumPy's libraries, and a C runtime that has the complex functions that Wine's lacks.
    monkeypatch.setitem(windows.environment, "WINEPATH", f"Z:{Path(python).parent}/Library/bin")
    monkeypatch.setitem(windows.environment, "WINEDLLOVERRIDES", "ucrtbase=n,b")
    zipfile.ZipFile(only(PACKAGES.glob("*win_amd64.whl"))).extractall()
    code, shown = ("".join(parts) for parts in zip(*examples_of("python.md", "python")))
    assert windows.run(python, write("examples.py", code), input="") == shown


def test_the_example_is_an_environment_that_gymnasium_accepts():
    python = os.environ.get("NPCSIM_GYMNASIUM_PYTHON")
    if not python:
        pytest.skip("NPCSIM_GYMNASIUM_PYTHON does not name a Python that has Gymnasium")
    output_of(python, "-m", "pip", "install", "--no-index", "--no-deps", "--target", "site",
              only(PACKAGES.glob("*linux*.whl")))
    code = """import escape_env, gymnasium.utils.env_checker as checker
checker.check_env(escape_env.EscapeEnv(), skip_render_check=True)
escape_env.main()"""
    environment = {**without_a_library_named(), "PYTHONPATH": f"site:{SOURCE}/bindings/python/examples"}
    at_random, toward_gate = re.findall(r": (\S+)$", output_of(python, "-B", "-c", code, env=environment), re.M)
    assert float(toward_gate) > float(at_random) + 0.5
