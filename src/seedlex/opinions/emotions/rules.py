"""Which emotion type follows from which facts about a word. `facts.py` says when each fact holds."""

from typing import NamedTuple

PAIRS = (
    ("joy", "distress"),
    ("hope", "fear"),
    ("satisfaction", "fears-confirmed"),
    ("relief", "disappointment"),
    ("happy-for", "pity"),
    ("gloating", "resentment"),
    ("pride", "shame"),
    ("admiration", "reproach"),
    ("gratification", "remorse"),
    ("gratitude", "anger"),
    ("love", "hate"),
)
"""Each pleasant type with its unpleasant counterpart."""
TYPES = tuple(name for pair in PAIRS for name in pair)
FAMILIES = {
    "happiness": ("joy", "hope", "satisfaction", "relief", "happy-for", "gloating", "pride", "gratification"),
    "appreciation": ("admiration", "gratitude", "love"),
    "sadness": ("distress", "fears-confirmed", "disappointment", "pity"),
    "fear": ("fear",),
    "anger": ("resentment", "reproach", "anger", "hate"),
    "shame": ("shame", "remorse"),
}
"""The everyday names under which the types are summed up."""
AS_NAMED = "as named"  # the type whose category holds the word
NOTHING = "nothing"  # the word gives no row
LEAST_STRENGTH = 0.5  # of a row; one plain seed has 1


class Rule(NamedTuple):
    reason: str
    facts: str
    """All of these must hold."""
    if_good: str | None
    """The type if the word is positive after negation. With None, such a word is left to the later rules."""
    if_bad: str | None


# The first rule that fits a word decides. A word that fits none gives no row.
# fmt: off
RULES = (
    #    reason                           facts                                if good           if bad
    Rule("prospect came true",            "earlier_prospect confirmed",        "satisfaction",   "fears-confirmed"),
    Rule("prospect did not come true",    "earlier_prospect disconfirmed",     "disappointment", "relief"),
    Rule("felt for another",              "feeling for_another",               "happy-for",      "pity"),
    Rule("felt at a rival's fortune",     "reaction rivals_fortune",           "gloating",       "resentment"),
    Rule("another's feelings hurt",       "causing by_writer direct_object",   None,             "remorse"),
    Rule("named",                         "name",                              AS_NAMED,         AS_NAMED),

    Rule("wished for in vain",            "wished",                            "disappointment", None),
    Rule("outcome as expected",           "outcome confirmed",                 "satisfaction",   "fears-confirmed"),
    Rule("outcome against expectation",   "outcome disconfirmed",              "relief",         "disappointment"),
    Rule("a stranger's prospect",         "prospect of_stranger",              NOTHING,          NOTHING),
    Rule("outcome in prospect",           "prospect outcome",                  "hope",           "fear"),
    Rule("other prospect",                "prospect",                          NOTHING,          NOTHING),
    Rule("danger or escape",              "safety impersonal",                 "relief",         "fear"),
    Rule("danger or escape",              "safety own_or_liked",               "relief",         "fear"),

    Rule("fortune of someone disliked",   "event of_disliked",                 "resentment",     "gloating"),
    Rule("death",                         "death own_or_liked",                None,             "distress"),
    Rule("death",                         "death deed",                        None,             "distress"),
    Rule("own child's achievement",       "achievement of_own_child",          "pride",          None),
    Rule("fortune of someone liked",      "event of_liked",                    "happy-for",      "pity"),

    Rule("own conduct and its outcome",   "conduct_with_outcome own_conduct",  "gratification",  "remorse"),
    Rule("conduct and its outcome",       "conduct_with_outcome",              "gratitude",      "anger"),
    Rule("harm done to another",          "deed by_writer to_another",         None,             "remorse"),
    Rule("own conduct",                   "conduct by_writer",                 "pride",          "shame"),
    Rule("conduct towards the writer",    "conduct to_writer",                 "gratitude",      "anger"),
    Rule("misdeed near the writer",       "conduct deed involves_writer",      None,             "anger"),
    Rule("harm done to the writer",       "event by_another to_writer",        None,             "anger"),
    Rule("insult",                        "insult",                            None,             "anger"),
    Rule("conduct",                       "conduct",                           "admiration",     "reproach"),

    Rule("good event did not happen",     "event own negated",                 None,             "disappointment"),
    Rule("own achievement",               "achievement own",                   "pride",          None),
    Rule("own fortune",                   "event own",                         "joy",            "distress"),
    Rule("mishap",                        "event impersonal",                  None,             "distress"),

    Rule("praise denied",                 "quality negated",                   None,             "disappointment"),
    Rule("appeal",                        "appeal",                            "love",           "hate"),
    Rule("judgement of a person or work", "quality of_person_or_work",         "admiration",     "reproach"),
    Rule("experience",                    "quality experienced",               "joy",            "distress"),
    Rule("judgement of a thing",          "quality",                           "admiration",     "hate"),
)
# fmt: on
