"""Generates the models and the methods from a server's OpenAPI document."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from dev.api import Api, Schema
from dev.methods import methods_source
from dev.server import ROOT, serve

PACKAGE = ROOT / "src/asknown"
HEADER = "# Generated from the server's OpenAPI document by python/generate. Do not edit."

MODEL_OPTIONS = [
    "--input-file-type=openapi",
    "--output-model-type=typing.TypedDict",
    "--target-python-version=3.11",
    "--naming-strategy=full-path",
    "--keep-singular-words-in-item-names",
    "--no-use-closed-typed-dict",
    "--use-generic-container-types",
    "--use-object-type",
    "--formatters=builtin",
    "--ignore-pyproject",
    f"--custom-file-header={HEADER}",
]


def generated(url: str) -> dict[str, str]:
    """The text of each generated file, by its name in the package."""
    with urlopen(f"{url}/openapi.json") as response:
        document: Schema = json.load(response)
    api = Api(document)
    schemas = {"openapi": "3.1.0", "paths": {}, "components": {"schemas": api.models()}}
    sources = {
        "models.py": through(["datamodel_code_generator", *MODEL_OPTIONS], json.dumps(schemas)),
        "_operations.py": f"{HEADER}\n{methods_source(api.operations)}",
    }
    return {name: tidied(PACKAGE / name, source) for name, source in sources.items()}


def tidied(path: Path, source: str) -> str:
    common = ["--quiet", "--no-cache", f"--stdin-filename={path}"]
    fixed = through(["ruff", "check", "--fix-only", "--unsafe-fixes", *common], source)
    return through(["ruff", "format", *common], fixed)


def through(module: list[str], text: str) -> str:
    command = [sys.executable, "-m", *module]
    return subprocess.check_output(command, input=text, encoding="utf-8", cwd=ROOT)


if __name__ == "__main__":
    with serve() as server:
        for name, text in generated(server.url).items():
            (PACKAGE / name).write_text(text, encoding="utf-8")
