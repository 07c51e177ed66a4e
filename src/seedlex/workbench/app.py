"""The page's HTTP interface, closed to every other site in the browser."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from seedlex import reports
from seedlex.errors import InputError, SeedlexError
from seedlex.lexicon.verdicts import VERDICTS
from seedlex.tables.values import without_surrogates
from seedlex.workbench.coding import QUEUES, Coding
from seedlex.workbench.document import Conflict
from seedlex.workbench.editor import Draft, Editor
from seedlex.workbench.grower import Grower
from seedlex.workbench.session import Answer, Session

_ASSETS = {
    **{path.name: path for path in Path(__file__).with_name("static").iterdir()},
    "theme.css": Path(reports.__file__).with_name("templates") / "theme.css",
}
# Stated here, since Windows may have .js registered as plain text, which browsers refuse to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _asset(request: Request) -> Response:
    path = _ASSETS.get(request.path_params.get("name", "index.html"))
    if path is None:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES.get(path.suffix), headers=_HEADERS)


def _authorise(headers: Headers, token: str) -> None:
    own = f"http://{headers['host']}"
    if headers.get("origin", own) != own:
        raise HTTPException(403, "Requests from other sites are refused.")
    if not secrets.compare_digest(headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
        raise HTTPException(403, "This address lacks the right token. Open the whole address that seedlex printed.")


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"The request has {value!r:.40} where a string belongs.")
    return without_surrogates(value)


def _optional(value: Any) -> str | None:
    return None if value is None else _text(value)


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list):
        raise InputError(f"The request has {values!r:.40} where a list belongs.")
    return [_text(value) for value in values]


def _uses(session: Session, body: dict[str, Any]) -> Answer:
    return session.entry_matches.uses(
        _text(body.get("term")), _optional(body.get("id")), alone=body.get("alone") is True
    )


def _adds(session: Session, body: dict[str, Any]) -> Answer:
    entry_matches = session.entry_matches
    return {
        entry: texts for name in _texts(body.get("categories")) for entry, texts in entry_matches.adds(name).items()
    }


def _revision(session: Session, coding: Coding) -> Answer:
    answer = session.revision()
    return answer | {"unsaved": coding.catch_up() or answer["unsaved"]}


def _queue(body: dict[str, Any]) -> str:
    if (queue := _text(body.get("queue"))) not in QUEUES:
        raise InputError(f"There is no queue {queue!r:.40}.")
    return queue


def _next_text(coding: Coding, body: dict[str, Any]) -> Answer:
    return coding.next(_queue(body), _optional(body.get("category")), _texts(body.get("skipped", [])))


def _code(coding: Coding, body: dict[str, Any]) -> Answer:
    labels = body.get("labels")
    return coding.code(_queue(body), _text(body.get("id")), None if labels is None else _texts(labels))


def _change(editor: Editor, grower: Grower, body: dict[str, Any]) -> Callable[[Draft], Draft]:
    sampled, grown = body.get("sampled") is True, grower.latest
    match body:
        case {"action": "judge", "ids": ids, "state": state} if state in (*VERDICTS, "open"):
            return lambda draft: editor.judge(draft, _texts(ids), None if state == "open" else state, sampled=sampled)
        case {"action": "move", "ids": ids, "category": category}:
            return lambda draft: editor.move(draft, _texts(ids), _text(category), sampled=sampled)
        case {"action": "add", "term": term, "category": category, "state": "accepted" | "rejected" as state}:
            return lambda draft: editor.add(draft, _text(term), _text(category), state)
        case {"action": "grow"} if grown is not None:
            return lambda draft: editor.merge(draft, *grown)
    raise InputError("The request is not a change that the review page makes.")


def _edit(session: Session, grower: Grower, body: dict[str, Any]) -> Answer:
    revision = _text(body.get("revision"))
    if body.get("action") == "undo":
        return session.undo(revision)
    return session.apply(revision, _change(session.editor, grower, body), _texts(body.get("ids", [])))


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 409 if isinstance(error, Conflict) else 400, _HEADERS)


def build_app(session: Session, coding: Coding, grower: Grower, token: str) -> Starlette:
    def api(name: str, method: str, handle: Callable[[dict[str, Any]], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            _authorise(request.headers, token)
            try:
                body = dict(await request.json()) if method == "POST" else {}
            except (ValueError, TypeError):
                raise InputError("The request is not a JSON object.") from None
            return JSONResponse(await run_in_threadpool(handle, body), headers=_HEADERS)

        return Route(f"/api/{name}", endpoint, methods=[method])

    routes = [
        api("state", "GET", lambda _: session.state()),
        api("revision", "GET", lambda _: _revision(session, coding)),
        api("texts", "POST", lambda body: _next_text(coding, body)),
        api("code", "POST", lambda body: _code(coding, body)),
        api("uses", "POST", lambda body: _uses(session, body)),
        api("adds", "POST", lambda body: _adds(session, body)),
        api("edit", "POST", lambda body: _edit(session, grower, body)),
        # Learning and merging are two requests, so that verdicts go on being saved in between.
        api("grow", "POST", lambda body: grower.grow(_optional(body.get("category")))),
        Route("/", _asset),
        Route("/{name}", _asset),
    ]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"], www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts], exception_handlers={SeedlexError: _refusal, OSError: _refusal})
