"""`seedlex review`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli import options as shared


def configure(parser: ArgumentParser) -> None:
    shared.add_lexicon(parser)
    shared.add_corpus(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        help="the CSV for the verdicts; an existing one is continued "
        "(default: LEXICON itself, or NAME.reviewed.csv beside a dictionary in another format)",
    )
    parser.add_argument("--vectors", help="word vectors for Grow (default: those that the lexicon was learned with)")
    parser.add_argument("--sentences", action="store_true", help="code single sentences in place of whole texts")
    shared.add_lemmas(parser)
    shared.add_language(parser)
    parser.add_argument("--port", type=shared.positive, default=0, help="the port on 127.0.0.1 (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="print the address without opening it")


def run(options: Namespace) -> None:
    from seedlex.runtime.progress import log
    from seedlex.workbench import review

    server = review(
        options.lexicon,
        shared.corpus(options),
        output=options.output,
        vectors=options.vectors,
        sentences=options.sentences,
        lemmas=options.lemmas,
        language=options.language,
        port=options.port,
        browser=not options.no_browser,
        encoding=options.lexicon_encoding,
        progress=options.progress,
    )
    log.info(f"Each verdict is saved to {server.path} at once. Press Ctrl-C to stop. The page is at:")
    print(server.url, flush=True)
    server.wait()
