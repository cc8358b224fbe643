"""The add-on and its demo in the real Godot: headless, in a window and as an exported game. `./dev godot` runs this."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import ImageGrab

from harness import DEBUG_LIBRARY, PATIENCE_SECONDS, SOURCE, examples_of, npcsim_json, output_of, wait_until, write
from windows import Display, count, find

SHIP = SOURCE / "build/ship"
GODOT = SHIP / "godot/godot"
SUITES = sorted(SOURCE.glob("tests/godot/*_tests.gd"))
PRESETS = f"""
[preset.0]
name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
custom_template/debug="{SHIP}/godot/template"
custom_template/release="{SHIP}/godot/template"
"""
THIEF, GUARD, CHASER, COIN = "#a98bf0", "#4c9be8", "#e8554c", "#ffd24a"
WINDOW = ["--position", "0,0", "--audio-driver", "Dummy", "--max-fps", "30"]
SCREEN = (0, 0, 960, 576)


@pytest.fixture(scope="module", autouse=True)
def own_home(tmp_path_factory):
    """Godot keeps settings and saves there."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        yield


def run(*command, **options):
    """Godot reports a script's error and a leak, but still exits with 0."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                            timeout=PATIENCE_SECONDS, **options)
    assert result.returncode == 0 and not re.search("SCRIPT ERROR|leaked|still in use", result.stdout), result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The demo with the tests and the manual's examples inside, as the editor first opens it."""
    folder = Path(shutil.copytree(SHIP / "thief", tmp_path_factory.mktemp("godot") / "thief"))
    shutil.copytree(SOURCE / "tests/godot", folder / "tests")
    shutil.copytree(SOURCE / "tests/api/session", folder / "tests/scenarios/session")
    shutil.copy(SOURCE / "tests/e2e/golden.json", folder / "tests/scenarios")
    write(folder / "tests/scenarios/.gdignore", "")
    write(folder / "export_presets.cfg", PRESETS)
    with open(folder / "project.godot", "a") as settings:
        settings.write('\n[npcsim]\nscenario_folders=PackedStringArray("res://scenarios", "res://tests/scenarios")\n')
    run(GODOT, "--headless", "--path", folder, "--import")
    return folder


def export(project, folder):
    folder.mkdir()
    run(GODOT, "--headless", "--path", project, "--export-release", "Linux", folder.resolve() / "thief")
    return folder.resolve() / "thief"


def game_environment():
    return {**os.environ, "LD_LIBRARY_PATH": (SHIP / "godot/libraries").read_text().strip()}


def assert_passes(suites, *command, **options):
    paths = [f"res://tests/{suite.name}" for suite in suites]
    output = run(*command, "--headless", "--fixed-fps", "144", "--", *paths, **options)
    names = [name for suite in suites for name in re.findall(r"^func (test_\w+)", suite.read_text(), re.MULTILINE)]
    assert re.findall(r"^passed: (.*)", output, re.MULTILINE) == names


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.stem)
def test_headless(project, suite):
    assert_passes([suite], GODOT, "--path", project, "res://tests/runner.tscn")


def test_all_of_that_in_an_exported_game(project):
    copy = Path(shutil.copytree(project, "project"))
    write(copy / "project.godot", (copy / "project.godot").read_text().replace("game.tscn", "tests/runner.tscn"))
    game = export(copy, Path("game"))
    shutil.rmtree(copy)
    assert_passes(SUITES, game, env=game_environment())


def run_as_main_node(project, code):
    write(project / "example.gd", code)
    write(project / "example.tscn", (project / "tests/runner.tscn").read_text().replace("tests/runner", "example"))
    return run(GODOT, "--headless", "--no-header", "--path", project, "--fixed-fps", "60", "--quit-after", "1000",
               "res://example.tscn")


def test_the_manuals_example_prints_what_it_shows(project):
    copy = Path(shutil.copytree(project, "project"))
    [(scenario, _)], [(code, shown)] = examples_of("godot.md", "toml"), examples_of("godot.md", "gdscript")
    write(copy / "scenarios/yard.toml", scenario)
    assert run_as_main_node(copy, code) == shown


def test_with_the_debug_library_a_game_records_itself(project):
    copy = Path(shutil.copytree(project, "project"))
    shutil.copy(DEBUG_LIBRARY, copy / "addons/npcsim/bin/libnpcsim.so")
    port, last_hash = run_as_main_node(copy, f"""extends Node
func _ready() -> void:
    var game: Node = load("res://game.tscn").instantiate()
    add_child(game)
    game.sim.world.record("{Path.cwd()}/game.npcrec")
    var port: int = game.sim.world.listen("127.0.0.1:0")
    game.sim.world.steer(0, Vector2(15, 4))
    for tick in 500:
        game.sim.step()
    print(port, " ", game.sim.world.get_hash())
    game.sim.world.close()
    game.free()
    get_tree().quit()
""").split()[-2:]
    assert int(port) > 0 and npcsim_json("replay", "game.npcrec")["hash"] == last_hash


class Game:
    """The demo in a real window, with a keyboard and a mouse."""

    def __init__(self, display, command, environment):
        self.display, self.log = display, Path("game.log")
        environment = {**environment, "DISPLAY": display.name, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        with open(self.log, "w") as log:
            self.process = subprocess.Popen([*command, *WINDOW], env=environment, stdout=log, stderr=log)

    def xdotool(self, *arguments):
        return output_of("xdotool", *arguments, env=self.display.environment)

    def picture(self):
        assert self.process.poll() is None, self.log.read_text()
        return ImageGrab.grab(SCREEN, xdisplay=self.display.name).convert("RGB")

    def await_words(self, words):
        wait_until(lambda: self.picture() and words in self.log.read_text())


@pytest.fixture(params=["in_the_editors_godot", "exported"])
def game(request, project):
    display = Display()
    if request.param == "exported":
        game = Game(display, [export(project, Path("game"))], game_environment())
    else:
        game = Game(display, [GODOT, "--path", project], os.environ)
    yield game
    game.process.kill()
    game.process.wait()
    display.close()


def test_a_player_takes_a_coin_is_caught_and_loads_the_game(game):
    start = wait_until(lambda: find(game.picture(), THIEF, SCREEN))
    first = game.picture()
    assert abs(start[0] - 2.5 * 32) < 3 and abs(start[1] - 15.5 * 32) < 3 and count(first, GUARD) > 4 * 250
    game.xdotool("mousemove", 500, 10, "windowfocus", "--sync", game.xdotool("search", "--name", "^Thief").split()[0])
    game.xdotool("key", "F5")
    game.await_words("Saved at tick")

    game.xdotool("keydown", "Right")
    game.await_words("A coin!")
    game.xdotool("keyup", "Right")
    wait_until(lambda: count(game.picture(), COIN) < 0.9 * count(first, COIN))

    game.xdotool("mousemove", 18 * 32, 15 * 32 + 16, "click", 1)
    game.await_words("A guard has seen you!")
    wait_until(lambda: count(game.picture(), CHASER) > 200 or "Caught" in game.log.read_text())
    game.picture().save(SHIP / "thief.png")
    game.await_words("Caught!")

    game.xdotool("key", "F9")
    game.await_words("Loaded tick")
    wait_until(lambda: find(game.picture(), THIEF, SCREEN) == start)
    assert count(game.picture(), COIN) > 0.9 * count(first, COIN)
    game.xdotool("key", "Escape")
    assert game.process.wait(PATIENCE_SECONDS) == 0 and "ERROR" not in game.log.read_text(), game.log.read_text()
