"""One request to a server of the OpenAI chat protocol. It tells a text that fails from a run that has to stop."""

import ipaddress
import os
import threading
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from seedlex.errors import InputError, ResourceError, argument
from seedlex.learning.coder.prompts import Prompt
from seedlex.runtime.progress import log

KEY_VARIABLE = "SEEDLEX_API_KEY"  # not OPENAI_API_KEY, which would then go to any host that is named
PATIENCE_SECONDS = 600  # for a busy server, and for one answer
SHORTEST_PAUSE, LONGEST_PAUSE = 0.5, 30  # seconds
TRIES = 3  # of a request that meets a fault of the server or the network
LONGEST_MESSAGE = 300  # characters of a server's error

_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_BUSY = (429, 503, 529)
_ABOUT_THE_TEXT = (400, 413, 422)  # as for a text that is too long for the model, or that a filter blocks
SERVER_FAULT = "server fault"


class Answer(NamedTuple):
    items: list[str] | None
    problem: str | None = None
    """Why there are no items."""
    detail: str = ""
    """The server's own words, which are shown and never stored."""


class Stopped(Exception):
    """The run ended while a request waited for its turn."""


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError(f"{argument('url')} needs a whole address, such as http://localhost:11434/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError(f"{argument('url')} takes no password or query. Put the key in the variable {KEY_VARIABLE}.")
    return parts.netloc


def _is_local(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return address.is_loopback or address.is_unspecified


class Chat:
    def __init__(self, model: str, url: str) -> None:
        self.model, self.host = model, _host(url)
        self.stopping, self._has_been_busy = threading.Event(), threading.Lock()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"The variable {KEY_VARIABLE} holds characters that no key has.")
        self._sampling: dict[str, Any] = {"temperature": 0}
        self._client = openai.OpenAI(
            base_url=url.rstrip("/").removesuffix("/chat/completions"),
            api_key="unused",  # see `_set_headers`
            max_retries=0,  # its own pauses cannot be interrupted
            # Texts go to the named host alone: not where it redirects, nor through a proxy if it is this machine.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not _is_local(url), event_hooks={"request": [self._set_headers]}
            ),
            timeout=openai.Timeout(PATIENCE_SECONDS, connect=10),
        )

    def _set_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_ variables, which are not meant for this host."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def close(self) -> None:
        self._client.close()

    def _request(self, prompt: Prompt, data: str, sampling: dict[str, Any]) -> Answer:
        try:
            choice = self._client.chat.completions.create(
                model=self.model,
                messages=[{"role": "system", "content": prompt.instructions}, {"role": "user", "content": data}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": prompt.field, "strict": True, "schema": prompt.schema()},
                },
                **sampling,
            ).choices[0]
            reason, refusal, content = choice.finish_reason, choice.message.refusal, choice.message.content
        except (ValueError, LookupError, TypeError, AttributeError):  # The client does not check what it gets.
            return Answer(None, SERVER_FAULT, "what came back is no chat completion")
        if refusal or reason == "content_filter":
            return Answer(None, "refused")
        if reason == "length":
            return Answer(None, "cut off")
        items = prompt.read(str(content))
        return Answer(items, "malformed" if items is None else None)

    def _words_of(self, error: openai.APIError) -> str:
        body = error.body.get("message") if isinstance(error.body, dict) else None
        words = str(body or error.__cause__ or error.message)
        words = words.replace(self._key, "…") if self._key else words
        return "".join(filter(str.isprintable, " ".join(words.split())))[:LONGEST_MESSAGE].rstrip(".")

    def _fatal(self, error: openai.APIStatusError) -> ResourceError:
        status = error.status_code
        if status in (401, 403):  # Servers quote a part of the key, so their words are left out.
            advice = f"refused the key in {KEY_VARIABLE}" if self._key else f"wants a key. Put it in {KEY_VARIABLE}"
            return ResourceError(f"{self.host} {advice} (HTTP {status}).")
        if status == 404:
            advice = f"Check {argument('coder', self.model)}, and {argument('url')}, which mostly ends in /v1."
        elif status < 400:
            advice = f"It redirects, and texts go only to the address that is named. Check {argument('url')}."
        else:
            advice = "Try again later."
        return ResourceError(f"{self.host} answered HTTP {status}: {self._words_of(error)}. {advice}")

    def _pause(self, waited: float, asked: str = "") -> float:
        """Wait as long as the server asks, or else about as long as so far. Returns the new total."""
        seconds = float(asked) if asked.isdecimal() else min(waited, LONGEST_PAUSE)
        seconds = min(max(seconds, SHORTEST_PAUSE), PATIENCE_SECONDS)
        if self.stopping.wait(seconds):
            raise Stopped
        return waited + seconds

    def ask(self, prompt: Prompt, data: str) -> Answer:
        waited, faults = 0.0, 0
        while True:
            sampling = self._sampling
            try:
                return self._request(prompt, data, sampling)
            except openai.APIConnectionError as error:
                faults += 1
                if faults == TRIES or isinstance(error, openai.APITimeoutError):
                    raise ResourceError(f"No answer came from {self.host}: {self._words_of(error)}.") from None
                waited = self._pause(waited)
            except openai.APIStatusError as error:
                status = error.status_code
                if error.param == "temperature" and sampling:  # Reasoning models take none.
                    self._sampling = {}
                elif status in _ABOUT_THE_TEXT:
                    return Answer(None, "rejected by the server", self._words_of(error))
                elif status in _BUSY and error.code != "insufficient_quota" and waited < PATIENCE_SECONDS:
                    if self._has_been_busy.acquire(blocking=False):
                        log.info(f"{self.host} is busy, and is waited for.")
                    waited = self._pause(waited, error.response.headers.get("retry-after", ""))
                elif status in _BUSY or status < 500:
                    raise self._fatal(error) from None
                elif (faults := faults + 1) == TRIES:
                    return Answer(None, SERVER_FAULT, self._words_of(error))
                else:
                    waited = self._pause(waited)
