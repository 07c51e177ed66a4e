"""Start and stop the review page's server."""

from __future__ import annotations

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from seedlex.errors import InputError, argument
from seedlex.language import language_code
from seedlex.runtime.progress import Progress, silent
from seedlex.tables import protect_inputs
from seedlex.text.batches import TextFile, Texts, text_series
from seedlex.workbench.app import build_app
from seedlex.workbench.coding import Coding
from seedlex.workbench.document import LexiconDocument
from seedlex.workbench.figures import Figures
from seedlex.workbench.grower import Grower, corpus_codes
from seedlex.workbench.session import Session


class ReviewServer:
    """A running review page. `url` opens it. Its verdicts go to the file `path`, and its codes to `codes_path`."""

    def __init__(
        self, session: Session, coding: Coding, grower: Grower, figures: Figures, listener: socket.socket
    ) -> None:
        token = secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/#{token}"
        self.path = session.document.path
        self._session = session
        self.codes_path = coding.document.path
        self._coding = coding
        self._grower = grower
        app = build_app(session, coding, grower, figures, token)
        config = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=2
        )
        self._server = uvicorn.Server(config)
        # A thread of its own also suits a notebook, whose event loop is taken.
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Serve until Ctrl-C."""
        with self, suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)  # On Windows, a wait without a limit cannot be interrupted.

    def close(self) -> None:
        self._server.should_exit = True
        self._grower.stop()
        self._thread.join()
        self._session.close()
        self._coding.close()

    def __enter__(self) -> ReviewServer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Reviewing {self.path} at {self.url}>"


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {port}: {error}. Without {argument('port')}, a free one is chosen."
        ) from None
    # Connections inherit this. Without it, an answer's body waits some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def review(
    lexicon: str | Path,
    texts: Texts,
    *,
    output: str | Path | None = None,
    vectors: str | None = None,
    sentences: bool = False,
    lemmas: bool = False,
    language: str | None = None,
    port: int = 0,
    browser: bool = True,
    encoding: str | None = None,
    progress: Progress = silent,
) -> ReviewServer:
    """Serve a page on 127.0.0.1 for checking the lexicon file against `texts`, and return at once.

    Each verdict is saved to the file, or to `output`. A dictionary in another format is left as it is, and its
    verdicts go to `NAME.reviewed.csv`. Grow uses `vectors`, by default those that the lexicon was learned with.
    Coded texts go to `NAME.codes.csv`; with `sentences`, single sentences are coded in place of whole texts.
    `lemmas` and `language` are as in `Matcher`. In a script, call `.wait()` on the result to keep serving.
    """
    if not isinstance(lexicon, str | Path):
        raise InputError('Verdicts need a file. Call lexicon.save("lexicon.csv"), then review("lexicon.csv", texts).')
    language = None if language is None else language_code(language)
    document = LexiconDocument(Path(lexicon), output=Path(output) if output else None, encoding=encoding)
    corpus = texts.path if isinstance(texts, TextFile) else texts
    protect_inputs(document.path, corpus if isinstance(corpus, str | Path) else None)
    with _listen(port) as listener:
        series = text_series(texts, progress=progress)
        session = Session(document, series, lemmas=lemmas, language=language, progress=progress)
        coding = Coding(session, sentences=sentences)
        codes = corpus_codes(texts, session.lexicon.run, len(session.index.texts))
        grower = Grower(session, coding, codes=codes, vectors=vectors)
        is_stored = isinstance(corpus, Path) and (corpus.is_file() or corpus.is_dir())
        figures = Figures(session, coding, texts if is_stored else series)
        server = ReviewServer(session, coding, grower, figures, listener.dup())
    grower.warm_up()
    if browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    return server
