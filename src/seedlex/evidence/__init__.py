"""What the learning methods know about terms: vectors, WordNet, spelling, patterns, co-occurrence."""
