"""Whatever one client asks, and whatever goes on around it, a real server goes on answering."""
import os
import resource
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from clients import Disconnected, Refused, connect, hash_of, wire
from harness import NPCSIM, PATIENCE_SECONDS, npcsim, npcsim_json, wait_until, write

# Each tick is busy for milliseconds, so a seek over hundreds of them lasts.
SLOW = """map = { size = [8, 8] }
script = "slow.lua"
[machine.m]
think_every = "20ms"
think = "work(); if not moving() then wander(3) end"
on.poke = { do = "stop()" }
[[spawn]]
machine = "m"
count = 100
"""
SLOW_SCRIPT = "function work() local s = 0; for i = 1, 2000 do s = s + i % 3 end; return s end\n"
FAR_TICK = 499  # the last before the recording's second checkpoint


@pytest.fixture(scope="module")
def slow_recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    write(folder / "slow.lua", SLOW_SCRIPT)
    npcsim("run", write(folder / "slow.toml", SLOW), "--ticks", 510, "--record", folder / "slow.npcrec")
    return folder / "slow.npcrec"


def send(client, **request):
    client.connection.send(wire.ClientMessage(request=wire.Request(**request)))


def next_reply(client):
    while not (message := client.receive()).HasField("reply"):
        pass
    return message.reply


def ping(client):
    return client.request(wire.Request(ping=wire.Ping())).tick


def wait_for(client, condition):
    while not condition():
        client.receive()


def start_long_seek(client):
    send(client, seek=wire.Seek(tick=FAR_TICK))
    wait_for(client, lambda: client.status.HasField("seeking"))


def test_a_seek_shows_its_progress_and_others_are_served_meanwhile(serve, slow_recording):
    server = serve(slow_recording, "--paused")
    with connect(server) as client, connect(server) as other:
        seen = []

        def progress(seeking):
            seen.append(seeking.tick)
            assert (seeking.first_tick, seeking.target_tick) == (0, FAR_TICK)
            if len(seen) == 1:
                assert ping(other) < FAR_TICK and other.evaluate("count(m)") == 100
                send(other, step=wire.Step())

        client.seek(FAR_TICK, progress)
        assert seen and seen == sorted(seen) and not client.status.HasField("seeking")
        assert next_reply(other).tick == FAR_TICK + 1  # its step waited for the seek
        assert hash_of(client) == npcsim_json("replay", slow_recording, "--to", FAR_TICK + 1)["hash"]


def test_a_seek_is_cancelled_where_it_stands(serve, slow_recording):
    with connect(serve(slow_recording, "--paused")) as client:
        client.view(wire.View(rate=0))
        with pytest.raises(Refused, match="cancelled"):
            client.seek(FAR_TICK, lambda seeking: False)
        assert 0 < client.tick < FAR_TICK and client.picture.snapshot.tick == client.tick
        assert client.picture.snapshot.last_tick == 510 and not client.status.HasField("seeking")
        assert hash_of(client) == npcsim_json("replay", slow_recording, "--to", client.tick)["hash"]
        client.seek(5)
        assert client.tick == 5


def test_a_cancel_overtakes_waiting_requests_but_needs_control(serve, slow_recording):
    server = serve(slow_recording, "--paused")
    with connect(server) as client, connect(server, read_only=True) as watcher:
        start_long_seek(client)
        with pytest.raises(Refused, match="only watch"):
            watcher.cancel_seek()
        assert watcher.status.HasField("seeking")
        send(client, get_chart=wire.GetChart())
        send(client, seek=wire.Seek(tick=FAR_TICK))
        send(client, cancel_seek=wire.CancelSeek())
        assert ["cancelled" in next_reply(client).error for _ in range(4)] == [True, False, True, False]


@pytest.mark.parametrize("request_fields", [{"seek": wire.Seek(tick=FAR_TICK)}, {"step": wire.Step(ticks=10 ** 9)}],
                         ids=["seek", "step"])
def test_long_work_ends_when_its_client_leaves(serve, slow_recording, request_fields):
    server = serve(slow_recording, "--paused")
    with connect(server) as other:
        with connect(server) as client:
            send(client, **request_fields)
            for _ in range(200 if "step" in request_fields else 0):  # more than the server reads ahead
                send(client, ping=wire.Ping())
            wait_until(lambda: ping(other) > 0)
        wait_until(lambda: " left: " in server.log())
        ping(other)
        assert ping(other) == ping(other) and ("step" in request_fields or other.tick < FAR_TICK)


