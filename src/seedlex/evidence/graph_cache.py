"""The 8-bit graph that was built last. To import onnx and round the weights again would take over half a second."""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from seedlex.errors import SeedlexError
from seedlex.runtime.cache_folder import cache_folder
from seedlex.tables import atomic_write


def cached_graph(facts: bytes, build: Callable[[], bytes]) -> bytes:
    """`facts` are all that the graph depends on, besides the code that builds it."""
    key = hashlib.sha256(facts + Path(__file__).with_name("bert_graph.py").read_bytes()).hexdigest()

    def header(graph: bytes) -> bytes:
        return f"{key} {zlib.crc32(graph)}\n".encode()

    with suppress(OSError), (cache_folder() / "encoder.graph").open("rb") as file:
        stored, graph = file.readline(), file.read()
        if stored == header(graph):
            return graph
    graph = build()
    with suppress(OSError, SeedlexError), atomic_write(cache_folder() / "encoder.graph") as temporary:
        temporary.write_bytes(header(graph) + graph)
    return graph
