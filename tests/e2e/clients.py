"""The shipped Python client, for the tests of `serve`."""
import sys

from harness import PATIENCE_SECONDS, SOURCE

CLIENT_SOURCE = SOURCE / "proto" / "python"
sys.path.insert(0, str(CLIENT_SOURCE))
from npcsim_client import Client, Connection, Disconnected, Ground, Id, Name, Refused, wire, world  # noqa: E402

__all__ = ["Client", "Connection", "Disconnected", "Ground", "Id", "Name", "Refused", "wire", "world"]

GATE = SOURCE / "tests" / "proto" / "version1" / "scenario.toml"


def connect(server, **options):
    return Client(server.address, timeout=PATIENCE_SECONDS, **options)


def hash_of(client):
    return f"{client.summary().hash:016x}"
