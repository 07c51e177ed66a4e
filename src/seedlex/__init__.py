"""Grow a lexicon from a few seed words and a pile of texts, check it, and apply it fast."""

from importlib import import_module

__version__ = "0.1.0"

# Names load on first use, so that `import seedlex` and `seedlex --help` import no heavy library.
_HOMES = {
    "errors": ["SeedlexError", "SeedlexWarning"],
    "text.batches": ["TextFile"],
    "text.words": ["tokenize"],
    "lexicon": ["Lexicon"],
    "lexicon.convert": ["convert"],
    "matching": ["Cues", "Match", "Matcher"],
    "evidence.cooccurrence": ["cooccurrence", "pmi", "ppmi"],
    "evidence.frequencies": ["frequencies"],
    "learning.seeds": ["Seeds"],
    "learning.learner": ["Learner", "learn"],
    "learning.rating": ["rate"],
    "learning.seed_check": ["check_seeds"],
    "learning.fitting": ["fit"],
    "learning.context": ["ContextMatcher", "ContextModel", "fit_context"],
    "analysis.gold": ["evaluate"],
    "analysis.spans": ["evaluate_spans"],
    "analysis.aspects": ["aspect_mentions", "aspects"],
    "analysis.emotions": ["emotions"],
    "analysis.audit": ["audit"],
    "workbench": ["review"],
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(import_module(f"seedlex.{home}"), name)
            return value
    raise AttributeError(f"module 'seedlex' has no attribute {name!r}")
