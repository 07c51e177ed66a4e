"""The aspect and emotion reports on real reviews: what they find, and their time beside `score`."""

from functools import partial
from pathlib import Path

import polars as pl

import seedlex
from benchmarks.common import best_time, main, print_table, reviews
from seedlex.analysis.emotions import TYPES

ASPECTS = ["room", "rooms", "location", "service", "staff", "bed", "beds", "breakfast", "parking", "towel", "towels"]
SHOWN = ["aspect", "share", "positive_share", "negative_share", "highest_if_negative", "lowest_if_positive"]


def run(data: Path) -> None:
    """Report on TripAdvisor and Yelp."""
    hotels, yelp = reviews(data, "tripadvisor"), reviews(data, "yelp")
    aspects, opinions = seedlex.Lexicon.from_terms(ASPECTS), seedlex.learn(hotels, "sentiment")
    table = seedlex.aspects(aspects, hotels, opinions=opinions, rating="rating").table
    print_table("Aspects on TripAdvisor", table.select(SHOWN).to_dicts())

    occ = seedlex.learn(yelp, "occ")
    shares = seedlex.emotions(occ, yelp, by="rating").select(pl.format("{}★", "rating"), *TYPES)
    rows = [
        {"type": name, **dict(zip(shares["rating"], [f"{s:.1%}" for s in shares[name]], strict=True))} for name in TYPES
    ]
    print_table("Share of Yelp reviews with each emotion type", rows)

    rows = []
    for name, lexicon, report in [
        ("aspects", opinions, partial(seedlex.aspects, aspects, hotels, opinions=opinions, rating="rating")),
        ("emotions", occ, partial(seedlex.emotions, occ, hotels)),
    ]:
        seconds, scoring = best_time(report), best_time(lambda lexicon=lexicon: seedlex.Matcher(lexicon).score(hotels))
        rows.append({"report": name, "s": seconds, "score, s": scoring, "ratio": f"{seconds / scoring:.1f}×"})
    print_table("Reports on TripAdvisor in memory, beside scoring with the same lexicon", rows)


if __name__ == "__main__":
    main(run)
