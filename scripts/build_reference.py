"""Write docs/commands.md and docs/api.md from the help texts and docstrings: python scripts/build_reference.py"""

import argparse
import inspect
from importlib import import_module
from pathlib import Path
from types import FunctionType

import seedlex
from seedlex.cli.main import COMMANDS

DOCS = Path(__file__).parents[1] / "docs"
# Methods that other parts of seedlex call, and that users have no need of.
INTERNAL = {
    "Chart": {"panels"},
    "ContextModel": {"candidates"},
    "Cues": {"intensities", "phrases", "word_list"},
    "Lexicon": {"resolved"},
    "Seeds": {"record", "rejected_in"},
}


def command_section(name: str, summary: str) -> str:
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"seedlex.cli.{name.replace('-', '_')}").configure(parser)
    lines = [f"## {name}", "", f"{summary[0].upper()}{summary[1:]}.", "", "| Argument | Meaning |", "|---|---|"]
    for action in parser._actions:
        value = action.metavar or (", ".join(action.choices) if action.choices else action.dest.upper())
        words = [", ".join(action.option_strings), "" if action.nargs == 0 else value]
        if action.nargs == "+":
            words.append("…")
        required = " (required)" if action.required and action.option_strings else ""
        lines.append(f"| `{' '.join(filter(None, words))}` | {action.help % vars(action)}{required} |")
    return "\n".join(lines)


def commands_page() -> str:
    introduction = (
        "# Commands\n\n"
        "This page lists every command with its options. `seedlex COMMAND --help` shows the same in a terminal.\n\n"
        "```sh\nseedlex frequencies examples/reviews.csv --size 10 -o words.csv\n```\n\n"
        f"{', '.join(f'[{name}](#{name})' for name in COMMANDS)}\n\n"
        "The [glossary](glossary.md) explains words such as dimension and τ.\n"
        "Tables go to `-o FILE` or to standard output, and messages to standard error.\n"
        "A mistake in the input exits with 2 and one message.\n"
        "`SEEDLEX_THREADS` limits the cores that are used, and `SEEDLEX_CACHE` moves the vector cache."
    )
    return "\n\n".join([introduction, *(command_section(*command) for command in COMMANDS.items())]) + "\n"


def call(name: str, function) -> str:
    """A signature without its annotations."""
    if isinstance(function, type) and issubclass(function, BaseException):
        return name
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name not in ("self", "progress")
    ]
    return f"{name}{inspect.Signature(parameters)}".replace("<factory>", "{}")


def described(value) -> str:
    prose, _, arguments = (inspect.getdoc(value) or "").partition("Args:\n")
    listed = (
        f"- `{line[4:].replace(':', '`:', 1)}" if line[4:5] != " " else line[6:] for line in arguments.splitlines()
    )
    return (prose + "\n".join(listed)).strip()


def api_section(name: str) -> str:
    value = getattr(seedlex, name)
    parts = [f"## {name}", f"`{call(f'seedlex.{name}', value)}`", described(value)]
    for member, attribute in vars(value).items() if isinstance(value, type) else ():
        is_public = not member.startswith("_") and member not in INTERNAL.get(name, ())
        if is_public and isinstance(attribute, property | classmethod | FunctionType):
            heading = member if isinstance(attribute, property) else call(member, getattr(value, member))
            parts += [f"### `{name}.{heading}`", described(getattr(value, member))]
    return "\n\n".join(filter(None, parts))


def api_page() -> str:
    introduction = (
        "# Python API\n\n"
        "Whatever a command does, you can do from Python. This page lists each function and class.\n\n"
        "```python\nimport seedlex\n\n"
        'matcher = seedlex.Matcher(seedlex.Lexicon.from_terms({"food": ["soup", "bread"]}))\n'
        'print(matcher.score(["Soup and bread", "A quiet room"]))\n```\n\n'
        "The [glossary](glossary.md) explains words such as dimension and τ.\n"
        "`texts` is strings, a column, a table, a dict or a `Path`: see [Corpora](corpora.md#in-python).\n"
        "Tables come back as polars frames. Notes go to the logger `seedlex`.\n"
        "Long calls also take `progress`, a function of a step's name, the work done and the total.\n"
        "[With other tools](integrations.md) covers Spark, spaCy and scikit-learn."
    )
    names = [name for name in seedlex.__all__ if not inspect.ismodule(getattr(seedlex, name))]
    return "\n\n".join([introduction, *map(api_section, sorted(names, key=str.lower))]) + "\n"


PAGES = {"commands.md": commands_page, "api.md": api_page}

if __name__ == "__main__":
    for page, build in PAGES.items():
        (DOCS / page).write_text(build(), encoding="utf-8")