def test_a_signal_ends_it_in_the_middle_of_a_seek(serve, slow_recording):
    server = serve(slow_recording, "--paused", "--json")
    with connect(server) as client:
        start_long_seek(client)
        server.stop()
        reply = next_reply(client)
        assert "stopped" in reply.error and reply.tick < FAR_TICK


def test_a_recording_opens_from_the_nearest_checkpoint(serve, slow_recording):
    with connect(serve(slow_recording, "--from", 505, "--paused")) as client:
        assert hash_of(client) == npcsim_json("replay", slow_recording, "--to", 505)["hash"]
        assert not {200, 300, 400, 490} & set(client.chart().ticks)  # which has each tenth tick that was run


def test_while_a_recording_opens_pings_are_answered_and_questions_wait(serve, slow_recording):
    with connect(serve(slow_recording, "--from", FAR_TICK, "--paused")) as client:
        assert ping(client) < FAR_TICK
        assert client.view().snapshot.tick == FAR_TICK


def test_events_for_everyone_are_limited_in_each_tick(serve):
    crowd = write("crowd.toml", '[machine.m]\non.poke = { do = "stop()" }\n[machine.boss]\n'
                                '[[spawn]]\nmachine = "m"\ncount = 20000\n')
    with connect(serve(crowd, "--paused")) as client:
        with pytest.raises(Refused, match="limit of 4000000"):
            for accepted in range(1000):
                client.send_event("m", "poke")
        assert 190 < accepted <= 200
        client.send_event(0, "poke")


# No index helps with this, so it takes the square of the number of NPCs.
QUADRATIC = "count(any where it.x * x > it.y * y)"


def crowd_of(count):
    return write("crowd.toml", f'map = {{ size = [200, 200] }}\nspawn = [{{ machine = "m", count = {count} }}]\n'
                               '[world]\narmed = false\n[machine.m]\n')


def test_a_costly_question_is_refused_and_a_fair_one_is_not(serve):
    with connect(serve(crowd_of(20_000), "--paused"), read_only=True) as client:
        with pytest.raises(Refused, match="limit"):
            client.evaluate(f"sum(any, {QUADRATIC})")
        with pytest.raises(Refused, match="limit"):
            client.select(f"any where count(any, 500) + {QUADRATIC} > 0")
        assert 0 < client.evaluate(QUADRATIC, npc=0) < 20_000


def test_queued_costly_questions_starve_neither_other_clients_nor_a_signal(serve):
    server = serve(crowd_of(20_000), "--paused")
    with connect(server) as other, connect(server, read_only=True) as asker:
        for _ in range(60):
            send(asker, evaluate=wire.Evaluate(expression=f"sum(any, {QUADRATIC})"))
        assert "limit" in next_reply(asker).error
        for _ in range(30):
            send(other, step=wire.Step())
        assert [next_reply(other).tick for _ in range(30)][-1] == 30 == ping(other)
        server.stop()
        answered = 0
        with pytest.raises(Disconnected):
            while True:
                next_reply(asker)
                answered += 1
        assert answered < 20


def test_a_costly_breakpoint_is_refused_or_removed(serve):
    def condition(expression, subjects=""):
        return wire.Breakpoint(condition=wire.Breakpoint.Condition(expression=expression, subjects=subjects))

    with connect(serve(crowd_of(20_000), "--paused")) as client:
        with pytest.raises(Refused, match="limit of 10000000 steps"):
            client.add_breakpoint(condition(f"{QUADRATIC} < 0", "any"))
        client.add_breakpoint(condition(f"world.armed and {QUADRATIC} < 0", "any"))
        cheap = client.add_breakpoint(condition("time >= 100ms"))
        client.set_world_variable("armed", True)
        assert client.step(100) == 5
        assert [each.id for each in client.status.breakpoints] == [cheap]
        assert any("is removed" in notice.text for notice in client.notices)


