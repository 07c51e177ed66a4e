"""Pick the subcommand, run it, and turn what goes wrong into one message and an exit code."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from seedlex import __version__

COMMANDS = {
    "learn": "grow a lexicon from a corpus and seeds or codes",
    "check-seeds": "find seeds that look ambiguous or misplaced",
    "rate": "place given terms on the seeds' dimensions",
    "fit": "build a confidence lexicon from marked spans",
    "review": "check a lexicon in a local page",
    "audit": "show what a lexicon really does on a corpus",
    "evaluate": "validate lexicons on texts, a gold list or marked spans",
    "match": "find a lexicon's terms in texts",
    "score": "count and score each text",
    "classify": "give each text's chance of belonging to each category",
    "aspects": "find what reviews complain about, and what it costs",
    "emotions": "find the 22 OCC emotion types that texts name or imply",
    "frequencies": "list a corpus's words and phrases by frequency",
    "convert": "convert and merge dictionary files",
}
DESCRIPTION = """\
Grow a lexicon from a few seed words, check it, and apply it fast.

measure a concept for a paper (docs/guides/measure.md):
  seedlex learn texts.csv --seeds "food: soup, menu" -o food.csv
  seedlex review food.csv texts.csv
  seedlex classify food.csv texts.csv --by year --labels food.codes.csv

find what customers complain about (docs/guides/complaints.md):
  seedlex aspects reviews.csv --rating stars -o report.html

match a list in a service (docs/guides/service.md):
  seedlex match list.csv texts.csv"""
EPILOG = """\
seedlex COMMAND --help lists a command's options. Tables go to -o FILE or to
standard output, and messages to standard error. A mistake in the input exits
with 2. SEEDLEX_THREADS limits the cores that are used."""
USAGE_ERROR = 2  # as argparse exits
INTERRUPTED = 130  # as a shell reports SIGINT
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """The parser, with the options of the chosen command alone, so that no other command is imported."""
    parser = argparse.ArgumentParser(
        prog="seedlex", description=DESCRIPTION, epilog=EPILOG, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--version", action="version", version=f"seedlex {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = import_module(f"seedlex.cli.{name.replace('-', '_')}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    options = build_parser(arguments[0]).parse_args(arguments)

    from seedlex.cli.terminal import messages
    from seedlex.errors import SeedlexError, in_command

    try:
        with in_command(), messages() as options.progress:
            options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again at exit, which would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except (SeedlexError, OSError) as error:
        print(f"seedlex: error: {error}", file=sys.stderr)
        return USAGE_ERROR
    except KeyboardInterrupt:
        print("seedlex: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0


def console() -> None:
    """The installed command."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a legacy code page lacks τ, and most terms of most scripts
    gc.set_threshold(300_000)  # importing numba and polars makes many objects and no garbage
    code = main()
    gc.freeze()  # so that the collection at exit has nothing to walk through
    sys.exit(code)
