"""Writes a method for each operation, once to block and once to be awaited."""

import textwrap
from collections.abc import Iterator, Sequence

from dev.api import Operation, pascal, snake

PRELUDE = '''"""A method for each operation of the server."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias, Unpack, cast

from asknown import models

Send: TypeAlias = Callable[[str, Mapping[str, object]], object]
AsyncSend: TypeAlias = Callable[[str, Mapping[str, object]], Awaitable[object]]
'''

DOCSTRING_WIDTH = 86


def methods_source(operations: Sequence[Operation]) -> str:
    groups: dict[str, list[Operation]] = {}
    for operation in operations:
        groups.setdefault(operation.name.rpartition(".")[0], []).append(operation)
    ungrouped = groups.pop("")

    lines = [PRELUDE]
    for awaited in (False, True):
        prefix = "Async" if awaited else ""
        for group, members in groups.items():
            lines += [
                f"class {prefix}{pascal(group)}Operations:",
                f"    def __init__(self, send: {prefix}Send) -> None:",
                "        self._send = send",
                *(line for one in members for line in method_lines(one, awaited=awaited)),
            ]
        lines += [
            f"class {prefix}Operations(ABC):",
            "    @abstractmethod",
            f"    {'async def' if awaited else 'def'} _send(",
            "        self, operation: str, fields: Mapping[str, object]) -> object: ...",
            *(line for one in ungrouped for line in method_lines(one, awaited=awaited)),
        ]
        for group in groups:
            name = f"{prefix}{pascal(group)}Operations"
            lines += [
                "    @property",
                f"    def {snake(group)}(self) -> {name}:",
                f"        return {name}(self._send)",
            ]
    return "\n".join(lines)


def method_lines(operation: Operation, *, awaited: bool) -> Iterator[str]:
    parameters = ["self"]
    fields = []
    for one in operation.parameters:
        parameters.append(f"{one.name}: {f'models.{one.model}' if one.model else 'str'}")
        fields.append(f'"{one.name}": {one.name}')
    if operation.options:
        parameters.append(f"**options: Unpack[models.{operation.options}]")
        fields.insert(0, "**options")
    request = "options" if fields == ["**options"] else f"{{{', '.join(fields)}}}"
    name = snake(operation.name.rpartition(".")[2])
    result = f"models.{operation.result}"
    define, wait = ("async def", "await ") if awaited else ("def", "")
    summary = "\n        ".join(textwrap.wrap(operation.summary, DOCSTRING_WIDTH))

    yield f"    {define} {name}({', '.join(parameters)}) -> {result}:"
    yield f'        """{summary}"""'
    yield f'        return cast({result}, {wait}self._send("{operation.name}", {request}))'
