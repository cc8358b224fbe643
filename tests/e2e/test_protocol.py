"""Who is let in, and what a client that breaks the protocol costs: its own connection and nothing else."""
import random
import socket
import struct
from pathlib import Path

import pytest

from clients import Connection, Disconnected, Refused, connect, hash_of, wire
from harness import PATIENCE_SECONDS, npcsim_json, refusal, wait_until, write

HELLO = wire.ClientMessage(hello=wire.Hello(min_version=1, max_version=1)).SerializeToString()
PING = wire.ClientMessage(request=wire.Request(id=9, ping=wire.Ping())).SerializeToString()
UNKNOWN_FIELD = b"\xfa\x06\x03new"  # number 111


def frame(content):
    return len(content).to_bytes(4, "big") + content


def dial(server, data=b""):
    connection = Connection(server.address, PATIENCE_SECONDS)
    connection.socket.sendall(data)
    return connection


def until_closed(connection):
    messages = []
    with connection.socket, pytest.raises(ConnectionError):
        while True:
            messages.append(connection.receive())
    return messages


def next_reply(connection):
    while not (message := connection.receive()).HasField("reply"):
        pass
    return message.reply


def reason_for_refusing(server, **options):
    with pytest.raises(Disconnected) as end:
        connect(server, **options)
    return end.value.goodbye.reason


def test_a_token_is_checked_before_anything_is_sent_and_is_kept_nowhere(serve):
    Path("token").write_bytes("open sesame\r\n".encode("utf-16"))
    server = serve("tag", "--token-file", "token", "--record", "run.npcrec")
    assert [message.WhichOneof("kind") for message in until_closed(dial(server, frame(HELLO) + frame(PING)))] == [
        "goodbye"]
    assert until_closed(dial(server, frame(PING))) == []
    assert reason_for_refusing(server, token="open sesam") == wire.Goodbye.BAD_TOKEN
    with connect(server, token="open sesame") as client:
        client.step()
    assert "sesam" not in server.stop() + server.log() + Path("run.npcrec").read_text(errors="replace")


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_beyond_loopback_a_token_is_required(address):
    assert "--token-file" in refusal("serve", "tag", "--listen", address, "--ticks", 0)


@pytest.mark.parametrize("arguments, options", [
    (["--read-only"], {}),
    ([], {"read_only": True}),
    (["--token-file", "token", "--read-only-token-file", "guest"], {"token": "guest"}),
])
def test_a_client_may_be_limited_to_watching(serve, arguments, options):
    write("token", "owner")
    write("guest", "guest")
    with connect(serve("tag", "--paused", *arguments), **options) as client:
        assert client.welcome.read_only and len(client.view().npcs) == 20 == client.evaluate("count(any)")
        names = [field.name for field in wire.Request.DESCRIPTOR.fields]
        controls = names[names.index("pause"):]
        assert len(controls) == 12
        for name in controls:
            with pytest.raises(Refused, match="only watch"):
                client.request(wire.Request(**{name: {}}))


def test_the_highest_common_version_is_spoken(serve):
    server = serve("tag")

    def answer(lowest, highest):
        connection = dial(server)
        with connection.socket:
            connection.send(wire.ClientMessage(hello=wire.Hello(min_version=lowest, max_version=highest)))
            return connection.receive()

    assert answer(1, 7).welcome.version == 1
    assert answer(2, 7).goodbye.reason == answer(0, 0).goodbye.reason == wire.Goodbye.BAD_VERSION


def test_unknown_fields_and_messages_are_passed_over(serve):
    unknown_request = b"\x12\x08\x08\x05" + UNKNOWN_FIELD
    connection = dial(serve("tag"), b"".join(map(frame, [HELLO + UNKNOWN_FIELD, UNKNOWN_FIELD, b"", unknown_request,
                                                         PING + UNKNOWN_FIELD])))
    assert [(reply.id, bool(reply.error)) for reply in (next_reply(connection), next_reply(connection))] == [
        (5, True), (9, False)]


