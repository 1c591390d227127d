"""What the tests of several modules say, and how they look at the result."""

from contextlib import contextmanager

import pytest

from asknown import AsknownError

TOLD = "I am allergic to cashews"
ASKED = "Which nuts am I allergic to?"


@contextmanager
def refused(code):
    with pytest.raises(AsknownError) as caught:
        yield caught
    assert caught.value.code == code


def turns(memory):
    """Oldest first, each as its origin and text."""
    items = memory.list(kinds=["turn"])["items"]
    return [(item["origin"], item["text"]) for item in reversed(items) if "form" not in item]


def standings(memory):
    return sorted(item["standing"] for item in memory.list()["items"])


def fail(error, step):
    raise error
