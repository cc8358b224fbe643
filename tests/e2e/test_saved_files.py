"""Every kind of input file gives one result, however it was saved, wherever it lies, and in any locale."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import npcsim, npcsim_json, refusal

FILES = {
    "scenario.toml": '''\
include = "shared parts/bäcker.toml"
script = "régles.lua"
map = "café.tmx"

[[spawn]]
machine = "baker"
count = 3
at = "Küche"

[metrics]
"Brötchen" = "sum(baker, rolls)"
''',
    "shared parts/bäcker.toml": '''\
[machine.baker]
table = "états.csv"
speed = 2.5
vars = { rolls = 0 }
after = { every = "0.3s", do = "raise(ring)" }
"müde".think = """
  rolls += batch()   -- déjà vu
  wander(3)
"""
''',
    "shared parts/états.csv": "State,Input,Next State\nIDLE,RING,MÜDE\nMÜDE,RING,IDLE\n",
    "régles.lua": 'function batch()\n  return #[[é\n]] + tonumber("0.5") + #string.format("%.2f", 1.5)\nend\n',
    "café.tmx": '''\
<map width="4" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="pierre taillée.tsj"/>
 <layer name="Sol"><data encoding="csv">
1,1,2,1,
1,1,1,1
</data></layer>
 <objectgroup><object name="Küche" x="0.5" y="0.5" width="31.5" height="31.5"/></objectgroup>
</map>
''',
    "pierre taillée.tsj": json.dumps({"type": "tileset", "name": "taillée", "tilewidth": 16.0, "tiles": [
        {"id": 1, "properties": [{"name": "SOLID", "value": True}]}]}, indent=1, ensure_ascii=False),
    "other.map": "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n",
    "other.scen": "version 1.0\n0\tother.map\t3\t2\t0\t0\t2\t1\t3.00\n",
}

WAYS = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines round it": lambda text: f"\n\n{text}\n\n".encode(),
}


def save(folder, encode=str.encode):
    for name, text in FILES.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))
    return Path(folder)


def results(folder, **options):
    summary = npcsim_json("run", folder, "--ticks", 100, "--trace", "trace.csv", **options)
    assert summary["metrics"]["Brötchen"] > 0
    route = npcsim("path", folder / "other.map", "--scen", folder / "other.scen", **options).stdout
    return summary, Path("trace.csv").read_bytes(), route


@pytest.mark.parametrize("way", WAYS)
def test_a_way_of_saving(way):
    assert results(save("Mes scénarios (1)/bakery", WAYS[way])) == results(save("bakery"))


@pytest.mark.parametrize("language", ["de_DE", "tr_TR"])
def test_a_locale_with_a_decimal_comma_or_a_dotless_i(language, tmp_path):
    name = f"{language}.ISO-8859-9"
    subprocess.run(["localedef", "-i", language, "-f", "ISO-8859-9", tmp_path / name], check=True)
    foreign = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": name}
    assert subprocess.check_output(["locale", "decimal_point"], env=foreign) == b",\n"
    assert results(save("bakery"), env=foreign) == results(save("bakery"))


@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith("other")])
def test_an_encoding_that_cannot_be_told_is_named(name):
    (save("bakery") / name).write_bytes("Пекарня\n".encode("cp1251"))
    assert f"{name}:1:1: the text's encoding cannot be told" in refusal("run", "bakery")
