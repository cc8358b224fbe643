"""Past a limit, the refusal names it, and comes before the memory or the time is taken."""
import base64
import os
import re
import resource
import struct
import zlib
from pathlib import Path

import pytest

from harness import SANITIZED, npcsim, refusal, write

MEBIBYTE = 1 << 20


def capped():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (256 * MEBIBYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def numbered(pattern, count):
    return "".join(map(pattern.format, range(count)))


def tiled(body, side=2):
    return f'<map width="{side}" height="{side}" tilewidth="8" tileheight="8">{body}</map>'


def zeros_layer(count):
    data = base64.b64encode(zlib.compress(bytes(4 * count))).decode()
    return f'<layer name="walls"><data encoding="base64" compression="zlib">{data}</data></layer>'


SOLID_TILESET = '<tileset firstgid="1"><tile id="0"><property name="solid" value="true"/></tile></tileset>'
FAR_CHUNK = '<layer><data><chunk x="2000000000" y="0" width="1" height="1">1</chunk></data></layer>'

MAPS = {
    "wide": (lambda: "." * 16_385, "limit of 16384"),
    "tall": (lambda: ".\n" * 2_000_000, "limit of 16384 rows"),
    "claimed size": (lambda: "type octile\nheight 99999999999\nwidth 9\nmap\n", "limit of 16384"),
    "tiled size": (lambda: tiled(zeros_layer(1), 1_000_000), "limit of 16384"),
    "far chunk": (lambda: tiled(FAR_CHUNK).replace("<map", '<map infinite="1"'), "limit of 16384"),
    "more tiles than stated": (lambda: tiled(zeros_layer(5_000_000)), "more than the 4 tiles"),
    "tiles in all": (lambda: tiled(SOLID_TILESET + "<layer/>" * 3, 16_384), "limit of 536870912 tiles"),
    "xml elements": (lambda: tiled("<a/>" * 2_000_001), "limit of 2000000 elements"),
    "json elements": (lambda: '{"a":[' + "{}," * 2_000_001, "limit of 2000000 elements"),
    "xml nesting": (lambda: tiled("<group>" * 100_000 + "</group>" * 100_000), "limit of 64"),
    "json nesting": (lambda: '{"a":' * 100_000, "limit of 64"),
    "json lists": (lambda: '{"a":' + "[" * 100_000, "limit of 64"),
    "layers": (lambda: tiled("<layer/>" * 10_001), "limit of 10000 layers"),
}

SCENARIOS = {
    "map size": (lambda: "map.size = [1000000, 1000000]\n[machine.m]", "limit of 16384"),
    "key parts": (lambda: "a." * 40_000 + "a = 1", "limit of 99 dots"),
    "dotted keys": (lambda: numbered("k{}.a.b.c.d = 1\n", 50_001), "limit of 200000 dots"),
    "nesting": (lambda: "a = " + "{ a = " * 100_000, "limit of 32 nested"),
    "values": (lambda: "a = [" + "1," * 2_000_000 + "]", "limit of 500000 keys and values"),
    "state depth": (lambda: "[machine.m" + ".s" * 65 + "]", "64 deep"),
    "states": (lambda: numbered("[machine.m.s{}]\n", 65_001), "65000"),
    "npcs": (lambda: "[machine.m]\n[[spawn]]\nmachine = 'm'\ncount = 1000000000", "20000000"),
    "expression depth": (lambda: f"[machine.m]\nthink = 'speed = {'(' * 100_000}1{')' * 100_000}'", "at most 200 deep"),
    "chain of operators": (lambda: f"[machine.m]\nthink = 'speed = {'x + ' * 1_000_000}1'", "at most 200 deep"),
    "locals": (lambda: f"[machine.m]\nthink = '{'local a = x ' * 100_000}'", "at most 200 locals"),
    "vars": (lambda: "[machine.m.vars]\n" + numbered("v{} = 0\n", 100_000), "at most 1000 vars"),
    "timers": (lambda: "[[machine.m.after]]\ndelay = '1s'\n" * 1001, "at most 1000 timers"),
    "events": (lambda: "[machine.m.on]\n" + numbered("e{} = {{}}\n", 65_001), "65000 events"),
    "states by events": (lambda: numbered("[machine.m.s{0}]\non.e{0} = {{}}\n", 20_000), "more than 16777216 cells"),
    "tick": (lambda: "tick = '61min'\n[machine.m]", "at most 1h"),
}

TABLES = {
    "cells": (lambda: "a,b,c\n" + "," * 4_000_000, "limit of 16384 cells"),
    "rows": (lambda: "a,b,c\n" * 100_001, "limit of 100000 rows"),
    "name": (lambda: "a,b," + "c" * 4_000_000, "limit of 1024 bytes"),
}


@pytest.mark.parametrize("command, path, make, message", [
    pytest.param(command, path, *case, id=f"{path} {name}")
    for command, path, cases in [("map", "a.map", MAPS), ("check", "a.toml", SCENARIOS), ("check", "a.csv", TABLES)]
    for name, case in cases.items()])
def test_content_past_a_limit(command, path, make, message):
    assert message in refusal(command, write(path, make()), preexec_fn=capped).replace(",", "")


@pytest.mark.parametrize("command, limit", [("map", 512), ("check", 16)])
def test_a_huge_file_is_not_read(command, limit):
    os.truncate(write("huge", ""), limit * MEBIBYTE + 1)
    assert f"limit of {limit} MiB" in refusal(command, "huge", preexec_fn=capped)


def test_includes_nest_only_so_deep():
    for number in range(40):
        write(f"{number}.toml", f"include = '{number + 1}.toml'")
    write("40.toml", "[machine.m]")
    assert "limit of 32" in refusal("check", "0.toml", preexec_fn=capped)
    npcsim("check", "10.toml", preexec_fn=capped)


def test_a_huge_file_that_a_scenario_names_is_not_read():
    os.truncate(write("huge", ""), 1024 * MEBIBYTE)
    for line, limit in [("include", 16), ("script", 16), ("machine.m.table", 16), ("map", 512)]:
        scenario = write("a.toml", f"{line} = 'huge'\n[machine.n]")
        assert f"limit of {limit} MiB" in refusal("check", scenario, preexec_fn=capped)
    assert "limit of 256 MiB" in refusal("path", write("a.map", ".."), "--scen", "huge", preexec_fn=capped)


@pytest.mark.parametrize("body, message", [
    ("while true do end", "instructions"),
    ("local text = string.rep('x', 1 << 30)", "memory|steps"),
    ("local list = {} for n = 1, 1 << 30 do list[n] = {n, n, n} end", "memory"),
])
def test_a_script_past_its_budget(body, message):
    write("a.lua", f"function Idle(self) {body} end")
    scenario = write("a.toml", "machine.m.script = 'a.lua'\nspawn = [{ machine = 'm' }]")
    assert re.search(f"a.lua:1.*({message})", refusal("run", scenario, "--threads", 1, preexec_fn=capped))


def test_a_recording_that_claims_to_be_huge():
    npcsim("run", "tag", "--ticks", 0, "--record", "game")
    preamble = Path("game").read_bytes()[:16]
    claims_half_a_gibibyte = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", 1 << 29) + b"\x01\x00\x00"
    for stated_size, payload, message in [(1 << 31, b"", "limit of 1073741824"), (1 << 30, b"", "is cut"),
                                          (12, claims_half_a_gibibyte, "limit is 16777216")]:
        header = struct.pack("<BBII", 1, 1, stated_size, zlib.crc32(payload))
        Path("game").write_bytes(preamble + header + struct.pack("<I", zlib.crc32(header)) + payload)
        assert message in refusal("replay", "game", preexec_fn=capped)


def test_a_sweep_of_too_many_runs():
    assert "at most 10000000 runs" in refusal("sweep", "tag", "--seeds", "1..100000000000", preexec_fn=capped)
