"""Runs the built programs as a user would. CTest names their folder in NPCSIM_BUILD_DIR."""
import csv
import json
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NPCSIM_BUILD_DIR", SOURCE / "build" / "release")).resolve()
NPCSIM = BUILD / "bin" / "npcsim"
VIEWER = BUILD / "bin" / "npcsim-viewer"
LIBRARY = BUILD / "server" / "api" / "libnpcsim.so"
DEBUG_LIBRARY = LIBRARY.with_name("libnpcsim_debug.so")
BUILT_INS = sorted(path.parent.name for path in SOURCE.glob("scenarios/*/scenario.toml"))
# A sanitized program cannot start under a cap on its address space.
SANITIZED = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()
# The whole games cost far more than the other built-ins. Under a sanitizer they are only played briefly.
GAMES = ["colony", "siege", "stealth"]
SMALL_BUILT_INS = [name for name in BUILT_INS if name not in GAMES]
AFFORDABLE_BUILT_INS = SMALL_BUILT_INS if SANITIZED else BUILT_INS

# Only a hang should reach this, also under a sanitizer on a busy machine.
PATIENCE_SECONDS = 120


def npcsim(*arguments, status=0, **options):
    """Runs npcsim to its end and checks its exit status, unless that is None. Options go to subprocess.run."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8",
               "timeout": PATIENCE_SECONDS, **options}
    result = subprocess.run([NPCSIM, *map(str, arguments)], **options)
    assert status in (None, result.returncode), f"exit {result.returncode}\n{result.stdout}\n{result.stderr}"
    return result


def npcsim_json(*arguments, **options):
    return json.loads(npcsim(*arguments, "--json", **options).stdout)


def refusal(*arguments, **options):
    """The message of a command that must exit 2."""
    return npcsim(*arguments, status=2, **options).stderr


def output_of(*command, **options):
    """What another program prints. It must succeed."""
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS,
                            **options)
    assert result.returncode == 0, f"exit {result.returncode}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def examples_of(page, language):
    """Each block in that language on a page of the manual, with the text block right under it: what it prints."""
    return re.findall(rf"^```{language}\n((?:(?!```).*\n)*)```\n(?:\n```text\n((?:(?!```).*\n)*)```)?",
                      (SOURCE / "docs" / page).read_text(), re.MULTILINE)


def command_names():
    listing = npcsim("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def option_names(command):
    return set(re.findall(r"^  (--[a-z-]+)", npcsim(command, "--help").stdout, re.MULTILINE))


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_until(condition):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


class Server:
    """A running `npcsim serve`, on a free loopback port unless the arguments name one."""

    def __init__(self, *arguments):
        listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
        self._log = tempfile.NamedTemporaryFile()
        # Unbuffered, so that reading the first line takes nothing of the summary with it.
        self.process = subprocess.Popen([NPCSIM, "serve", *map(str, arguments), *listen],
                                        stdout=subprocess.PIPE, stderr=self._log, bufsize=0)

    def wait_until_listening(self):
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], self.log()
        line = self.process.stdout.readline().decode()
        assert line.startswith("listening on "), line + self.log()
        self.address = line.split()[-1]
        host, port = self.address.rsplit(":", 1)
        self.host, self.port = host.strip("[]"), int(port)

    def log(self):
        return Path(self._log.name).read_text(errors="replace")

    def wait(self, status=0):
        """Waits for the server to end, and returns what it printed after its first line."""
        output = self.process.communicate(timeout=PATIENCE_SECONDS)[0].decode()
        assert self.process.returncode == status, self.log()
        return output

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        return self.wait()

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self._log.close()
