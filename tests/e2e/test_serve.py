"""`npcsim serve` from start to end: its output, signals, reloading, recording and playing, and `npcsim ping`."""
import json
import os
import signal
import socket
from pathlib import Path

import pytest

from clients import GATE, Disconnected, connect, hash_of, wire
from harness import npcsim, npcsim_json, read_csv, refusal, wait_until, write


def test_it_ends_with_the_summary_of_run_whoever_watches(serve):
    server = serve("monster", "--seed", 7, "--ticks", 400, "--speed", 20, "--paused", "--json")
    with connect(server) as client, pytest.raises(Disconnected) as end:
        client.view(wire.View(rate=240, routes=True, taken=True, inspect=wire.Inspect(npc=3, sight_radius=6)))
        client.resume()
        while True:
            client.next_picture()
    assert end.value.goodbye.reason == wire.Goodbye.STOPPED
    assert client.picture.snapshot.tick == 400
    assert json.loads(server.wait()) == npcsim_json("run", "monster", "--seed", 7, "--ticks", 400)


def test_it_traces_and_checks_the_hash_as_run_does(serve):
    def options(name):
        return ["tag", "--ticks", 200, "--trace", f"{name}.csv", "--trace-every", 3, "--transitions", f"{name}-log.csv"]
    expected = npcsim_json("run", *options("run"))["hash"]
    serve(*options("serve"), "--speed", 1000, "--expect-hash", expected).wait()
    for ending in [".csv", "-log.csv"]:
        assert Path("serve" + ending).read_text() == Path("run" + ending).read_text()
    serve("tag", "--ticks", 1, "--expect-hash", expected).wait(status=1)


def test_a_trace_that_cannot_be_written_stops_it(serve):
    server = serve("tag", "--speed", 1000, "--trace", "/dev/full")
    assert server.wait(status=2) == "" and "No space left" in server.log()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_the_summary_and_a_whole_recording(serve, signal_number):
    server = serve("tag", "--json", "--record", "run.npcrec")
    with connect(server) as client:
        client.step(30)
        client.resume()
        summary = json.loads(server.stop(signal_number))
    assert summary == npcsim_json("run", "tag", "--ticks", summary["ticks"]) == npcsim_json("replay", "run.npcrec")


def test_overloaded_it_says_so_and_skips_nothing(serve):
    server = serve("tag", "--speed", 1_000_000, "--json")
    with connect(server) as client:
        while not client.status.overloaded:
            client.receive()
        client.pause()
        client.seek(500)
        assert hash_of(client) == npcsim_json("run", "tag", "--ticks", 500)["hash"]
    assert "overloaded" in server.log()


def test_a_port_in_use_is_refused_and_costs_no_file(serve):
    address = serve("tag").address
    kept = write("old.npcrec", "precious")
    assert f"{address}: Address already in use" in refusal("serve", "tag", "--listen", address, "--record", kept)
    assert kept.read_text() == "precious"


@pytest.mark.parametrize("arguments, cause", [
    (["--listen", "7447"], ":7447"),
    (["--listen", "127.0.0.1:65536"], "0 to 65535"),
    (["--speed", "0"], "--speed"),
    (["--watch"], "no files to watch"),
    (["--from", "5"], "needs a recording"),
    (["--token-file", "missing"], "No such file"),
    (["--record", "missing/run.npcrec"], "missing/run.npcrec"),
])
def test_bad_options(arguments, cause):
    listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
    assert cause in refusal("serve", "tag", *listen, *arguments)


def save_by_renaming(path, text):
    os.replace(write("draft.tmp", text), path)


def wait_for(client, condition):
    while not condition():
        client.receive()


def state_names(client):
    return [state.name for state in client.picture.scene.states]


@pytest.mark.parametrize("save", [write, save_by_renaming])
def test_watch_takes_good_edits_and_reports_broken_ones(serve, save):
    text = GATE.read_text()
    server = serve(write("gate.toml", text), "--watch", "--paused")
    with connect(server) as client:
        client.set_variable(0, "paid", 5)
        client.send_event(0, "knock")
        client.step()

        save("gate.toml", text.replace("paid >= toll", "paid >= tool"))
        wait_for(client, lambda: "tool" in client.status.reload_error)
        assert "gate.toml:22:" in client.status.reload_error and "gate.toml:22:" in server.log()
        client.step()
        assert client.select("gate.open") == [0]

        save("gate.toml", text.replace("open", "ajar"))
        wait_for(client, lambda: "gate.ajar" in state_names(client) and not client.status.reload_error)
        client.step()
        assert client.view().npcs[0].state == "gate.shut"
        assert client.evaluate("paid", npc=0) == 5


