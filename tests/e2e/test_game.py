"""A game on the library's debugger: it records itself, and clients attach to it."""
import select
import subprocess
import threading
from pathlib import Path

import pytest

from clients import Client, Disconnected, Refused, connect, hash_of, wire
from harness import BUILD, PATIENCE_SECONDS, SOURCE, VIEWER, npcsim, npcsim_json, refusal, write
from windows import HEADLESS, needs_viewer

TOWN = """
rules = 2
map = { size = [80, 60] }
params = { pace = 5 }
[functions]
"likes(other)" = "other.id % 2 == 0"
[machine.folk]
color = "#ff00ff"
vars = { luck = 0 }
on.doom = { when = "id == 7", do = "luck = oracle()" }
[machine.folk.idle]
think = '''
  luck += roll() - 2 * roll()
  speed = pace
  local friend = nearest(folk where likes(it))
  if friend then go_to(friend) end
'''
next = { when = "luck < -20", to = "sulking" }
[machine.folk.sulking]
enter = "luck = 0; wander(9)"
after = { delay = "200ms", to = "idle" }
[[spawn]]
machine = "folk"
count = 60
[[spawn]]
machine = "lamp"
[metrics]
liked = "count(folk where likes(it))"
"""


class Game:
    def __init__(self, scenario):
        self.process = subprocess.Popen([BUILD / "bin" / "debug_game", scenario], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, text=True)

    def tell(self, command):
        print(command, file=self.process.stdin, flush=True)

    def has_answered(self, seconds):
        return bool(select.select([self.process.stdout], [], [], seconds)[0])

    def answer(self):
        assert self.has_answered(PATIENCE_SECONDS)
        return self.process.stdout.readline().strip()

    def do(self, *commands):
        """Gives the last answer; the others must be no errors."""
        answer = ""
        for command in commands:
            assert not answer.startswith("error"), answer
            self.tell(command)
            answer = self.answer()
        return answer

    def listen(self, token=""):
        self.address = "127.0.0.1:" + self.do(f"listen 127.0.0.1:0 {token}")

    def while_doing(self, command, work):
        """Gives what `work` gives. Meanwhile the game repeats the command."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.002):
                self.do(command)

        thread = threading.Thread(target=repeat)
        thread.start()
        try:
            return work()
        finally:
            done.set()
            thread.join()

    def end(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE_SECONDS) == 0


@pytest.fixture
def game():
    started = Game(write("town.toml", TOWN))
    yield started
    started.process.kill()
    started.process.wait()


def replayed(path, *options):
    summary = npcsim_json("replay", path, *options)
    return f"{summary['ticks']} {summary['hash'].lstrip('0')}"


def test_a_recording_replays_without_the_game(game):
    game.do("step 13", "send dusk", "record play.npcrec", "step 40", "param pace 9", "send doom")
    middle = game.do("step 470")
    write("town.toml", TOWN.replace("luck = 0 }", "luck = 0, gift = 'roll()' }"))
    last = game.do("reload", "step 30")
    game.end()
    Path("town.toml").unlink()
    assert replayed("play.npcrec") == replayed("play.npcrec", "--threads", 1) == last
    assert replayed("play.npcrec", "--to", 523) == middle
    assert npcsim_json("replay", "play.npcrec")["metrics"]["liked"] == 30  # by the stand-in
    assert "there are ticks 13 to 553" in refusal("replay", "play.npcrec", "--to", 5)
    npcsim("diff", "play.npcrec", "play.npcrec")


def test_recording_and_listening_change_no_result(game):
    plain = Game("town.toml")
    game.listen()
    assert game.do("record play.npcrec", "step 50") == plain.do("step 50")
    plain.end()


def test_the_scripted_session_is_recorded_in_two_parts(game):
    last = game.do("session play.npcrec")
    game.end()
    assert int(last.split()[1], 16) == int((SOURCE / "tests/api/session/hash.txt").read_text(), 16)
    assert replayed("play.npcrec").startswith("90 ")
    assert replayed("play-2.npcrec") == last


def test_the_error_that_ended_a_game_replays_even_if_the_game_dies(game):
    assert "'oracle' failed: it is out" in game.do("strict", "record play.npcrec", "step 5", "send doom", "step 1")
    assert "'oracle' failed: it is out" in game.do("step 1")
    game.process.kill()
    assert "'oracle' failed: it is out" in refusal("replay", "play.npcrec")


def test_a_recording_opens_in_the_debugger(game, serve):
    middle = game.do("step 20", "record play.npcrec", "step 30")
    game.do("step 30", "stop")
    with connect(serve("play.npcrec", "--paused")) as client:
        assert client.step(60) == 80
        client.seek(50)
        assert hash_of(client).lstrip("0") == middle.split()[1]
        client.remove(0)
        client.step(10)
        assert any("the recording has no answer" in notice.text for notice in client.notices)


def test_a_file_that_cannot_be_written_is_an_error_and_the_game_goes_on(game):
    assert "nowhere/play.npcrec" in game.do("record nowhere/play.npcrec")
    assert game.do("step 3").startswith("3 ")


def test_a_client_watches_and_commands_a_running_game(game):
    game.listen()

    def work():
        with connect(game) as client:
            client.view()
            first = client.tick
            while client.tick < first + 10:
                client.next_picture()
            client.take_over(0)
            client.place(0, (7.5, 3.5))
            for request, cause in [(lambda: client.seek(0), "cannot go back"), (lambda: client.set_speed(2), "pace"),
                                   (client.reload, "own loading")]:
                with pytest.raises(Refused, match=cause):
                    request()
            client.step()
            return client.evaluate("x", 0)

    assert game.while_doing("step 1", work) == 7.5


def test_a_breakpoint_holds_the_game_until_its_client_lets_go(game):
    game.listen()
    with game.while_doing("serve", lambda: connect(game)) as client:
        game.while_doing("serve", lambda: client.add_breakpoint(wire.Breakpoint(enters_state="folk.sulking")))
        game.tell("step 200")
        tick = client.wait_for_halt().tick
        assert client.inspect(client.status.halt.npc).taken[-1].tick == tick
        assert client.step() == tick + 1
        assert not game.has_answered(0.1)
    assert game.answer().startswith("200 ")


def test_a_client_follows_the_games_restore(game):
    saved = game.do("step 10", "save")
    game.listen()
    with game.while_doing("serve", lambda: connect(game)) as client:
        game.do("step 30", "restore")
        game.while_doing("serve", client.view)
        assert f"{client.tick} {game.while_doing('serve', lambda: hash_of(client)).lstrip('0')}" == saved


def test_a_token_keeps_strangers_out(game):
    game.listen("sesame")
    with pytest.raises(Disconnected, match="token"):
        Client(game.address, timeout=PATIENCE_SECONDS)
    game.while_doing("serve", lambda: connect(game, token="sesame")).close()


@needs_viewer
def test_the_viewer_attaches_to_a_running_game(game):
    from PIL import Image
    game.listen()
    command = [VIEWER, game.address, "--screenshot", "seen.png", "--wait", str(PATIENCE_SECONDS)]
    game.while_doing("step 1", lambda: subprocess.run(command, env=HEADLESS, check=True, timeout=PATIENCE_SECONDS))
    with Image.open("seen.png") as picture:
        assert list(picture.convert("RGB").getdata()).count((255, 0, 255)) > 200
