"""Runs each page of the manual from top to bottom, in one empty folder.

An `sh` block must succeed. In a `console` block each `$ command` must print the lines under it, where `...` stands for
anything. A `toml` block must pass `npcsim check`. A comment on the line before a block changes that:

    <!-- file: NAME -->      save it              <!-- fragment -->       only parse it as TOML
    <!-- append: NAME -->    add it to a file     <!-- fails -->          its commands may exit with an error
    <!-- insert: NAME after LINE -->    put it into a file, under that line
    <!-- not run: WHY -->    only check that the options given to npcsim exist
"""
import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from harness import NPCSIM, PATIENCE_SECONDS, SOURCE, command_names, npcsim, option_names, write

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([a-z ]+?)(?:: (.*?))? -->\n+)?```(\w*)\n((?:.*\n)*?)```$", re.MULTILINE)
OPTIONS = {command: option_names(command) for command in command_names()}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_shell(script, may_fail):
    result = subprocess.run(["bash", "-eo", "pipefail", "-c", script], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, encoding="utf-8", timeout=PATIENCE_SECONDS,
                            env={**os.environ, "PATH": f"{NPCSIM.parent}:{os.environ['PATH']}"})
    assert result.returncode in ((0, 1, 2) if may_fail else (0,)), f"{script}\n{result.stdout}"
    return result.stdout


def run_console(text, may_fail):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        output = run_shell(command, may_fail)
        pattern = ".*".join(re.escape(piece.strip()) for piece in shown.split("..."))
        assert re.fullmatch(pattern, output.strip(), re.DOTALL), f"$ {command}\n{output}"


def run_block(mark, name, language, text):
    assert mark in ("", "file", "append", "insert", "fragment", "fails", "not run")
    if mark == "file":
        write(name, text)
    elif mark == "append":
        write(name, Path(name).read_text() + "\n" + text)
    elif mark == "insert":
        path, line = name.split(" after ", 1)
        before, after = Path(path).read_text().split(line + "\n")
        write(path, before + line + "\n" + text + after)
    elif mark == "fragment":
        tomllib.loads(text)
    elif mark == "not run":
        assert name, "say why not"
    elif language == "toml":
        npcsim("check", write("snippet.toml", text))
    elif language == "sh":
        run_shell(text, mark == "fails")
    elif language == "console":
        run_console(text, mark == "fails")


@each_page
def test_the_examples_run(page):
    for block in BLOCK.findall(page.read_text()):
        run_block(*block)


@each_page
def test_the_options_named_exist(page):
    for command, rest in re.findall(r"\bnpcsim ([a-z]+)\b([^`|;&#\n]*)", page.read_text().replace("\\\n", "")):
        if command in OPTIONS:
            assert set(re.findall(r" (--[a-z-]+)", rest)) - {"--help"} <= OPTIONS[command], command + rest


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text())):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_commands_page_has_every_command_and_option():
    page = (SOURCE / "docs/commands.md").read_text()
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", page, re.MULTILINE))
    for command, options in OPTIONS.items():
        described = set(re.findall(r"`(--[a-z-]+)", sections[command]))
        assert options - {"--log", "--seed", "--ticks", "--threads"} <= described, command
        assert set(re.findall(r"^\| `(--[a-z-]+)", sections[command], re.MULTILINE)) <= options, command
