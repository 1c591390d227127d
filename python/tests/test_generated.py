import pytest

from dev.generate import PACKAGE, generated


def test_the_generated_code_is_what_the_servers_document_gives(server):
    files = generated(server.url)
    stale = [name for name, text in files.items() if (PACKAGE / name).read_text("utf-8") != text]

    assert sorted(files) == ["_operations.py", "models.py"]
    if stale:
        pytest.fail(f"Run python/generate: the server's API differs from {' and '.join(stale)}.")
