"""A Gymnasium environment on escape.toml. Run it to compare a random runner with one that heads for the gate."""
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium  # type: ignore[import]
import numpy
from numpy.typing import NDArray

import npcsim

Observation = NDArray[numpy.float32]

RUNNER = 0  # ids count up in spawn order
MOVES = numpy.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
TICKS_IN_ACTION = 10
LAST_TICK = 1500
REWARDS = {"escaped": 1.0, "caught": -1.0}


class EscapeEnv(gymnasium.Env):  # type: ignore[misc]
    """An action is one of MOVES. An observation is the place of the runner and of each hound, from 0 to 1."""

    def __init__(self, hounds: int = 2) -> None:
        self.scenario = npcsim.Scenario(Path(__file__).with_name("escape.toml"), params={"hounds": hounds})
        walkable = numpy.array([terrain.walk for terrain in self.scenario.terrains])
        self.open_cells = {(x, y) for y, x in numpy.argwhere(walkable[npcsim.World(self.scenario).terrain()])}
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))
        self.observation_space = gymnasium.spaces.Box(0, 1, (1 + hounds, 2), numpy.float32)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.world = npcsim.World(self.scenario, seed=self.np_random.integers(2**63), list_transitions=False)
        self.world.take_over(RUNNER)
        return self.observe(), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        x, y = self.world.positions()[self.world.index(RUNNER)].astype(int) + MOVES[action]
        self.world.steer(RUNNER, (x + 0.5, y + 0.5) if (x, y) in self.open_cells else None)
        for _ in range(TICKS_IN_ACTION):
            self.world.step()
            if ends := self.world.emitted():
                return self.observe(), REWARDS[ends[0].name], True, False, {}
        return self.observe(), 0.0, False, self.world.tick >= LAST_TICK, {}

    def observe(self) -> Observation:
        in_id_order = self.world.positions()[self.world.ids().argsort()]
        return numpy.divide(in_id_order, self.scenario.size).astype(numpy.float32)


def toward_gate(observation: Observation) -> int:
    """Along the row above the pillar, then down to the gate."""
    x, y = observation[RUNNER] * (16, 10)
    if x >= 15:
        return 2 if y < 4 else 4
    return 4 if y >= 4 else 1


def mean_reward(env: EscapeEnv, policy: Callable[[Observation], int], episodes: int = 50) -> float:
    total = 0.0
    for seed in range(episodes):
        observation, _ = env.reset(seed=seed)
        over = False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            total, over = total + reward, terminated or truncated
    return total / episodes


def main() -> None:
    env = EscapeEnv()
    env.action_space.seed(1)
    print(f"at random: {mean_reward(env, lambda _: int(env.action_space.sample())):+.2f}")
    print(f"toward the gate: {mean_reward(env, toward_gate):+.2f}")


if __name__ == "__main__":
    main()
