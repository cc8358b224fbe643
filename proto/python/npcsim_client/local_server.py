"""A server of one's own, for a test or a learning agent."""
import os
import subprocess


class LocalServer:
    """Runs `npcsim serve ARGUMENTS` on a free loopback port, until the `with` block ends."""

    def __init__(self, *arguments: object, program: str | os.PathLike[str] = "npcsim") -> None:
        command = [os.fspath(program), "serve", "--listen", "127.0.0.1:0", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line.startswith("listening on "):
            self.process.communicate()
            raise subprocess.CalledProcessError(self.process.returncode, command)
        self.address = line.split()[-1]

    def __enter__(self) -> "LocalServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> str:
        """Gives the summary that the server printed."""
        if self.process.stdout and self.process.stdout.closed:
            return ""
        self.process.terminate()
        return self.process.communicate()[0]
