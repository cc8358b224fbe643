"""What a game does to a world, over the network: placing, subscribing, columns, saves and reloads."""
import math
import shutil
import struct
import zlib

import pytest

from clients import Refused, connect, hash_of, wire
from harness import SOURCE, npcsim_json, write

SESSION = SOURCE / "tests/api/session"


def finish_session(client):
    client.step(40)
    shutil.copy(SESSION / "edited.toml", "scenario.toml")
    client.reload()
    client.remove(1)
    assert client.step(70) == 190
    assert hash_of(client) == (SESSION / "hash.txt").read_text().strip()


def test_the_scripted_session_gives_its_hash_and_is_recorded(serve):
    server = serve(shutil.copy(SESSION / "scenario.toml", "."), "--seed", 7, "--paused", "--record", "play.npcrec")
    with connect(server) as client:
        thief = client.spawn("thief", (2.5, 2.5))
        client.take_over(thief)
        client.place(thief, (3.25, 8.5), 90)
        client.step(20)

        client.steer(thief, (20.5, 10.5))
        client.send_event(0, "whistle", 3)
        client.send_event("guard", "whistle", 1)
        client.step(30)

        client.set_wall(12, 6)
        client.set_terrain(5, 5, "mud")
        client.set_variable(thief, "gold", 12.5)
        client.set_world_variable("alarm", 2)
        client.set_param("sight", 7)
        client.step(30)

        client.send_event(thief, "loot", 4)
        save = client.save()
        client.step(10)
        client.load(save)
        finish_session(client)

        client.seek(80)
        assert client.step(110) == 190
        last = hash_of(client)
        with pytest.raises(Refused, match="there are ticks 80 to 190"):
            client.seek(79)
    server.stop()
    assert npcsim_json("replay", "play.npcrec")["ticks"] == 90
    assert npcsim_json("replay", "play-2.npcrec")["hash"] == last == (SESSION / "hash.txt").read_text().strip()


def test_a_server_continues_a_games_save(serve):
    with connect(serve(shutil.copy(SESSION / "scenario.toml", "."), "--paused")) as client:
        client.view(wire.View(rate=0))
        client.load((SESSION / "format1.npcsave").read_bytes())
        assert (client.tick, client.picture.scene.seed, len(client.picture.npcs)) == (80, 7, 7)
        finish_session(client)


def test_a_load_spares_the_recording_that_is_played(serve):
    played = npcsim_json("run", "tag", "--ticks", 5, "--record", "play-2.npcrec")
    server = serve("play-2.npcrec", "--paused", "--record", "play.npcrec")
    with connect(server) as client:
        client.load(client.save())
        client.step(9)
    server.stop()
    assert npcsim_json("replay", "play-2.npcrec") == played
    assert npcsim_json("replay", "play-3.npcrec")["ticks"] == 9


def test_a_large_save_travels_in_parts(serve):
    with connect(serve("tag", "--set", "npcs=60000", "--paused")) as client:
        client.step(3)
        save, saved = client.save(), hash_of(client)
        assert len(save) > 2 * 65_536
        client.step(3)
        client.load(save)
        assert hash_of(client) == saved


def test_a_bad_save_or_reload_changes_nothing(serve):
    server = serve(shutil.copy(SESSION / "scenario.toml", "."), "--paused")
    with connect(server) as client, connect(server, read_only=True) as guest:
        before, save = hash_of(client), client.save()
        newer = save[:8] + struct.pack("<I", 2) + save[12:20]
        newer += struct.pack("<I", zlib.crc32(newer)) + save[24:]
        write("scenario.toml", "[machine")
        for request, cause in [(lambda: client.load(newer), "format 2.*needs a newer npcsim"),
                               (lambda: client.load(save[:-1]), "is cut at byte"),
                               (lambda: client.load(b""), "is empty"),
                               (lambda: client.request(wire.Request(load=wire.Load(offset=9))), "for byte 9"),
                               (client.reload, "scenario.toml:1:"),
                               (guest.save, "may only watch"),
                               (lambda: guest.load(save), "may only watch")]:
            with pytest.raises(Refused, match=cause):
                request()
        assert hash_of(client) == before


def test_a_subscriber_to_ten_thousand_npcs_gets_every_transition(serve):
    server = serve("tag", "--set", "npcs=10000", "--set", "catchers=500", "--paused")
    with connect(server) as driver, connect(server, read_only=True) as follower:
        follower.subscribe()
        before = driver.summary().transitions
        driver.step(200)
        taken = follower.summary().transitions - before
        assert sum(len(events.transitions) for events in follower.events) == taken > 10_000
        assert follower.next_events().tick == 1


def test_columns_come_in_id_order(serve):
    with connect(serve(SESSION, "--paused")) as client:
        thief = client.spawn("thief", (2.5, 3.5))
        client.place(thief, (4.25, 3.5), facing=45)
        client.send_event(2, "whistle", 3)
        client.step()
        answer = client.columns("heard", "facing", "position")
        heard, facing, position = (list(column.values) for column in answer.columns)
        assert list(answer.npcs) == list(range(7))
        assert heard[:6] == [0, 0, 3, 0, 0, 0] and math.isnan(heard[6])
        assert (facing[6], position[12:]) == (45, [4.25, 3.5])
        with pytest.raises(Refused, match="keeps no velocities"):
            client.columns("velocity")
