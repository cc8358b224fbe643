"""`feed`, and through it every cell of the monster's and the door's tables."""
import pytest

from harness import npcsim, npcsim_json, read_csv, refusal, write

MOOD_ROWS = {
    ("uncaring", "player_seen"): "annoyed",
    ("uncaring", "player_attacks"): "mad",
    ("annoyed", "player_gone"): "uncaring",
    ("annoyed", "player_attacks"): "rage",
    ("annoyed", "monster_healed"): "uncaring",
    ("mad", "monster_hurt"): "rage",
    ("mad", "monster_healed"): "uncaring",
    ("rage", "monster_hurt"): "berserk",
    ("rage", "monster_healed"): "annoyed",
    ("berserk", "monster_hurt"): "berserk",
    ("berserk", "monster_healed"): "rage",
}
DOOR_ROWS = {
    ("locked", "use_key"): "closed",
    ("closed", "use_key"): "locked",
    ("closed", "use_hand"): "open",
    ("open", "use_hand"): "closed",
}


def feed(*arguments):
    return npcsim("feed", *arguments).stdout.splitlines()


@pytest.mark.parametrize("scenario, rows, cell_count", [("monster", MOOD_ROWS, 25), ("door", DOOR_ROWS, 6)])
def test_every_cell(scenario, rows, cell_count):
    cells = {(state, event) for state, _ in rows for _, event in rows}
    assert len(cells) == cell_count
    assert {(state, event): feed(scenario, "--from", state, event) for state, event in cells} == {
        cell: [rows.get(cell, cell[0])] for cell in cells}


@pytest.mark.parametrize("ticks", [3000, 30000])
def test_a_default_monster_run_takes_all_eleven_rows_and_no_other(ticks):
    npcsim("run", "monster", "--ticks", ticks, "--transitions", "moods.csv")
    taken = {((row["from"], row["cause"]), row["to"]) for row in read_csv("moods.csv") if row["machine"] == "monster"}
    assert taken == set(MOOD_ROWS.items())


def test_events_follow_one_another():
    assert feed("door", "use_hand", "use_key", "use_hand") == ["locked", "closed", "open"]
    assert npcsim_json("feed", "tag", "tagged") == {"machine": "tag", "states": ["catcher.init"]}


def test_a_table_alone_takes_names_as_its_spreadsheet_spells_them():
    write("lamp.csv", "Current State,Input,Output State\nOFF,BUTTON PRESSED,LIT UP\nLIT UP,BUTTON PRESSED,OFF\n")
    assert feed("lamp.csv", "--from", "LIT UP", "BUTTON PRESSED", "button_pressed") == ["off", "lit_up"]


def test_blocks_and_raised_events_run_but_thinks_timers_and_inputs_do_not():
    write("fuse.toml", """
        map = { size = [1, 1] }
        input = [{ at = "20ms", to = "fuse", event = "light" }]
        [machine.fuse]
        initial = "cold"
        think_every = "20ms"
        cold.on.light = "lit"
        cold.next = "lit"
        cold.after = { delay = "20ms", to = "lit" }
        lit.enter = "raise(burn)"
        lit.on.burn = "burnt"
        burnt.on.sweep = { do = "despawn()" }
    """)
    assert feed("fuse.toml", "sweep", "sweep", "light", "sweep", "light") == [
        "cold", "cold", "burnt", "(despawned)", "(despawned)"]


def test_an_unknown_event_leaves_the_state_and_warns():
    result = npcsim("feed", "door", "use_kay")
    assert result.stdout == "locked\n" and "did you mean 'use_key'" in result.stderr
    assert npcsim("feed", "door", "use_kay", "--log", "error").stderr == ""


def test_the_machine_and_the_state_must_exist():
    assert feed("monster", "--machine", "player", "attack") == ["active.roaming"]
    assert "grass, sheep, wolf" in refusal("feed", "wolves", "bitten")
    assert "no machine 'dor'" in refusal("feed", "door", "--machine", "dor", "use_key")
    assert "did you mean 'closed'" in refusal("feed", "door", "--from", "closd", "use_key")
