"""Takes over a player of `npcsim serve monster`, shoots at the monsters, and keeps out of their reach.

Open npcsim-viewer on the same server to watch.
"""
import argparse
import math
from pathlib import Path

from npcsim_client import Client, Ground, Npc, Picture, Point, wire

TICKS_A_TURN = 10
TOO_CLOSE = 4  # cells


def distance(place: Point, npcs: list[Npc]) -> float:
    return min((math.dist(place, npc.position) for npc in npcs), default=math.inf)


def refuge(picture: Picture, player: Npc, threats: list[Npc]) -> Point:
    """The open cell nearby that is farthest from them all."""
    cells = [(int(player.x) + dx, int(player.y) + dy) for dx in range(-3, 4) for dy in range(-3, 4)]
    centres = [Point(x + 0.5, y + 0.5) for x, y in cells if picture.ground(x, y) == Ground.OPEN]
    return max(centres, key=lambda centre: distance(centre, threats), default=player.position)


def take_turn(client: Client, player: Npc) -> str:
    if player.is_in("player.down"):
        return "down"
    monsters = [npc for npc in client.picture.npcs.values() if npc.is_in("monster")]
    angry = [npc for npc in monsters if npc.state not in ("monster.uncaring", "monster.annoyed")]
    if distance(player.position, angry) < TOO_CLOSE:
        client.steer(player.id, refuge(client.picture, player, angry))
        return "running"
    if client.evaluate("nearest_visible(monster, bow_range)", npc=player.id) is not None:
        client.steer(player.id, None)
        client.send_event(player.id, "attack")
        return "shooting"
    if monsters:
        client.steer(player.id, min(monsters, key=lambda npc: distance(player.position, [npc])).position)
    return "hunting"


def hunt(client: Client, turns: int, lockstep: bool) -> None:
    player = client.select("player")[0]
    client.take_over(player)
    client.view(wire.View(rate=0 if lockstep else 1e6 / (TICKS_A_TURN * client.picture.scene.tick_us)))
    client.step()
    if not lockstep:
        client.resume()

    doing = ""
    for _ in range(turns):
        before, doing = doing, take_turn(client, client.picture.npcs[player])
        if doing != before:
            print(f"tick {client.tick}: {doing}")
        if lockstep:
            client.step(TICKS_A_TURN)
        else:
            client.next_picture()

    client.take_over(player, False)
    print(f"health {client.evaluate('health', npc=player):g}, {client.evaluate('entered(monster.rage)'):g} rages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", default="127.0.0.1:7447")
    parser.add_argument("--token-file", type=Path)
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--lockstep", action="store_true", help="step the server, as fast as it goes")
    options = parser.parse_args()
    token = options.token_file.read_text(encoding="utf-8-sig").strip() if options.token_file else ""
    with Client(options.address, token=token, name="hunter") as client:
        hunt(client, options.turns, options.lockstep)


if __name__ == "__main__":
    main()
