"""The two kinds of coder, a served model and a Python function. Each hands over its answers as they come."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeAlias

from seedlex.errors import InputError, ResourceError, argument, counted
from seedlex.learning.coder.chat import Answer, Chat
from seedlex.learning.coder.prompts import Prompt, as_data
from seedlex.runtime.progress import log

SIDE_BY_SIDE = 4  # requests
CHECK_SECONDS = 0.2  # for Ctrl-C, which ends no wait of its own once polars has set its handler
MOST_FAILURES = 10  # in a row; so many show a fault of the setup, and not of the texts
# Ollama cuts a prompt that outgrows its context, of 4,096 tokens by default, and does not say so.
LONGEST_TEXT = 10_000  # characters

CodingFunction: TypeAlias = Callable[[str], Iterable[str] | str | None]
Take: TypeAlias = Callable[[int, Answer], None]
"""Called with a question's place and its answer."""


class ServedModel:
    def __init__(self, name: str, url: str) -> None:
        self.name, self._url = name, url
        with closing(Chat(name, url)) as chat:
            self.host: str | None = chat.host

    def code(self, prompt: Prompt, texts: Sequence[str], take: Take) -> None:
        places = []
        for place, text in enumerate(texts):
            if len(text) > LONGEST_TEXT:
                take(place, Answer(None, "too long"))
            else:
                places.append(place)
        if places:
            log.info(f"Sending {counted(len(places), 'text')} to {self.name} at {self.host}.")
        self.ask(prompt, {place: as_data(text=texts[place]) for place in places}, take)

    def ask(self, prompt: Prompt, questions: dict[int, str], take: Take) -> None:
        """Requests go one at a time until one succeeds, so that a wrong key or model costs a single one.

        A failure is handed over only after a success or at the end, as it may be the setup's and not the text's.
        """
        waiting = list(reversed(questions))
        running: dict[Future[Answer], int] = {}
        failed: list[tuple[int, Answer]] = []
        width = 1

        def collect(future: Future[Answer]) -> bool:
            answer = future.result()
            failed.append((running[future], answer))
            while answer.items is not None and failed:
                take(*failed.pop())
            del running[future]
            return answer.items is not None

        chat, pool = Chat(self.name, self._url), ThreadPoolExecutor(SIDE_BY_SIDE)
        try:
            while waiting or running:
                while waiting and len(running) < width:
                    place = waiting.pop()
                    running[pool.submit(chat.ask, prompt, questions[place])] = place
                for future in wait(running, CHECK_SECONDS, FIRST_COMPLETED).done:
                    width = SIDE_BY_SIDE if collect(future) else width
                if len(failed) >= MOST_FAILURES:
                    raise self.failure(failed[-1][1], f"{len(failed)} requests in a row")
        except BaseException:
            chat.stopping.set()
            if not all(future.done() for future in running):
                log.info("Waiting for the answers that are on their way.")
            while wait(running, CHECK_SECONDS).not_done:
                pass
            for future, place in running.items():
                if future.exception() is None and future.result().items is not None:
                    take(place, future.result())
            raise
        finally:
            pool.shutdown(wait=False)
            chat.close()
        for place, answer in failed:
            take(place, answer)

    def failure(self, answer: Answer, what: str) -> ResourceError:
        why = ": ".join(filter(None, [answer.problem, answer.detail]))
        return ResourceError(
            f"{self.name} at {self.host} gave no usable answer to {what} ({why}). Check {argument('coder')} and "
            f"{argument('url')}. The server must support structured output, and its context must hold the codebook."
        )


class Function:
    host = None

    def __init__(self, function: CodingFunction) -> None:
        self.name, self.function = getattr(function, "__name__", type(function).__name__), function

    def code(self, prompt: Prompt, texts: Sequence[str], take: Take) -> None:
        for place, text in enumerate(texts):
            given = self.function(text)
            if given is None:
                take(place, Answer(None, "refused"))
                continue
            items = prompt.items(list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given])
            take(place, Answer(None, "malformed", f"{given!r:.80}") if items is None else Answer(items))


def as_coder(coder: str | CodingFunction, url: str | None) -> ServedModel | Function:
    if callable(coder):
        if url:
            raise InputError(f"{argument('url')} goes with a model's name, and not with a function.")
        return Function(coder)
    if not url:
        raise InputError(
            f"{argument('coder')} needs the address of its server, as there is no default. "
            f"For Ollama on this machine, add {argument('url', 'http://localhost:11434/v1')}."
        )
    return ServedModel(coder, url)
