"""A client that knows only one release's schemas must go on hearing what that release's folder in tests/proto holds."""
import socket

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format

from clients import GATE
from harness import PATIENCE_SECONDS, write
from keep import keep

FIRST_RELEASE = GATE.parent
RELEASES = [FIRST_RELEASE, FIRST_RELEASE.with_name("version1.1")]
# Wording, timings and compression may change; only whether they are there is frozen.
FREE = {"Welcome.server": "*", "Goodbye.text": "*", "Reply.error": "*", "Halt.text": "*", "Breakpoint.text": "*",
        "State.source": "*", "Transition.source": "*", "Summary.busy_us": 1, "Snapshot.actual_speed": 1,
        "Notice.text": "*", "Reply.save": b"*"}


def frozen_classes(release, *names):
    pool = descriptor_pool.DescriptorPool()
    for schema in descriptor_pb2.FileDescriptorSet.FromString((release / "schemas.desc").read_bytes()).file:
        pool.Add(schema)
    factory = message_factory.MessageFactory(pool)
    return [factory.GetPrototype(pool.FindMessageTypeByName(f"npcsim.proto.{name}")) for name in names]


def mask(message):
    for field, value in message.ListFields():
        if stand_in := FREE.get(f"{message.DESCRIPTOR.name}.{field.name}"):
            setattr(message, field.name, stand_in)
        elif field.message_type:
            for part in value if field.label == field.LABEL_REPEATED else [value]:
                mask(part)


def converse(release, stream, lines):
    client_message, server_message = frozen_classes(release, "ClientMessage", "ServerMessage")
    for line in lines:
        yield line
        content = text_format.Parse(line[2:], client_message()).SerializeToString()
        stream.write(len(content).to_bytes(4, "big") + content)
        stream.flush()
        last_kinds = ("goodbye", "status" if line.startswith("> hello") else "reply")
        kind = None
        while kind not in last_kinds:
            length = stream.read(4)
            assert length, "the server hung up"
            message = server_message.FromString(stream.read(int.from_bytes(length, "big")))
            message.DiscardUnknownFields()
            mask(message)
            if kind := message.WhichOneof("kind"):
                yield "< " + text_format.MessageToString(message, as_one_line=True, use_short_repeated_primitives=True)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_frozen_conversation(serve, release):
    frozen = (release / "conversation.txt").read_text().splitlines()
    server = serve(write("gate.toml", (release / "scenario.toml").read_text()), "--paused")
    with socket.create_connection((server.host, server.port), PATIENCE_SECONDS) as connection:
        heard = list(converse(release, connection.makefile("rwb"), [line for line in frozen if line.startswith(">")]))
    assert heard == frozen


def test_it_sees_the_first_region_and_takes_water_for_a_wall(serve):
    server = serve(keep(), "--paused")
    with socket.create_connection((server.host, server.port), PATIENCE_SECONDS) as connection:
        heard = list(converse(FIRST_RELEASE, connection.makefile("rwb"), [
            "> hello { min_version: 1 max_version: 1 }",
            "> request { with_snapshot: true view { rate: 0 inspect { npc: 0 } } }"]))
    server_message, = frozen_classes(FIRST_RELEASE, "ServerMessage")
    scene, snapshot = (getattr(text_format.Parse(line[2:], server_message()), kind)
                       for kind in ("scene", "snapshot") for line in heard if line.startswith("< " + kind))
    first_states = (snapshot.npcs.added_states[0], snapshot.inspection.state)
    assert [scene.states[state].name for state in first_states] == 2 * ["guard.alive.legs.patrol"]
    assert scene.walls.bits[2 * 3] == 1 << 5
    assert {variable.name: variable.text for variable in snapshot.inspection.variables}["mood"] == "calm"
