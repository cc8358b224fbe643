"""npcsim path, and the .scen files that it reads."""
import json
import re
from pathlib import Path

import pytest
from harness import npcsim, refusal, write

ROOMS = "..#..#.\n..#..#.\n.....#.\n"
QUERIES = [(0, 0, 4, 0, "6.828427"), (1, 1, 1, 1, "0.000000"), (0, 0, 6, 0, "none"), (0, 0, 2, 0, "none"),
           (2, 0, 0, 0, "none"), (0, 0, 7, 0, "none"), (-1, 0, 0, 0, "none")]
SCEN = "version 1\n" + "".join("0\trooms.map\t7\t3\t{}\t{}\t{}\t{}\t0\n".format(*query) for query in QUERIES)
LENGTHS = [query[-1] for query in QUERIES]


@pytest.fixture(autouse=True)
def rooms(in_empty_folder):
    write("rooms.txt", ROOMS)


@pytest.mark.parametrize("query", QUERIES)
def test_one_query_prints_its_length_and_fails_without_a_route(query):
    x0, y0, x1, y1, length = query
    result = npcsim("path", "rooms.txt", f"--from={x0},{y0}", "--to", f"{x1},{y1}", status=int(length == "none"))
    assert result.stdout == length + "\n"


def test_waypoints_as_text_and_json():
    query = ["path", "rooms.txt", "--from", "0,0", "--to", "4,0"]
    assert npcsim(*query, "--waypoints").stdout == "6.828427 1,2 3,2 4,0\n"
    assert json.loads(npcsim(*query, "--json").stdout) == {"length": 6.828427}
    assert json.loads(npcsim(*query, "--json", "--waypoints").stdout)["waypoints"] == [[1, 2], [3, 2], [4, 0]]
    assert json.loads(npcsim(*query[:-1], "6,0", "--json", status=1).stdout) == {"length": None}


@pytest.mark.parametrize("saved", [
    SCEN.encode(),
    SCEN.replace("\n", "\r\n").encode("utf-8-sig"),
    SCEN.encode("utf-16"),
    SCEN.rstrip().replace("\t", "  ").replace("version 1", "version 1.0").encode(),
    ("\n" + SCEN.replace("\n", " \n\n").replace("rooms.map", "C:\\My Maps\\other 2.map")).encode(),
    SCEN.removeprefix("version 1\n").encode(),
], ids=["plain", "windows", "utf-16", "spaces", "blank lines", "no version"])
def test_scen_files_read_alike_however_they_were_saved(saved):
    Path("rooms.scen").write_bytes(saved)
    result = npcsim("path", "rooms.txt", "--scen", "rooms.scen")
    assert result.stdout.split() == LENGTHS
    assert re.fullmatch(r"prepared in [\d.]+ ms and \d+ bytes; 7 queries, mean [\d.]+ us\n", result.stderr)


def test_answers_keep_their_order_on_any_number_of_threads():
    write("many.scen", SCEN + SCEN.removeprefix("version 1\n") * 9999)
    assert npcsim("path", "rooms.txt", "--scen", "many.scen", "--threads", 7).stdout.split() == LENGTHS * 10000


def test_a_scen_file_for_another_map_is_warned_of():
    write("other.scen", SCEN.replace("\t7\t3\t", "\t9\t9\t"))
    assert "for a map of 9 by 9 cells" in npcsim("path", "rooms.txt", "--scen", "other.scen").stderr


@pytest.mark.parametrize("text, message", [
    ("", "bad.scen: the file is empty"),
    ("version 2\n", "bad.scen:1:9: only version 1"),
    ("version 1\n0 m 7 3 0 0 4 0 1\n0 m 7 3 0 0", "bad.scen:3:1: expected nine fields"),
    ("version 1\n0 m 7 3 0 x 4 0 1\n", "bad.scen:2:11: expected the start as whole numbers"),
    ("version 1\n0 m 7 3 0 0 99999999999 0 1\n", "bad.scen:2:13: expected the goal"),
    ("version 1\n0 m 7 3 0 0 4 0 far\n", "bad.scen:2:17: expected the route's length"),
])
def test_a_bad_scen_file_is_refused_with_its_place(text, message):
    write("bad.scen", text)
    assert message in refusal("path", "rooms.txt", "--scen", "bad.scen")


@pytest.mark.parametrize("arguments, message", [
    ([], "give either"),
    (["--from", "0,0"], "give either"),
    (["--from", "0,0", "--to", "1,1", "--scen", "rooms.scen"], "give either"),
    (["--scen", "missing.scen"], "missing.scen"),
    *((["--from", "0,0", "--to", cell], "--to") for cell in ["1", "1,", "1.5,2", "1,2,3", "1,99999999999"]),
])
def test_bad_arguments_are_refused(arguments, message):
    assert message in refusal("path", "rooms.txt", *arguments)


def test_every_published_length(data):
    scens = sorted((data / "movingai").glob("*.map.scen"))
    assert scens
    for scen in scens:
        rows = [line.split() for line in scen.read_text().splitlines()[1:] if line.strip()]
        printed = npcsim("path", scen.with_suffix(""), "--scen", scen).stdout.split()
        for row, length in zip(rows, printed, strict=True):
            if float(row[8]) == 0 and row[4:6] != row[6:8]:
                assert length == "none", (scen.name, row)
            else:
                assert abs(float(length) - float(row[8])) <= 0.011, (scen.name, row)


@pytest.mark.parametrize("machine, length", [("small", "4.000000"), ("wide", "none")])
def test_a_route_leaves_room_for_the_machines_body(machine, length):
    write("s.toml", "map.rows = ['...#...', '.......', '...#...']\nparams.big = 1.5\n"
                    "[machine.small]\nradius = 0.5\n[machine.wide]\nradius = 'big'")
    result = npcsim("path", "s.toml", "--machine", machine, "--from", "1,1", "--to", "5,1",
                    status=int(length == "none"))
    assert result.stdout.strip() == length
