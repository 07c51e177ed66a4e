"""From matches to counts, scales, chances, groups and intervals."""
