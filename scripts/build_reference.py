"""Write docs/api.md from the signatures and docstrings: python scripts/build_reference.py"""

import inspect
from pathlib import Path
from types import FunctionType

import seedlex

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
# Methods that other parts of seedlex call, and that users have no need of.
INTERNAL = {
    "Chart": {"panels"},
    "ContextModel": {"candidates"},
    "Cues": {"intensities", "listed_phrases", "phrases", "word_list"},
    "Lexicon": {"resolved"},
    "Seeds": {"check_not_empty", "defined", "record", "with_seeds", "with_unseeded", "rejected_in"},
}


def summary(value) -> str:
    """The first paragraph of a docstring, as a table's cell."""
    return " ".join((inspect.getdoc(value) or "").partition("\n\n")[0].split()).replace("|", "\\|")


def rows(name: str) -> list[str]:
    """One for a public name, and one for each of its methods."""
    value = getattr(seedlex, name)
    named = {name: value}
    for member, attribute in vars(value).items() if isinstance(value, type) else ():
        is_public = not member.startswith("_") and member not in INTERNAL.get(name, ())
        if is_public and isinstance(attribute, property | classmethod | FunctionType):
            named[f"{name}.{member}"] = getattr(value, member)
    return [f"| `{path}` | {summary(value)} |" for path, value in named.items()]


def api_page() -> str:
    introduction = (
        "# Python API\n\n"
        "Whatever a command does, you can do from Python. `help(seedlex.NAME)` gives the arguments.\n\n"
        "```python\nimport seedlex\n\n"
        'matcher = seedlex.Matcher(seedlex.Lexicon.from_terms({"food": ["soup", "bread"]}))\n'
        'print(matcher.score(["Soup and bread", "A quiet room"]))\n```\n\n'
        "`texts` is strings, a column, a table, a dict or a `Path`: see [Corpora](corpora.md#in-python).\n"
        "Tables come back as polars frames. Notes go to the logger `seedlex`.\n"
        "Long calls also take `progress`, a function of a step's name, the work done and the total.\n"
        "[With other tools](integrations.md) covers Spark, spaCy and scikit-learn.\n\n"
        "| Name | Is or does |\n|---|---|"
    )
    names = [name for name in seedlex.__all__ if not inspect.ismodule(getattr(seedlex, name))]
    return "\n".join([introduction, *(row for name in sorted(names, key=str.lower) for row in rows(name))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(api_page(), encoding="utf-8")
