"""A text as a vector and back, for a framework that hands its store only a query's embedding.

A vector starts with the bits of the text's digest as 1 and -1, and goes on with the text's bytes as
very small numbers. So a framework that compares two finds the same text alike, and no others.
"""

import hashlib
from collections.abc import Sequence

DIGEST_BITS = 256

# A power of two loses nothing. At this one, 256 KB of text weigh under a thousandth of the digest.
BYTE_SCALE = 2.0**-20


def to_vector(text: str) -> list[float]:
    data = text.encode(errors="replace")
    bits = int.from_bytes(hashlib.sha256(data).digest())
    signs = [1.0 if bits >> place & 1 else -1.0 for place in range(DIGEST_BITS)]
    return signs + [byte * BYTE_SCALE for byte in data]


def to_text(vector: Sequence[float]) -> str | None:
    """None for a vector that `to_vector` did not make."""
    try:
        text = bytes(round(value / BYTE_SCALE) for value in vector[DIGEST_BITS:]).decode()
    except (ValueError, OverflowError):
        return None
    return text if to_vector(text) == list(vector) else None
