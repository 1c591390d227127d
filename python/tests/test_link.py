import asyncio

import pytest

from asknown import AsknownWarning, AsyncClient, Client
from asknown._adapters.link import BlockingLink, Link, complete
from tests.expectations import fail, refused


def listing(memory):
    return memory.list()


def missing(memory):
    return memory.get("nosuchid")


@pytest.fixture(params=[Link, BlockingLink])
def link(request):
    return request.param


async def test_an_outage_is_a_warning_by_default(link, away):
    with pytest.warns(AsknownWarning, match=r"Going on without memory \(read\)"):
        assert await link(away).use("read", None, listing) is None


async def test_an_outage_is_reported_once_and_raising_from_that_fails(link, away, reports):
    assert await link(away, reports).attempt("capture", None, listing) is None
    assert reports == [("capture", "UNAVAILABLE")]
    with refused("UNAVAILABLE"):
        await link(away, fail).attempt("capture", None, listing)


async def test_a_refusal_raises_if_asked_for_and_is_reported_if_not(link, hers, reports):
    with refused("NOT_FOUND"):
        await link(hers, reports).use("read", None, missing)
    assert await link(hers, reports).attempt("recall", None, missing) is None
    assert reports == [("recall", "NOT_FOUND")]


async def test_a_request_with_no_user_does_not_pass_for_an_outage(link, owner, reports):
    with refused("INVALID_INPUT"):
        await link(lambda user: owner.narrow(user=user), reports).attempt("recall", None, listing)
    with refused("INVALID_INPUT"):
        await link(lambda _: None, reports).attempt("recall", None, listing)
    assert reports == []


async def test_a_step_ends_at_its_timeout(link, silent_url, reports):
    with Client(silent_url, "token", timeout=1e6) as client:
        assert await link(client, reports, 0.05).use("read", None, listing) is None
    assert reports == [("read", "UNAVAILABLE")]


async def test_the_timeout_also_ends_an_async_client_and_the_hosts_function(silent_url, reports):
    async with AsyncClient(silent_url, "token", timeout=1e6) as client:
        await Link(client, reports, 0.05).use("read", None, listing)
    await Link(lambda _: asyncio.Event().wait(), reports, 0.05).use("write", None, listing)

    assert reports == [("read", "UNAVAILABLE"), ("write", "UNAVAILABLE")]


async def test_a_blocking_step_runs_inside_a_loop_but_takes_no_async_client(server, hers):
    assert complete(BlockingLink(hers).use("read", None, listing)) == {"items": []}
    async with AsyncClient(server.url, server.token) as client:
        with refused("INVALID_INPUT"):
            complete(BlockingLink(client).use("read", None, listing))


def test_wrong_options_are_refused_at_once(owner):
    for arguments in [("a url",), (owner, None), (owner, asyncio.sleep), (owner, fail, 0)]:
        with refused("INVALID_INPUT"):
            Link(*arguments)
