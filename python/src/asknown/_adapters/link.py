"""An adapter's way to memory.

What an adapter does with memory is written once, as a coroutine. A `Link` runs it in an asyncio
loop with either client. A `BlockingLink` gives it calls that never suspend, so that `complete` can
run it where there is no loop, or where one is running that must not be entered.
"""

import asyncio
import inspect
import time
import warnings
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Generic, TypeAlias, TypedDict, TypeVar, cast

from asknown._operations import AsyncOperations
from asknown._protocol import expect_seconds
from asknown.client import AsyncClient, Client
from asknown.errors import AsknownError, AsknownWarning, Step

Context = TypeVar("Context")
T = TypeVar("T")

AnyClient: TypeAlias = Client | AsyncClient
MemorySource: TypeAlias = AnyClient | Callable[[Context], AnyClient | Awaitable[AnyClient]]
"""A client, or a function that makes one from what the framework knows of a request."""

Work: TypeAlias = Callable[[AsyncOperations], Awaitable[T]]

# These lie with the store, and say nothing about the request.
FAULTS = ("UNAVAILABLE", "CORRUPT")


class AdapterOptions(TypedDict, total=False):
    on_error: Callable[[AsknownError, Step], object]
    """Told when the agent goes on without memory. If it raises, the run fails."""
    timeout: float
    """How long a step may take, in seconds."""


def warn(error: AsknownError, step: Step) -> None:
    warnings.warn(f"Going on without memory ({step}): {error.message}", AsknownWarning, 2)


class Link(Generic[Context]):
    """Finds the client of a request, and keeps an outage from ending a run."""

    def __init__(
        self,
        source: MemorySource[Context],
        on_error: Callable[[AsknownError, Step], object] = warn,
        timeout: float = 10,
    ) -> None:
        if not (callable(source) or isinstance(source, AnyClient)):
            raise _no_client()
        # A coroutine that nobody awaits would drop every report.
        if not callable(on_error) or inspect.iscoroutinefunction(on_error):
            raise AsknownError("INVALID_INPUT", "on_error: must be a function, and not async.")
        self._source = source
        self._report = on_error
        self._timeout = expect_seconds(timeout)

    async def use(self, step: Step, context: Context, work: Work[T]) -> T | None:
        """For what the caller asked for: a fault is reported and gives None; a refusal raises."""
        try:
            return await self._run(context, work)
        except AsknownError as error:
            if error.code not in FAULTS:
                raise
            self._report(error, step)
            return None

    async def attempt(self, step: Step, context: Context, work: Work[T]) -> T | None:
        """For what the adapter does unasked: a refusal is reported too.

        One from the host's own function still raises, since a request with no user is a bug that
        must not pass for an outage.
        """

        async def keeping_errors(memory: AsyncOperations) -> T | AsknownError:
            try:
                return await work(memory)
            except AsknownError as error:
                return error

        result = await self.use(step, context, keeping_errors)
        if not isinstance(result, AsknownError):
            return result
        self._report(result, step)
        return None

    async def _run(self, context: Context, work: Work[T]) -> T:
        deadline = time.monotonic() + self._timeout
        patience = asyncio.timeout(self._timeout)
        try:
            async with patience:
                given = self._given(context)
                client = await given if inspect.isawaitable(given) else given
                if isinstance(client, Client):
                    return await work(_InThreads(client, deadline))
                if isinstance(client, AsyncClient):
                    return await work(client)
                raise _no_client()
        except TimeoutError as cause:
            if not patience.expired():
                raise
            message = f"Memory gave no answer in {self._timeout:g} s."
            raise AsknownError("UNAVAILABLE", message) from cause

    def _given(self, context: Context) -> object:
        return self._source(context) if callable(self._source) else self._source


class BlockingLink(Link[Context]):
    async def _run(self, context: Context, work: Work[T]) -> T:
        deadline = time.monotonic() + self._timeout
        client = self._given(context)
        if isinstance(client, Client):
            return await work(_InPlace(client, deadline))
        if inspect.iscoroutine(client):
            client.close()
        expected = "a Client or a plain function that gives one, since this call is not awaited"
        raise AsknownError("INVALID_INPUT", f"memory: must be {expected}.")


def complete(work: Coroutine[object, None, T]) -> T:
    """The result of a coroutine that waits for nothing but a `BlockingLink`."""
    try:
        work.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    work.close()
    raise RuntimeError("A blocking step waited for an event loop.")


class _InPlace(AsyncOperations):
    def __init__(self, client: Client, deadline: float) -> None:
        self._client = client
        self._deadline = deadline

    async def _send(self, operation: str, fields: Mapping[str, object]) -> object:
        return self._client._send(operation, fields, self._deadline)


class _InThreads(_InPlace):
    async def _send(self, operation: str, fields: Mapping[str, object]) -> object:
        return await asyncio.to_thread(self._client._send, operation, fields, self._deadline)


def _no_client() -> AsknownError:
    expected = "a Client or an AsyncClient, or a function that gives one"
    return AsknownError("INVALID_INPUT", f"memory: must be {expected}.")
