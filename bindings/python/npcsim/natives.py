"""Python functions that the library calls. No exception crosses it: each is kept, and raised again afterwards."""
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from . import structs
from .library import decode, error_of
from .values import GivenValue, Npc, Value, from_optional_id, from_value, to_text, to_value


class Call(NamedTuple):
    """What a native function is given. `npc` is None in a question about the whole world."""
    npc: Npc | None
    tick: int
    arguments: tuple[Value, ...]


Function = Callable[[Call], GivenValue]
FileReader = Callable[[str], bytes | None]


class Natives:
    """A scenario's functions. It must outlive the scenario and its worlds."""

    def __init__(self, functions: Mapping[str, Function]) -> None:
        # By thread: the library reads a result's text only once the function has returned.
        self._results: dict[int, structs.Value] = {}
        self._failures: dict[int, tuple[str, Exception]] = {}
        self.interrupts: list[BaseException] = []
        self.table = (structs.Native * len(functions))(*(
            structs.Native(to_text(name), structs.Function(self._wrap(name, function)))
            for name, function in functions.items()))

    def _wrap(self, name: str, function: Function) -> Callable[[Any, Any, Any], int]:
        if not callable(function):
            raise TypeError(f"the function '{name}' cannot be called: it is {function!r}")
        # Not `self`, so that no cycle keeps a scenario's functions alive.
        results, failures, interrupts = self._results, self._failures, self.interrupts

        def answer(_user: Any, call: Any, result: Any) -> int:
            status = 0
            try:
                given = call.contents
                arguments = tuple(map(from_value, given.arguments[:given.argument_count]))
                value = to_value(function(Call(from_optional_id(given.npc), given.tick, arguments)))
            except BaseException as failure:
                text = f"{type(failure).__name__}: {failure}".encode(errors="replace").replace(b"\0", b" ")
                value, status = structs.Value(name=text), 1
                if isinstance(failure, Exception):
                    failures[threading.get_ident()] = decode(text), failure
                else:
                    interrupts.append(failure)
            results[threading.get_ident()] = result[0] = value
            return status

        return answer

    def check(self, status: int) -> None:
        """After a call that may have run them. Ctrl-C stays Ctrl-C, and another exception becomes the cause."""
        error = error_of(status) if status else None
        if self.interrupts:
            interrupt = self.interrupts[0]
            self.interrupts.clear()
            raise interrupt
        if error:
            for thread, (text, failure) in list(self._failures.items()):
                if text in str(error):
                    self._failures.pop(thread, None)
                    raise error from failure
            raise error


class Files:
    """A reader of files, for the length of one load."""

    def __init__(self, read: FileReader) -> None:
        self._read = read
        self._last = b""
        self.failure: tuple[str, BaseException] | None = None

    def answer(self, _user: Any, path: bytes, data: Any, size: Any) -> int:
        try:
            if (found := self._read(decode(path))) is None:
                return 1
            self._last = bytes(memoryview(found))
        except (FileNotFoundError, KeyError):
            return 1
        except BaseException as failure:
            self.failure = self.failure or (decode(path), failure)
            return 1
        data[0], size[0] = self._last, len(self._last)
        return 0
