"""The one exception, and the warning of an adapter that goes on without memory."""

from typing import Literal, TypeAlias

from asknown.models import ErrorCode

Step: TypeAlias = Literal["recall", "capture", "read", "write"]
"""What an adapter was doing when it calls `on_error`."""


class AsknownError(Exception):
    """Every failure. The message names the cause and the remedy, and quotes no memory text."""

    def __init__(self, code: ErrorCode, message: str, status: int | None = None) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status
        """That of the HTTP answer, if there was one."""

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class AsknownWarning(RuntimeWarning):
    """An agent goes on without memory, and its adapter has no `on_error`."""
