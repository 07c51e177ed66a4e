"""From texts to matches: the compiled lexicon, the search, negation and other cues."""
