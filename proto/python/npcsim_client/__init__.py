"""A client for `npcsim serve`. The messages are in `wire`, `world` and `commands`, as in the .proto files."""
from . import commands_pb2 as commands, wire_pb2 as wire, world_pb2 as world
from .client import Client, Refused
from .connection import Connection, Disconnected
from .local_server import LocalServer
from .picture import Ground, Npc, Picture
from .values import Id, Name, Point, Value

__all__ = ["Client", "Connection", "Disconnected", "Ground", "Id", "LocalServer", "Name", "Npc", "Picture", "Point",
           "Refused", "Value", "commands", "wire", "world"]
