"""One conversation with a server. Each call waits for its reply, and takes in whatever arrives meanwhile."""
from collections import deque
from collections.abc import Callable

from . import commands_pb2 as commands, wire_pb2 as wire, world_pb2 as world
from .connection import Connection, Disconnected
from .picture import Picture
from .values import Value, decode_value, encode_point, encode_value

PROTOCOL_VERSION = 1
SAVE_PART_BYTES = 60_000  # so that each fits in a frame


class Refused(Exception):
    """The server did not carry out a request, and says why. The connection is still good."""


class Client:
    """For one thread at a time. `timeout` bounds each wait for the server, in seconds."""

    def __init__(self, address: str = "127.0.0.1:7447", *, token: str = "", name: str = "python",
                 read_only: bool = False, timeout: float | None = None) -> None:
        self.picture = Picture()
        self.status = wire.Status()
        self.notices: deque[wire.Notice] = deque(maxlen=1000)
        self.emitted: deque[world.Emitted] = deque(maxlen=100_000)  # if the view has `max_emitted`; pop what you use
        self.events: deque[wire.Events] = deque()  # after `subscribe`; none is dropped, so pop what you use
        self.tick = 0  # as of the last reply or snapshot
        self._last_id = 0
        self._has_view = False
        self.connection = Connection(address, timeout)
        try:
            self.connection.send(wire.ClientMessage(hello=wire.Hello(
                min_version=PROTOCOL_VERSION, max_version=PROTOCOL_VERSION, token=token.encode(), name=name,
                read_only=read_only)))
            self.welcome = self._receive_until("welcome").welcome
            self._receive_until("status")
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def receive(self) -> wire.ServerMessage:
        """Waits for the next message, and brings `picture`, `status`, `notices`, `emitted` and `events` up to date."""
        message = self.connection.receive()
        match message.WhichOneof("kind"):
            case "snapshot":
                self.picture.apply_snapshot(message.snapshot)
                self.emitted.extend(message.snapshot.emitted)
                self.tick = message.snapshot.tick
            case "reply":
                self.tick = message.reply.tick
            case "scene":
                self.picture.apply_scene(message.scene)
            case "status":
                self.status = message.status
            case "notice":
                self.notices.append(message.notice)
            case "events":
                self.events.append(message.events)
            case "goodbye":
                raise Disconnected(message.goodbye.text, message.goodbye)
        return message

    def request(self, request: wire.Request) -> wire.Reply:
        """Any request; the methods below are shorthands for it."""
        self._send(request)
        return self._await_reply(request)

    # Watching

    def view(self, view: wire.View | None = None) -> Picture:
        """Says what to look at (by default everything, 20 times a second), and gives the first picture of it."""
        self.request(wire.Request(view=view or wire.View(), with_snapshot=True))
        self._has_view = True
        return self.picture

    def next_picture(self) -> Picture:
        """Waits for the next snapshot. None comes while the world stands still."""
        self._receive_until("snapshot")
        return self.picture

    def subscribe(self, *, emitted: bool = True, transitions: bool = True, lives: bool = True) -> None:
        """From now on `events` gets all of these, a message a tick. One that has `missed` names ticks left out."""
        self.request(wire.Request(subscribe=wire.Subscribe(emitted=emitted, transitions=transitions, lives=lives)))

    def next_events(self) -> wire.Events:
        """Takes the oldest of `events`, and waits for one if need be."""
        while not self.events:
            self.receive()
        return self.events.popleft()

    def columns(self, *names: str) -> wire.Columns:
        """Exact values of all NPCs, by rising id: variables, fields, "position" and "velocity"."""
        return self.request(wire.Request(read_columns=wire.ReadColumns(names=names))).columns

    def inspect(self, npc: int, sight_radius: int = 0) -> world.Inspection:
        return self.request(wire.Request(inspect=wire.Inspect(npc=npc, sight_radius=sight_radius))).inspection

    def states(self, npc: int) -> list[str]:
        """The full name of its innermost state in each active region."""
        inspection = self.inspect(npc)
        return [self.picture.scene.states[state].name for state in inspection.states or [inspection.state]]

    def evaluate(self, expression: str, npc: int | None = None) -> Value:
        reply = self.request(wire.Request(evaluate=wire.Evaluate(expression=expression, npc=npc)))
        return decode_value(reply.value.value)

    def select(self, selector: str, limit: int = 10_000) -> list[int]:
        return list(self.request(wire.Request(select=wire.Select(selector=selector, limit=limit))).selection.npcs)

    def chart(self) -> world.Chart:
        return self.request(wire.Request(get_chart=wire.GetChart())).chart

    def summary(self) -> wire.Summary:
        return self.request(wire.Request(get_summary=wire.GetSummary())).summary

    # Time

    def pause(self) -> None:
        self.request(wire.Request(pause=wire.Pause()))

    def resume(self) -> None:
        self.request(wire.Request(resume=wire.Resume()))

    def set_speed(self, speed: float) -> None:
        self.request(wire.Request(set_speed=wire.SetSpeed(speed=speed)))

    def step(self, ticks: int = 1) -> int:
        """Pauses, runs that many ticks or up to a halt, and gives the tick reached. With a view, `picture` shows it."""
        if ticks < 1:
            raise ValueError("a step is one tick or more; to go back, seek")
        return self.request(wire.Request(step=wire.Step(ticks=ticks), with_snapshot=self._has_view)).tick

    def seek(self, tick: int, progress: Callable[[wire.SeekProgress], bool | None] | None = None) -> None:
        """A long seek calls `progress` five times a second. If that gives False, it is cancelled and raises Refused."""
        request = wire.Request(seek=wire.Seek(tick=tick), with_snapshot=self._has_view)
        self._send(request)

        def on_status() -> None:
            nonlocal progress
            if progress and self.status.HasField("seeking") and progress(self.status.seeking) is False:
                progress = None
                self._send(wire.Request(cancel_seek=wire.CancelSeek()))

        self._await_reply(request, on_status)

    def cancel_seek(self) -> None:
        """Stops another client's seek, or one whose call timed out, at the tick that it has reached."""
        self.request(wire.Request(cancel_seek=wire.CancelSeek()))

    def add_breakpoint(self, breakpoint: wire.Breakpoint) -> int:
        return self.request(wire.Request(add_breakpoint=breakpoint)).breakpoint_id

    def remove_breakpoint(self, breakpoint_id: int) -> None:
        self.request(wire.Request(remove_breakpoint=wire.RemoveBreakpoint(id=breakpoint_id)))

    def wait_for_halt(self) -> wire.Halt:
        """Waits until the server has paused itself: at a breakpoint, an error, or the end of its recording."""
        while not self.status.HasField("halt"):
            self.receive()
        return self.status.halt

    # Saves and rules

    def save(self) -> bytes:
        return self.request(wire.Request(save=wire.Save())).save

    def load(self, save: bytes) -> None:
        """Continues a save, of this server or of a game, under the server's scenario."""
        for offset in range(0, max(len(save), 1), SAVE_PART_BYTES):
            end = offset + SAVE_PART_BYTES
            part = wire.Load(part=save[offset:end], offset=offset, more=end < len(save))
            self.request(wire.Request(load=part, with_snapshot=self._has_view and not part.more))

    def reload(self) -> None:
        """The server reads its scenario's files again."""
        self.request(wire.Request(reload=wire.Reload()))

    # Changes to the world. They apply in the next tick, and are recorded.

    def command(self, command: commands.Command) -> wire.Reply:
        return self.request(wire.Request(command=command))

    def send_event(self, to: int | str, event: str, value: float = 0, sender: int | None = None) -> None:
        """`to` is an NPC or a selector. With a `sender`, it is as if that NPC had sent it."""
        npc, selector = (None, to) if isinstance(to, str) else (to, None)
        sent = commands.SendEvent(npc=npc, selector=selector, event=event, value=value, sender=sender)
        self.command(commands.Command(send_event=sent))

    def set_variable(self, npc: int, name: str, value: Value | str) -> None:
        change = commands.SetVariable(npc=npc, name=name, value=encode_value(value))
        self.command(commands.Command(set_variable=change))

    def set_world_variable(self, name: str, value: Value | str) -> None:
        change = commands.SetWorldVariable(name=name, value=encode_value(value))
        self.command(commands.Command(set_world_variable=change))

    def set_param(self, name: str, value: bool | float | str) -> None:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        self.command(commands.Command(set_param=commands.SetParam(name=name, value=text)))

    def spawn(self, state: str, place: tuple[float, float]) -> int:
        """Gives the id that the new NPC will have."""
        spawn = commands.SpawnNpc(state=state, place=encode_point(place))
        return self.command(commands.Command(spawn=spawn)).spawned_npc

    def remove(self, npc: int) -> None:
        self.command(commands.Command(remove=commands.RemoveNpc(npc=npc)))

    def set_wall(self, x: int, y: int, wall: bool = True) -> None:
        self.command(commands.Command(set_wall=commands.SetWall(cell=commands.Cell(x=x, y=y), wall=wall)))

    def set_terrain(self, x: int, y: int, terrain: str) -> None:
        self.command(commands.Command(set_terrain=commands.SetTerrain(cell=commands.Cell(x=x, y=y), terrain=terrain)))

    def place(self, npc: int, place: tuple[float, float], facing: float | None = None) -> None:
        self.command(commands.Command(place=commands.PlaceNpc(npc=npc, place=encode_point(place), facing=facing)))

    def take_over(self, npc: int, controlled: bool = True) -> None:
        self.command(commands.Command(take_over=commands.TakeOver(npc=npc, controlled=controlled)))

    def steer(self, npc: int, goal: tuple[float, float] | None) -> None:
        """Sends an NPC that was taken over to the goal, or stops it."""
        steer = commands.Steer(npc=npc, goal=None if goal is None else encode_point(goal))
        self.command(commands.Command(steer=steer))

    def _send(self, request: wire.Request) -> None:
        request.id = self._last_id = (self._last_id + 1) % 2 ** 32
        self.connection.send(wire.ClientMessage(request=request))

    def _await_reply(self, request: wire.Request, on_status: Callable[[], None] | None = None) -> wire.Reply:
        # A reply to an earlier request is still due if its call timed out.
        while not (message := self.receive()).HasField("reply") or message.reply.id != request.id:
            if on_status and message.HasField("status"):
                on_status()
        if message.reply.error:
            raise Refused(message.reply.error)
        return message.reply

    def _receive_until(self, kind: str) -> wire.ServerMessage:
        while (message := self.receive()).WhichOneof("kind") != kind:
            pass
        return message