@contextmanager
def bare_server(*arguments, **options):
    command = [NPCSIM, "serve", *map(str, arguments), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield SimpleNamespace(process=process, address=process.stdout.readline().split()[-1])
        finally:
            process.kill()


def chatty_scenario():
    write("chatty.lua", 'function chat() print(string.rep("x", 900)) end\n')
    return write("chatty.toml", 'script = "chatty.lua"\n[machine.m]\nthink_every = "20ms"\nthink = "chat()"\n'
                                '[[spawn]]\nmachine = "m"\ncount = 10\n')


def test_an_unread_log_stalls_neither_the_world_nor_its_end():
    with bare_server(chatty_scenario(), "--paused") as server:
        with connect(server) as client:
            assert client.step(100) == 100
        server.process.terminate()
        assert server.process.wait(PATIENCE_SECONDS) == 0


def test_a_log_that_is_read_late_says_how_much_it_lacks():
    with bare_server(chatty_scenario(), "--paused") as server, connect(server) as client:
        client.step(1000)
        lines = 0
        while "left out" not in (line := server.process.stderr.readline()):
            lines += "xxx" in line
        assert lines + int(line.split()[1]) == 10_000


def limit_open_files(soft, hard):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_the_limit_on_open_files_is_raised_to_fit_the_clients():
    with bare_server("door", "--max-clients", 100, preexec_fn=limit_open_files(40, 500)) as server:
        with ExitStack() as stack:
            for _ in range(100):
                stack.enter_context(connect(server))
            with pytest.raises(Disconnected, match="limit of 100"):
                connect(server)
    with bare_server("door", "--max-clients", 100, preexec_fn=limit_open_files(40, 60)) as server:
        assert "only 60 open files" in server.process.stderr.readline()


def drafts():
    return set(Path().glob(".*.part"))


def test_a_killed_runs_drafts_are_cleared_away_and_a_living_ones_are_not(serve):
    serve("tag", "--trace", "killed.csv").close()
    [abandoned] = drafts()
    foreign, ancient = (shutil.copy(abandoned, Path(f".npcsim-00000000-{pid}-0.part")) for pid in (1, 2))
    os.utime(ancient, (0, 0))
    living = serve("tag", "--trace", "living.csv")
    npcsim("run", "tag", "--ticks", 1, "--trace", "short.csv")
    assert abandoned not in drafts() and len(drafts()) == 2
    living.stop(signal.SIGINT)
    assert drafts() == {foreign} and Path("living.csv").exists()


HEAD = 'spawn = [{ machine = "m" }]\n[machine.m]\nspeed = 2\n'
TAIL = "vars = { gold = 0 }\n"


def reloads(client):
    ping(client)
    return sum("reloaded" in notice.text for notice in client.notices)


@pytest.mark.parametrize("closes_between", [False, True])
def test_watch_loses_nothing_to_a_half_saved_file(serve, closes_between):
    with connect(serve(write("s.toml", HEAD + TAIL), "--watch", "--paused")) as client:
        client.set_variable(0, "gold", 7)
        client.step()
        write("s.toml", HEAD.replace("2", "3") + TAIL)
        wait_until(lambda: reloads(client) == 1)
        with ExitStack() as stack:
            file = stack.enter_context(open("s.toml", "w"))
            # While the file is open, even a first half that is longer than the whole used to be is not taken.
            file.write(HEAD if closes_between else HEAD + "#" * 100 + "\n")
            file.close() if closes_between else file.flush()
            time.sleep(0.6)
            file = stack.enter_context(open("s.toml", "a"))
            file.write(TAIL)
        wait_until(lambda: reloads(client) == 2)
        assert (client.evaluate("speed", npc=0), client.evaluate("gold", npc=0)) == (2, 7)


def test_watch_takes_a_real_deletion(serve):
    with connect(serve(write("s.toml", HEAD + TAIL), "--watch", "--paused")) as client:
        write("s.toml", HEAD)
        wait_until(lambda: reloads(client) == 1)
        assert "gold" not in [variable.name for variable in client.inspect(0).variables]


def test_the_metrics_of_a_paused_world_are_those_of_its_tick(serve):
    with connect(serve(write("s.toml", HEAD + '[metrics]\nnow = "time / 20ms"\n'), "--paused")) as client:
        for tick in [*range(1, 9), 3]:
            client.step() if tick > client.tick else client.seek(tick)
            assert client.summary().metrics[0].value.number == tick


def test_a_newborn_takes_any_command_at_once(serve):
    with connect(serve(write("s.toml", HEAD + TAIL), "--paused")) as client:
        newborn = client.spawn("m", (0.5, 0.5))
        client.set_variable(newborn, "gold", 3)
        client.take_over(newborn)
        client.steer(newborn, (2.5, 0.5))
        client.step(60)
        assert client.evaluate("gold", npc=newborn) == 3 and client.inspect(newborn).position.x == 2.5
