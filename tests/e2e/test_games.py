"""The three whole games keep their promises, and their params do what docs/built-ins.md tells."""
import pytest

from harness import SANITIZED, npcsim, npcsim_json


@pytest.mark.skipif(SANITIZED, reason="it takes too long")
@pytest.mark.parametrize("game, seeds", [("stealth", "1..20"), ("siege", "1"), ("colony", "1..2")])
def test_a_game_keeps_its_promises_and_reaches_every_state_and_transition(game, seeds):
    npcsim("test", game, "--strict", "--seeds", seeds, "--min-coverage", 100)


def test_without_thieves_no_guard_is_alerted():
    def chases(*options):
        return npcsim_json("run", "stealth", "--ticks", 600, *options)["metrics"]["chases"]

    assert chases("--set", "thieves=0") == 0 < chases()


def test_without_towers_every_soldier_storms_the_keep():
    metrics = npcsim_json("run", "siege", "--set", "squads=2", "--set", "builders=0", "--ticks", 700)["metrics"]
    assert (metrics["stormed"], metrics["fallen"]) == (40, 0)


def test_a_shop_serves_one_at_a_time():
    meals = npcsim_json("run", "colony", "--set", "service=8s", "--ticks", 300)["metrics"]["meals"]
    shops, seconds = 6, 30
    assert shops <= meals <= shops * (seconds // 8)
