"""Python values as the server's JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date

from asknown.errors import AsknownError

# The server refuses null in these, which is right: to leave one out would widen the call.
EXACT = ("scope", "sharedWith")

SURROGATE = re.compile("[\ud800-\udfff]")


def encode_request(fields: Mapping[str, object]) -> bytes:
    """Keywords get the server's spelling, and one that is None is left out."""
    named = {_camel(name): value for name, value in fields.items()}
    given = {name: value for name, value in named.items() if value is not None or name in EXACT}
    return to_json(given).encode()


def to_json(value: object) -> str:
    """Without spaces and with only the necessary escapes, as `JSON.stringify` writes it."""
    try:
        text = json.dumps(
            value, default=_plain, allow_nan=False, ensure_ascii=False, separators=(",", ":")
        )
    except (TypeError, ValueError, RecursionError) as cause:
        raise AsknownError("INVALID_INPUT", f"JSON cannot hold this: {cause}.") from cause
    return SURROGATE.sub(lambda half: f"\\u{ord(half[0]):04x}", text)


def _plain(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray | memoryview):
        return list(value)
    # The messages of OpenAI, Anthropic and LangChain are Pydantic models.
    if callable(dump := getattr(value, "model_dump", None)):
        return dump(mode="json", exclude_none=True)
    raise TypeError(f"a value of the type {type(value).__name__}")


def _camel(name: str) -> str:
    return re.sub("_([a-z]?)", lambda part: part[1].upper(), name)
