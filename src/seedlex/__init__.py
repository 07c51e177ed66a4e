"""Grow a lexicon from a few seed words and a pile of texts, check it, and apply it fast."""

from importlib import import_module

__version__ = "0.1.0"


def _homes() -> dict[str, str]:
    """The module of each public name. `__init__.pyi` lists them once, for type checkers and for us."""
    with open(f"{__file__}i", encoding="utf-8") as stub:  # noqa: PTH123 (pathlib takes long to import)
        imports = [line.split() for line in stub if line.startswith("from ")]
    return {name: module for _, module, _, name, *_ in imports}


def __getattr__(name: str) -> object:
    """Load names on first use, so that `import seedlex` and `seedlex --help` import no heavy library."""
    if name == "__all__":
        return list(_homes())
    if name == "spark":
        return import_module("seedlex.spark")
    if not (home := _homes().get(name)):
        raise AttributeError(f"module 'seedlex' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(home), name)
    return value


def __dir__() -> list[str]:
    return [*_homes(), "__version__"]
