"""Fixtures for all end-to-end tests."""
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")
from harness import Server  # noqa: E402


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve():
    """serve(*arguments) gives a listening Server, which is killed after the test if it still runs."""
    servers = []

    def start(*arguments):
        servers.append(Server(*arguments))
        servers[-1].wait_until_listening()
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def data():
    """The folder of third-party maps, with movingai/, tiled/ and games/ in it."""
    folder = os.environ.get("NPCSIM_TEST_DATA")
    if not folder:
        pytest.skip("NPCSIM_TEST_DATA is not set")
    return Path(folder)
