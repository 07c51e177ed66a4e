"""Tries whose edges stand in one hash table. Phrases use one over tokens, and wildcards one over characters."""

from typing import Any

import numpy as np

from seedlex.runtime.arrays import Int32s, Int64s, Integers
from seedlex.runtime.kernels import bare_kernel, helper


@helper
def _edge_slot(edges: Int32s, node: int, label: int) -> Any:
    mask = len(edges) - 1
    slot = ((np.int64(node) << 32) + label) * 0x2545F4914F6CDD1D >> 32 & mask
    while edges[slot, 2] and (edges[slot, 0] != node or edges[slot, 1] != label):
        slot = slot + 1 & mask
    return slot


@helper
def child(edges: Int32s, node: int, label: int) -> Any:
    """Where an edge leads, or 0."""
    return edges[_edge_slot(edges, node, label), 2]


@bare_kernel
def _insert(edges: Int32s, labels: Integers, bounds: Integers, leaves: Int64s) -> int:
    nodes = 1
    for path in range(len(leaves)):
        node = 0
        for label in labels[bounds[path] : bounds[path + 1]]:
            slot = _edge_slot(edges, node, label)
            if not edges[slot, 2]:
                edges[slot, 0], edges[slot, 1], edges[slot, 2] = node, label, nodes
                nodes += 1
            node = edges[slot, 2]
        leaves[path] = node
    return nodes


def build_trie(labels: Integers, bounds: Integers) -> tuple[Int32s, Int64s, int]:
    """For paths `labels[bounds[n] : bounds[n + 1]]` from node 0: the edges, where each path ends, and the node count.

    An edge is a row of parent, label and child. Free rows have the child 0.
    """
    edges = np.zeros((1 << (2 * len(labels)).bit_length(), 3), np.int32)
    leaves = np.empty(len(bounds) - 1, np.int64)
    return edges, leaves, _insert(edges, labels.astype(np.int32), bounds.astype(np.int64), leaves)
