"""Runs `asknown serve` on a store of its own."""

import json
import os
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLI = Path(os.environ.get("ASKNOWN_TEST_CLI") or ROOT.parent / "dist/cli/main.cjs").resolve()


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    """An owner's, for the whole tenant."""


@contextmanager
def serve() -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home:
        # Nothing of the developer's own set-up may choose the store, the role or a model.
        env = {"PATH": os.environ["PATH"], "HOME": home, "ASKNOWN_STORE": f"{home}/store"}
        command = ["node", str(CLI)]
        create = ["token", "create", "--role", "owner", "--actor", "app", "--global", "--json"]
        token = json.loads(subprocess.check_output([*command, *create], env=env))["token"]
        start = ["serve", "--port", "0", "--no-upkeep", "--rate", "100000", "--burst", "100000"]
        with subprocess.Popen([*command, *start], env=env, stdout=subprocess.PIPE) as process:
            assert process.stdout
            # A log that nobody reads would fill its pipe and stop the server.
            drain = threading.Thread(target=deque, args=(process.stdout, 0))
            try:
                url = json.loads(process.stdout.readline())["url"]
                drain.start()
                yield Server(url, token)
            finally:
                process.terminate()
                if drain.ident:
                    drain.join()
