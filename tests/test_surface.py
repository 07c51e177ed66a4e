import pkgutil
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import seedlex
from seedlex.errors import argument, in_command
from seedlex.tables.display import first_rows, table_text


def test_every_public_name_loads():
    assert {"InputError", "Growth", "Audit", "AspectReport", "spark"} <= set(dir(seedlex))
    assert all(getattr(seedlex, name) for name in seedlex.__all__ if name != "spark")  # which needs its extra


def test_no_package_takes_the_name_of_a_public_function():
    modules = {module.name for module in pkgutil.iter_modules(seedlex.__path__)}
    assert modules & set(seedlex.__all__) == {"spark"}


def test_no_class_name_has_two_meanings():
    sources = (path.read_text("utf-8") for path in Path(seedlex.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_matcher_shows_only_what_the_manual_lists():
    shown = {name for name in dir(seedlex.Matcher(seedlex.Lexicon.from_terms(["soup"]))) if not name.startswith("_")}
    streams = {"match_batches", "score_batches", "classify_batches", "replace_batches"}
    assert shown == {"lexicon", "cues", "find", "replace", "match", "score", "classify", "evidence"} | streams


@pytest.mark.parametrize(
    ("given", "python", "command"),
    [
        (("min_count",), "min_count=", "--min-count"),
        (("min_count", 1), "min_count=1", "--min-count 1"),
        (("variants", True), "variants=True", "--variants"),
        (("by", "star rating"), "by='star rating'", "--by 'star rating'"),
        (("groups", ["a", "b"]), "groups=['a', 'b']", "--groups a,b"),
        (("cues", Path("de.toml")), "cues='de.toml'", "--cues de.toml"),
    ],
)
def test_a_setting_is_named_as_the_user_would_type_it(given, python, command):
    with in_command():
        assert argument(*given) == command
    assert argument(*given) == python


def test_a_table_for_a_terminal_shows_cells_as_plain_text():
    table = pl.DataFrame({"text": ["[red]a\x1b[2J\nb :smile:", None], "score": [0.5, -12.0]})
    shown, total = first_rows([table, table], 2)
    header, _, *rows = table_text(shown).splitlines()
    assert (total, header.split()) == (4, ["text", "score"])
    assert rows == ["[red]a [2J b :smile:     0.500", " " * 23 + "-12.000"]