def test_watch_follows_a_table_and_outlasts_its_absence(serve):
    table = write("lamp.csv", "off,press,on\non,press,off\n")
    write("lamp.toml", 'map = { size = [2, 2] }\n[machine.lamp]\ntable = "lamp.csv"\n[[spawn]]\nmachine = "lamp"\n')
    with connect(serve("lamp.toml", "--watch")) as client:
        table.unlink()
        wait_for(client, lambda: "lamp.csv" in client.status.reload_error)
        write(table, "off,press,dim\ndim,press,off\n")
        wait_for(client, lambda: "lamp.dim" in state_names(client))


def test_watch_follows_a_script_whose_prints_reach_the_clients(serve):
    script = write("owl.lua", 'function Perch(self) print("hoot") end\n')
    write("owl.toml", 'map = { size = [2, 2] }\n[machine.owl]\nscript = "owl.lua"\ninitial = "Perch"\n'
                      '[[spawn]]\nmachine = "owl"\n')
    with connect(serve("owl.toml", "--watch")) as client:
        wait_for(client, lambda: any("hoot" in notice.text for notice in client.notices))
        write(script, "function Perch(self) print(")
        wait_for(client, lambda: "owl.lua:1" in client.status.reload_error)
        write(script, 'function Perch(self) print("screech") end\n')
        wait_for(client, lambda: any("screech" in notice.text for notice in client.notices))


def test_a_run_with_commands_a_reload_and_a_rewind_replays_to_the_same_hash(serve):
    npcsim("init", "caves", "--from", "monster")
    scenario = Path("caves/scenario.toml")
    server = serve(scenario, "--watch", "--paused", "--record", "run.npcrec", "--json")
    with connect(server) as client:
        player = client.select("player")[0]
        places = [npc.position for npc in client.view(wire.View(rate=0, precision=16)).npcs.values()]
        client.take_over(player)
        client.steer(player, places[0])
        client.set_wall(*map(int, places[1]))
        client.step(60)
        client.spawn("monster.rage", places[2])
        client.set_param("sight", 9)
        client.step(60)
        save_by_renaming(scenario, scenario.read_text().replace("speed = 1.5", "speed = 2.5"))
        wait_for(client, lambda: any("reloaded" in notice.text for notice in client.notices))
        client.step(100)
        client.remove(3)
        client.step(80)
        dropped_future = hash_of(client)

        client.seek(150)
        client.step(150)
        assert hash_of(client) == dropped_future
        client.seek(170)
        client.send_event("monster", "player_attacks")
        client.set_variable(5, "health", 1)
        client.step(10)
        assert client.picture.snapshot.last_tick == 180
        client.step(120)
        assert hash_of(client) != dropped_future and 3 in client.picture.npcs
    summary = json.loads(server.stop())
    scenario.unlink()
    assert summary["ticks"] == 300
    assert npcsim_json("replay", "run.npcrec") == summary


def test_a_recording_is_played_from_a_tick_and_pauses_at_its_end(serve):
    recorded = npcsim_json("run", "tag", "--ticks", 300, "--record", "run.npcrec", "--transitions", "log.csv")
    content = Path("run.npcrec").read_bytes()
    with connect(serve("run.npcrec", "--from", 250, "--paused", "--speed", 50)) as client:
        snapshot = client.view().snapshot
        assert (snapshot.first_tick, snapshot.tick, snapshot.last_tick, client.status.playback) == (0, 250, 300, True)
        first = read_csv("log.csv")[0]
        assert client.inspect(int(first["id"])).taken[0].tick == int(first["tick"]) < 250
        client.resume()
        assert client.wait_for_halt().cause == wire.Halt.END
        assert hash_of(client) == recorded["hash"]
        client.seek(20)
        assert hash_of(client) == npcsim_json("run", "tag", "--ticks", 20)["hash"]
        client.remove(4)
        assert client.step(400) == 420
    assert Path("run.npcrec").read_bytes() == content
    assert "0 to 300" in refusal("serve", "run.npcrec", "--listen", ":0", "--from", 301)
    assert "--seed" in refusal("serve", "run.npcrec", "--listen", ":0", "--seed", 2)


def test_a_recording_outlives_a_killed_server(serve):
    server = serve("tag", "--paused", "--record", "run.npcrec")
    with connect(server) as client:
        client.step(40)
        wait_until(lambda: '"ticks": 40' in npcsim("replay", "run.npcrec", "--json", status=None).stdout)
        expected = hash_of(client)
    server.close()
    assert npcsim_json("replay", "run.npcrec")["hash"] == expected


def test_ping_tells_a_sound_server_from_one_that_is_not(serve):
    server = serve("tag", "--paused", "--token-file", write("token", "sesame\n"))
    assert npcsim("ping", server.address, "--token-file", "token").stdout == "paused at tick 0\n"
    assert "token" in npcsim("ping", server.address, status=1).stderr
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        assert "refused" in npcsim("ping", address, status=1).stderr
        mute.listen()
        assert "timed out" in npcsim("ping", address, "--timeout", 0.2, status=1).stderr
