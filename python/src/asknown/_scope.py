"""Narrowing a credential's scope."""

from collections.abc import Mapping

from asknown._encoding import SURROGATE
from asknown.errors import AsknownError
from asknown.models import Scope

FIELDS = tuple(Scope.__annotations__)


def narrowed(scope: Mapping[str, str], more: object) -> dict[str, str]:
    """Adds fields. A slip, such as a user that is None, must not leave the scope wider."""
    if not isinstance(more, Mapping):
        raise AsknownError("INVALID_INPUT", 'scope: must be a dict, such as {"user": "alice"}.')
    for field, value in more.items():
        if field not in FIELDS:
            known = f"the fields are {', '.join(FIELDS)}"
            raise AsknownError("INVALID_INPUT", f"scope: unknown field {field!r}; {known}.")
        if not isinstance(value, str) or not value.strip() or SURROGATE.search(value):
            raise AsknownError("INVALID_INPUT", f"scope.{field}: must be text, and not empty.")
        if scope.get(field, value) != value:
            remedy = "Narrow the client that this one was made from."
            raise AsknownError("FORBIDDEN", f"scope.{field}: is set, and cannot change. {remedy}")
    return {**scope, **more}
