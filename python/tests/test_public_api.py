"""The Python client's part of the report of the public API. Renew it with `ASKNOWN_UPDATE=1`."""

import inspect
import os
from collections.abc import Iterator
from pathlib import Path

import asknown

REPORT = Path(__file__).parents[2] / "test" / "contract" / "report" / "python.txt"


def parameters_of(function):
    """Names only, with a `?` after one that can be left out."""
    for parameter in inspect.signature(function).parameters.values():
        is_optional = parameter.default is not parameter.empty
        yield parameter.name + ("?" if is_optional else "")


def methods_of(path, thing) -> Iterator[str]:
    for name in sorted(name for name in dir(thing) if not name.startswith("_")):
        member = getattr(thing, name)
        if inspect.ismethod(member):
            yield f"{path}.{name}({', '.join(parameters_of(member))})"
        elif type(member).__module__.startswith("asknown."):
            yield from methods_of(f"{path}.{name}", member)


def test_has_the_names_of_its_report():
    lines = [f"asknown.{name}" for name in asknown.__all__]
    for kind in (asknown.Client, asknown.AsyncClient):
        lines.append(f"{kind.__name__}({', '.join(parameters_of(kind))})")
        lines.extend(methods_of(kind.__name__, kind(url="http://127.0.0.1:1", token="unused")))
    report = "\n".join(lines) + "\n"
    if os.environ.get("ASKNOWN_UPDATE"):
        REPORT.write_text(report)
    assert report == REPORT.read_text()
