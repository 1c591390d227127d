"""Runs the very snippets of the manual."""

import ast
import asyncio
import inspect
import re
from importlib import import_module
from importlib.metadata import version

import pytest
from crewai.memory.types import MemoryRecord

from asknown import Client
from asknown.crewai import AsknownStorage
from asknown.langgraph import AsknownStore
from dev.server import ROOT
from tests.expectations import TOLD

PAGE = (ROOT.parent / "docs/frameworks.md").read_text("utf-8")
PYTHON = re.search(r"^## Python\n(.*?)(?=^## |\Z)", PAGE, re.DOTALL | re.MULTILINE)[1]
SECTIONS = {
    re.search("The extra `(.*?)`", section)[1]: section for section in PYTHON.split("\n### ")[1:]
}


def remember(memory):
    memory.remember(TOLD)


# For each extra, the package whose version its section gives, and how Alice's memory is filled.
EXTRAS = {
    "agent-framework": ("agent-framework-core", remember),
    "autogen": ("autogen-core", remember),
    "crewai": ("crewai", lambda memory: AsknownStorage(memory).save([MemoryRecord(content=TOLD)])),
    "langgraph": (
        "langgraph",
        lambda memory: AsknownStore(memory).put(("alice", "notes"), "diet", {"text": TOLD}),
    ),
    "semantic-kernel": ("semantic-kernel", remember),
}


@pytest.fixture
def token(owner):
    """The least that the manual asks for, and an Alice of whom nothing is known."""
    yield owner.tokens.create("shop", "agent", narrow=["user"])["token"]
    owner.forget(scope={"user": "alice"}, block=False)


def run(text, **names):
    (snippet,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    result = eval(compile(snippet, "snippet", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    if inspect.iscoroutine(result):
        asyncio.run(result)


def test_each_extra_has_a_section_with_the_version_that_is_tested():
    assert sorted(SECTIONS) == sorted(EXTRAS)
    for extra, (package, _) in EXTRAS.items():
        assert f" {version(package)}." in SECTIONS[extra]


@pytest.mark.parametrize("extra", EXTRAS)
def test_a_snippet_brings_a_memory_to_the_model(server, token, extra):
    with Client(server.url, token, scope={"user": "alice"}) as memory:
        EXTRAS[extra][1](memory)
    model = import_module(f"tests.scripted.{extra.replace('-', '_')}").Model()
    run(SECTIONS[extra], url=server.url, token=token, model=model)

    assert TOLD in model.prompts[-1]


def test_the_readmes_snippet_prints_a_bundle(server, token, capsys):
    run((ROOT / "README.md").read_text("utf-8"), url=server.url, token=token)

    assert "> Alice is allergic to peanuts" in capsys.readouterr().out
