"""The server's bounds that an adapter must keep within."""

TEXT_BYTES = 256 * 1024
BATCH = 10_000
RECALL_ITEMS = 200
RECALL_TOKENS = 200_000
PAGE_ITEMS = 1000

# Of a longer message, this much of the start and of the end is the query. It fits in any script.
QUERY_END = 2000


def to_query(text: str) -> str:
    if len(text) <= 2 * QUERY_END:
        return text
    return f"{text[:QUERY_END]}\n{text[-QUERY_END:]}"
