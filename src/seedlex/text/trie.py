"""Tries whose edges stand in one hash table. Phrases use one over tokens, and wildcards one over characters."""

from typing import Any

import numpy as np

from seedlex.runtime.arrays import Int64s, Integers, Records
from seedlex.runtime.bits import multiplicative_hash
from seedlex.runtime.kernels import helper, int64, kernel

# A free slot has the child 0.
_EDGE = np.dtype([("parent", "i4"), ("label", "i4"), ("child", "i4")])


@helper
def _edge(edges: Records, parent: int, label: int) -> Any:
    """The edge, or the free slot where it would go."""
    mask = len(edges) - 1
    slot = np.uint32(int64(multiplicative_hash(int64(parent) << 32 | label)) >> 32 & mask)
    while edges[slot]["child"] and (edges[slot]["parent"] != parent or edges[slot]["label"] != label):
        slot = np.uint32(slot + 1 & mask)
    return edges[slot]


@helper
def child(edges: Records, parent: int, label: int) -> int:
    """Where an edge leads, or 0."""
    return int64(_edge(edges, parent, label)["child"])


@kernel
def _insert(edges: Records, labels: Int64s, bounds: Int64s, leaves: Int64s) -> int:
    nodes = 1
    for path in range(len(leaves)):
        node = 0
        for place in range(bounds[path], bounds[path + 1]):
            edge = _edge(edges, node, labels[place])
            if not edge["child"]:
                edge["parent"], edge["label"], edge["child"] = node, labels[place], nodes
                nodes += 1
            node = edge["child"]
        leaves[path] = node
    return nodes


def build_trie(labels: Integers, bounds: Integers) -> tuple[Records, Int64s, int]:
    """For paths `labels[bounds[n] : bounds[n + 1]]` from node 0: the edges, each path's end, and the node count."""
    edges = np.zeros(1 << (2 * len(labels)).bit_length(), _EDGE)
    leaves = np.empty(len(bounds) - 1, np.int64)
    return edges, leaves, int(_insert(edges, labels.astype(np.int64), bounds.astype(np.int64), leaves))
