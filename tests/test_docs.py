"""The README and the docs lead only to pages, headings, commands and flags that exist."""

import re
import shlex
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import evalcourse.cli
import nlpeval.cli

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/**/*.md"))]
PARSERS = {"evalcourse": evalcourse.cli._parser(), "nlpeval": nlpeval.cli._parser()}
COMMAND = re.compile(r"(?m)^(?:\$ )?(?:python -m )?((?:evalcourse|nlpeval|make) .+)")
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or []))]


def contents(page, *kinds):
    return [token.content for token in tokens(page) if token.type in kinds]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = [found[i + 1].content for i, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each relative link's file and anchor."""
    for token in tokens(page):
        address = token.attrGet("href") or token.attrGet("src")
        if address and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def flags_of(parser):
    return set(FLAG.findall(parser.format_help()))


def commands_of(program):
    [commands] = PARSERS[program]._subparsers._group_actions
    return commands.choices


def make_targets():
    return re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"))


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), path


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {path for path, _ in links(README)} == {README}


@each_page
def test_commands_in_blocks_parse_as_they_stand(page):
    for line in COMMAND.findall("\n".join(contents(page, "fence", "code_block"))):
        program, *arguments = shlex.split(line, comments=True)
        if program == "make":
            assert arguments[0] in make_targets()
        else:
            PARSERS[program].parse_args(arguments)


@each_page
def test_commands_and_flags_in_sentences_exist(page):
    commands = {(program, *each) for program in PARSERS for each in commands_of(program).items()}
    any_flag = set().union(*(flags_of(parser) for *_, parser in commands))
    for code in contents(page, "code_inline"):
        flags = set(FLAG.findall(code))
        if found := COMMAND.match(code):
            program, name, *_ = found[1].split()
            if program == "make":
                assert name in make_targets()
            else:
                parser = PARSERS[program] if name in flags else commands_of(program)[name]
                assert flags <= flags_of(parser), code
        elif code.startswith("--") or code.split()[0] in commands_of("evalcourse"):
            assert flags <= any_flag, code