def field(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def fields_of_every_type(number):
    varint, double, group, single = (bytes([number << 3 | wire_type]) for wire_type in (0, 1, 3, 5))
    return [varint + b"\1", double + bytes(8), field(number, b""), group + bytes([number << 3 | 4]), single + bytes(4)]


def ask_raw(connection, command):
    connection.socket.sendall(frame(field(2, b"\x08\x07" + field(15, command))))
    return next_reply(connection)


def test_a_command_with_a_field_of_the_wrong_type_is_refused(serve):
    connection = dial(serve("tag", "--paused"), frame(HELLO))
    event = b"\x08\x01" + field(3, b"tagged")
    assert ask_raw(connection, field(1, event + b"\x21" + struct.pack("<d", 2))).error == ""
    assert "another type" in ask_raw(connection, field(1, event + b"\x25" + struct.pack("<f", 2))).error

    parts = [part for number in range(1, 8) for part in fields_of_every_type(number)]
    parts += [field(number, part) for number in (1, 2, 3) for part in parts]
    for kind in range(1, 14):
        for command in fields_of_every_type(kind) + [field(kind, part) for part in parts]:
            assert ask_raw(connection, command).id == 7, command


def test_frames_may_be_split_at_any_byte(serve):
    connection = dial(serve("tag"))
    for byte in frame(HELLO) + frame(PING):
        connection.socket.sendall(bytes([byte]))
    assert next_reply(connection).id == 9


def test_broken_clients_cost_only_their_own_connections(serve):
    server = serve("tag", "--paused")
    with connect(server) as bystander:
        bystander.view()
        silent = dial(server)
        for data in [b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", b"\xff\xff\xff\xff", frame(b"\xff" * 9),
                     frame(bytes(4097)), random.Random(1).randbytes(5000)]:
            assert until_closed(dial(server, data)) == []
            bystander.step(10)
        for data in [frame(HELLO), frame(b"\xff" * 9), (65_537).to_bytes(4, "big")]:
            assert until_closed(dial(server, frame(HELLO) + data))[-1].goodbye.reason == wire.Goodbye.BAD_MESSAGE
            bystander.step(10)
        for data in [b"\0\0", frame(HELLO), frame(HELLO) + frame(PING)[:-1]]:
            with dial(server, data).socket as reset:
                reset.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            bystander.step(10)
        assert hash_of(bystander) == npcsim_json("run", "tag", "--ticks", 110)["hash"]
        silent.close()


def test_a_client_that_leaves_in_a_long_step_ends_the_step(serve):
    server = serve("tag", "--paused")
    with connect(server) as leaver, connect(server) as stayer:
        leaver.view()
        leaver.connection.send(wire.ClientMessage(request=wire.Request(step={"ticks": 10 ** 9}, with_snapshot=True)))
        wait_until(lambda: stayer.evaluate("time > 1s"))
        leaver.close()
        assert stayer.step() + 1 == stayer.step()


def test_the_limit_on_clients(serve):
    server = serve("tag", "--max-clients", 2)
    with connect(server), connect(server) as second:
        assert reason_for_refusing(server) == wire.Goodbye.FULL
        second.close()
        wait_until(lambda: "left" in server.log())
        connect(server).close()


def test_silent_connections_cannot_keep_a_client_out(serve):
    server = serve("tag")
    silent = [dial(server) for _ in range(300)]
    connect(server).close()
    assert until_closed(silent[0]) == []
    for connection in silent:
        connection.close()


def test_a_clients_name_stays_one_line_of_the_log(serve):
    server = serve("tag")
    connect(server, name="a\nb\x1b[2J" + "é" * 100).close()
    wait_until(lambda: "left" in server.log())
    assert "\x1b" not in server.log() and "\nb" not in server.log() and "\ufffd" not in server.log()


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize("address", [
    "localhost:0", pytest.param("[::1]:0", marks=pytest.mark.skipif(not has_ipv6(), reason="no IPv6 loopback"))])
def test_host_names_and_ipv6(serve, address):
    with connect(serve("tag", "--listen", address)) as client:
        assert client.picture.scene.name == "tag"
