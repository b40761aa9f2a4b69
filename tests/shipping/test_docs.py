"""The manual keeps up with the commands and topics. tests/web does the same for routes."""

import re
import shlex
from itertools import chain

import click
import pytest

from tests.support.programs import ROOT
from trestle.cli.main import COMMANDS, main
from trestle.protocol import messages
from trestle.protocol.wire import KINDS_FROM_NODES

PAGES = {path: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
README, PROTOCOL = PAGES[ROOT / "README.md"], PAGES[ROOT / "docs" / "protocol.md"]
MANUAL = "\n".join(PAGES.values())


def flags_of(name):
    command = main.get_command(click.Context(main), name)
    options = [param for param in command.params if isinstance(param, click.Option)]
    return {flag for option in options for flag in option.opts + option.secondary_opts}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_listed_and_each_flag_explained(name):
    assert f"`trestle {name}" in README
    pages = "\n".join(text for text in PAGES.values() if f"trestle {name}" in text)
    assert [flag for flag in flags_of(name) if not re.search(rf"{flag}(?![\w-])", pages)] == []


def test_every_example_uses_a_real_command_and_real_flags():
    examples = re.findall(r"(?:^|`)(?:trestle|python3 run\.py) ([a-z]+)([^`#\n]*)", MANUAL, re.M)
    assert len(examples) > len(COMMANDS)
    for name, rest in examples:
        if name == "bench" and (words := shlex.split(rest)) and words[0].islower():
            assert (ROOT / "tests" / "bench" / f"{words[0]}.py").exists()
        elif name not in ("test", "bench", "train", "hardware", "pictures"):
            assert name in COMMANDS
            assert set(re.findall(r"--[a-z-]+", rest)) <= flags_of(name) | {"--help"}, rest


def test_each_benchmark_is_described():
    for path in (ROOT / "tests" / "bench").glob("[a-z]*.py"):
        assert f"bench {path.stem}" in MANUAL


def test_each_kind_of_message_and_each_of_its_keys_is_described():
    shapes = (messages.Heartbeat, messages.HeardDie, messages.NodeProblem, messages.DieEvent)
    shapes += (messages.SampleBatch, messages.Ack, messages.Sync)
    keys = chain.from_iterable(shape.__struct_fields__ for shape in shapes)
    words = (*KINDS_FROM_NODES, "ack", "sync", *keys)
    assert [word for word in words if f"`{word}`" not in PROTOCOL] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        assert page.name == "README.md" or f"(docs/{page.name})" in README
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = (page.parent / target).resolve() if target else page
            assert linked.exists(), f"{page.name}: {target}"
            titles = re.findall(r"^#+ (.*)", PAGES[linked], re.M) if heading else [""]
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles]
            assert heading in anchors, f"{page.name}: {target}#{heading}"
