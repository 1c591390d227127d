"""The server's protocol without any I/O, for both clients."""

import random
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

import httpx

from asknown._encoding import encode_request
from asknown._fingerprint import fingerprint_of
from asknown._messages import sendable
from asknown.errors import AsknownError

OVER_RATE = 429
PASSING = (OVER_RATE, 502, 503, 504)

# In seconds. It doubles each time, and is stretched at random so that clients spread out.
FIRST_PAUSE = 0.1
LONGEST_PAUSE = 5.0
PAUSE_OVER_RATE = 1.0


@dataclass(frozen=True)
class Settings:
    url: str
    scope: Mapping[str, str]
    role: str | None
    time_zone: str | None
    timeout: float
    retries: int

    def __post_init__(self) -> None:
        if self.role not in (None, "agent"):
            raise AsknownError("INVALID_INPUT", "role: must be agent. The token gives any other.")
        expect_seconds(self.timeout)
        if not (isinstance(self.retries, int) and self.retries >= 0):
            raise AsknownError("INVALID_INPUT", "retries: must be 0 or more.")


@dataclass
class Call:
    """One call, through all its tries. They have one key, so that sending it again is safe."""

    settings: Settings
    operation: str
    fields: Mapping[str, object]
    _key: str = field(default_factory=lambda: secrets.token_hex(16))
    _tries: int = 0

    def __post_init__(self) -> None:
        fields = dict(self.fields)
        messages = fields.get("messages")
        if isinstance(messages, list | tuple):
            fields["messages"] = sendable(messages, fields.get("tools"))
        texts = fields.get("texts")
        if self.operation == "notice" and isinstance(texts, list | tuple):
            fields["texts"] = [
                {"fingerprint": fingerprint_of(one)} if isinstance(one, str) else one
                for one in texts
            ]
        self._body = encode_request(fields)

    def request(
        self, http: httpx.Client | httpx.AsyncClient, token: object, timeout: float
    ) -> httpx.Request:
        if http.is_closed:
            raise AsknownError("UNAVAILABLE", "The client is closed. Make a new one.")
        url = f"{self.settings.url}/v1/{self.operation.replace('.', '/')}"
        headers = {"Authorization": f"Bearer {expect_token(token)}"}
        if self.operation == "identity":
            return http.build_request("GET", url, headers=headers, timeout=timeout)
        headers |= {"Content-Type": "application/json", "Idempotency-Key": self._key}
        if self.settings.scope:
            headers["Asknown-Scope"] = urlencode(self.settings.scope, quote_via=quote)
        if self.settings.role:
            headers["Asknown-Role"] = self.settings.role
        if self.settings.time_zone:
            headers["Asknown-Time-Zone"] = self.settings.time_zone
        return http.build_request("POST", url, content=self._body, headers=headers, timeout=timeout)

    def result(self, response: httpx.Response) -> object:
        status = response.status_code
        try:
            body = response.json()
        except ValueError:
            body = None
        if status == httpx.codes.OK and isinstance(body, dict | list):
            return body
        problem = body if isinstance(body, dict) else {}
        if problem.get("status") == status and problem.get("code") and problem.get("detail"):
            raise AsknownError(problem["code"], problem["detail"], status)
        raise AsknownError(
            "TOO_LARGE" if status == httpx.codes.REQUEST_ENTITY_TOO_LARGE else "UNAVAILABLE",
            f"The answer from {self.settings.url} (HTTP {status}) is not Asknown's. "
            "Check the URL, and any proxy.",
            status,
        )

    def pause_after(self, failure: AsknownError | httpx.RequestError) -> float:
        """How long to wait before the next try. If there is to be none, this raises."""
        status = failure.status if isinstance(failure, AsknownError) else None
        is_away = not isinstance(failure, AsknownError | httpx.TimeoutException)
        if not (is_away or status in PASSING) or self._tries >= self.settings.retries:
            if isinstance(failure, AsknownError):
                raise failure
            raise AsknownError(
                "UNAVAILABLE",
                f"The server at {self.settings.url} did not answer ({type(failure).__name__}). "
                "A change is made whole or not at all.",
            ) from failure
        growing: float = min(FIRST_PAUSE * 2 ** min(self._tries, 16), LONGEST_PAUSE)
        self._tries += 1
        return (PAUSE_OVER_RATE if status == OVER_RATE else growing) * (1 + random.random())


def base_of(given: object) -> str:
    """The message never quotes it, since it may hold a password."""
    try:
        url = httpx.URL(str(given))
    except httpx.InvalidURL:
        url = httpx.URL()
    has_extras = url.userinfo or "?" in str(url) or "#" in str(url)
    if url.scheme in ("http", "https") and url.host and not has_extras:
        return str(url).rstrip("/")
    expected = "an http:// or https:// URL, with no user, password or query"
    raise AsknownError("INVALID_INPUT", f"url: must be {expected}.")


def expect_token(token: object) -> str:
    """One that was read from a file may end in a line break."""
    if isinstance(token, str) and re.fullmatch("[!-~]+", token.strip()):
        return token.strip()
    expected = 'a JWT, or what "asknown tokens create" printed'
    raise AsknownError("INVALID_INPUT", f"token: must be {expected}.")


def expect_seconds(timeout: object) -> float:
    if isinstance(timeout, int | float) and 0 < timeout < 2**31:
        return timeout
    raise AsknownError("INVALID_INPUT", "timeout: must be a number of seconds.")


def no_token(cause: Exception) -> AsknownError:
    """The provider of JWTs may be away just as the server may."""
    return AsknownError("UNAVAILABLE", f"No token could be had. {cause}")
