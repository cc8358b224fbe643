"""Output appears whole or not at all, and npcsim never exits 0 with some of it missing."""
import os
import pty
import resource
import select
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import NPCSIM, PATIENCE_SECONDS, npcsim, refusal, wait_until, write

SHORT_RUN = ["run", "tag", "--ticks", "3"]
FILE_WRITERS = [*([*SHORT_RUN, option] for option in ("--trace", "--transitions", "--series", "--chart")),
                ["test", "tag", "--seeds", "1", "--junit"], ["sweep", "tag", "--seeds", "1", "--out"]]
PRINTERS = [SHORT_RUN, ["--help"], ["manual"], ["init", "village"], ["feed", "door", "use_key"], ["graph", "tag"],
            ["check", "tag", "--json"], ["test", "tag", "--seeds", "1"], ["sweep", "tag", "--seeds", "1"],
            ["bench", "tag"], ["serve", "tag", "--listen", "127.0.0.1:0"]]
HEADER = "tick,id,machine,state,x,y\n"


@contextmanager
def endless_run(*arguments, **options):
    with subprocess.Popen([NPCSIM, "run", "tag", "--ticks", "2000000000", *arguments], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_file(signal_number):
    write("trace.csv", "old")
    with endless_run("--trace", "trace.csv") as process:
        wait_until(lambda: any(draft.stat().st_size for draft in Path().glob(".*.part")))
        process.send_signal(signal_number)
        assert process.wait(PATIENCE_SECONDS) == -signal_number
    assert os.listdir() == ["trace.csv"] and Path("trace.csv").read_text() == "old"


@pytest.mark.parametrize("arguments", FILE_WRITERS, ids=" ".join)
def test_running_out_of_room_leaves_the_old_file(arguments):
    write("out", "old")
    message = refusal(*arguments, "out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30)))
    assert "File too large" in message
    assert Path("out").read_text() == "old" and not list(Path().glob(".*.part"))


@pytest.mark.parametrize("path, cause", [
    ("no/such/folder.csv", "No such file"), (".", "Is a directory"), ("/dev/full", "No space left")])
@pytest.mark.parametrize("arguments", FILE_WRITERS, ids=" ".join)
def test_a_file_that_cannot_be_written(arguments, path, cause):
    assert f"cannot write '{path}': {cause}" in refusal(*arguments, path)


def test_an_output_replaces_neither_an_input_nor_another_output():
    write("map.txt", "....\n")
    assert "named twice" in refusal(*SHORT_RUN, "--map", "map.txt", "--trace", "./map.txt")
    assert "named twice" in refusal(*SHORT_RUN, "--trace", "out.csv", "--transitions", "./out.csv")
    assert os.listdir() == ["map.txt"] and Path("map.txt").read_text() == "....\n"


def test_a_link_is_followed_and_permissions_are_kept():
    write("real/trace.csv", "old").chmod(0o600)
    Path("link.csv").symlink_to("real/trace.csv")
    npcsim(*SHORT_RUN, "--trace", "link.csv")
    assert Path("link.csv").is_symlink() and Path("real/trace.csv").read_text().startswith(HEADER)
    assert Path("real/trace.csv").stat().st_mode & 0o777 == 0o600


def test_a_named_pipe_is_written_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        npcsim(*SHORT_RUN, "--trace", "pipe")
        assert reader.read().startswith(HEADER) and Path("pipe").is_fifo()


@pytest.mark.parametrize("path", ["-", "/dev/stdout"])
def test_a_trace_can_share_standard_output_with_the_summary(path):
    summary = npcsim(*SHORT_RUN, "--trace", "trace.csv").stdout
    with open("all.txt", "w") as everything:
        npcsim(*SHORT_RUN, "--trace", path, stdout=everything)
    assert Path("all.txt").read_text() == Path("trace.csv").read_text() + summary


@pytest.mark.parametrize("arguments", PRINTERS, ids=" ".join)
def test_full_standard_output_is_an_error(arguments):
    with open("/dev/full", "w") as full:
        assert "cannot write standard output: No space left" in refusal(*arguments, stdout=full)


def test_closed_standard_output_is_an_error_and_spoils_no_file():
    assert "cannot write standard output" in refusal(*SHORT_RUN, "--trace", "trace.csv", preexec_fn=lambda: os.close(1))
    assert "hash" not in Path("trace.csv").read_text()


@pytest.mark.parametrize("arguments", PRINTERS, ids=" ".join)
def test_a_reader_that_has_left_ends_the_program_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    assert "cannot write" not in npcsim(*arguments, stdout=writer, status=-signal.SIGPIPE).stderr
    os.close(writer)


def test_progress_shows_on_a_terminal_and_not_in_a_pipe():
    screen, terminal = pty.openpty()
    with endless_run(stderr=subprocess.PIPE) as piped, endless_run(stderr=terminal):
        shown = b""
        while shown.count(b" left") < 3:
            assert select.select([screen], [], [], PATIENCE_SECONDS)[0]
            shown += os.read(screen, 1000)
        piped.terminate()
        assert b"of 2000000000 ticks" in shown and piped.stderr.read() == b""
    os.close(screen)
    os.close(terminal)
