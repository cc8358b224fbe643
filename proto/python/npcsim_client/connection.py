"""Frames on a TCP socket: a length (4 bytes, big-endian), then one message."""
import socket

from google.protobuf.message import DecodeError  # type: ignore[import]

from . import wire_pb2 as wire

MAX_FRAME_BYTES = 256 << 20


class Disconnected(ConnectionError):
    """The connection is over. `goodbye` has the server's reason, if it gave one."""

    def __init__(self, text: str, goodbye: wire.Goodbye | None = None) -> None:
        super().__init__(text)
        self.goodbye = goodbye


class Connection:
    def __init__(self, address: str, timeout: float | None = None) -> None:
        host, colon, port = address.rpartition(":")
        if not colon or address.endswith("]"):
            host, port = address, "7447"
        self.socket = socket.create_connection((host.strip("[]") or "127.0.0.1", int(port)), timeout)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.bytes_received = 0
        self._buffer = bytearray()

    def send(self, message: wire.ClientMessage) -> None:
        content = message.SerializeToString()
        self.socket.sendall(len(content).to_bytes(4, "big") + content)

    def receive(self) -> wire.ServerMessage:
        """Waits for the next message. After a TimeoutError it may be called again."""
        self._fill(4)
        end = 4 + int.from_bytes(self._buffer[:4], "big")
        if end - 4 > MAX_FRAME_BYTES:
            raise Disconnected("the other side is not an npcsim server")
        self._fill(end)
        content = bytes(self._buffer[4:end])
        del self._buffer[:end]
        self.bytes_received += end
        message = wire.ServerMessage()
        try:
            message.ParseFromString(content)
        except DecodeError as error:
            raise Disconnected("the server sent a broken message") from error
        return message

    def close(self) -> None:
        self.socket.close()

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            received = self.socket.recv(1 << 16)
            if not received:
                raise Disconnected("the server hung up")
            self._buffer += received
