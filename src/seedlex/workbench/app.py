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
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from seedlex import reports
from seedlex.errors import InputError, SeedlexError
from seedlex.lexicon.verdicts import VERDICTS
from seedlex.tables.values import without_surrogates
from seedlex.workbench.coding import QUEUES, Coding
from seedlex.workbench.document import Conflict
from seedlex.workbench.editor import Draft, Editor
from seedlex.workbench.figures import Figures
from seedlex.workbench.grower import Grower
from seedlex.workbench.session import Actor, Answer, Session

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


def _actor(body: dict[str, Any]) -> Actor:
    return Actor(_text(body.get("tab", "")), _optional(body.get("coder")))


def _with_saving(session: Session, coding: Coding, body: dict[str, Any], answer: Answer) -> Answer:
    """With the state of both files, and of the tab's own steps."""
    documents = session.document, coding.document
    return answer | {
        "unsaved": next((own.unsaved for own in documents if own.unsaved), ""),
        "lost": [notice for own in documents for notice in own.lost()],
        "can_undo": session.can_undo(_actor(body)),
    }


def _revision(session: Session, coding: Coding) -> Answer:
    coding.catch_up()
    return {"revision": session.revision()}


def _lost(session: Session, coding: Coding, body: dict[str, Any]) -> Answer:
    restore, actor = body.get("restore") is True, _actor(body)
    if body.get("table") == "codes":
        coding.decide_on_lost(restore, actor.name)
    else:
        session.decide_on_lost(restore, actor)
    return session.state()


def _next_text(coding: Coding, body: dict[str, Any]) -> Answer:
    if (queue := _text(body.get("queue"))) not in QUEUES:
        raise InputError(f"There is no queue {queue!r:.40}.")
    category, text_id = _optional(body.get("category")), _optional(body.get("id"))
    return coding.text(queue, _actor(body).name, category=category, text_id=text_id, reveal=body.get("reveal") is True)


def _code(coding: Coding, body: dict[str, Any]) -> Answer:
    text_id, coder = _text(body.get("id")), _actor(body).name
    labels, seen = (None if body.get(name) is None else _texts(body[name]) for name in ("labels", "seen"))
    if body.get("settles") is True:
        coding.settle(text_id, _texts(labels), coder, seen=seen)
    else:
        coding.code(text_id, labels, coder)
    return {}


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
        return session.undo(revision, _actor(body))
    return session.apply(revision, _change(session.editor, grower, body), _texts(body.get("ids", [])), _actor(body))


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 409 if isinstance(error, Conflict) else 400, _HEADERS)


def build_app(session: Session, coding: Coding, grower: Grower, figures: Figures, token: str) -> Starlette:
    def api(name: str, method: str, handle: Callable[[dict[str, Any]], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            _authorise(request.headers, token)
            try:
                body = dict(await request.json()) if method == "POST" else dict(request.query_params)
            except (ValueError, TypeError):
                raise InputError("The request is not a JSON object.") from None
            return JSONResponse(await run_in_threadpool(handle, body), headers=_HEADERS)

        return Route(f"/api/{name}", endpoint, methods=[method])

    def saving(handle: Callable[[dict[str, Any]], Answer]) -> Callable[[dict[str, Any]], Answer]:
        return lambda body: _with_saving(session, coding, body, handle(body))

    # A link cannot carry the token, so the report has an address of its own that nobody can guess.
    report_path = f"report/{secrets.token_urlsafe(24)}"

    def report(_: Request) -> Response:
        return HTMLResponse(figures.report(), headers=_HEADERS | {"Content-Security-Policy": "frame-ancestors 'none'"})

    routes = [
        api("state", "GET", saving(lambda _: session.state() | {"report": report_path})),
        api("revision", "GET", saving(lambda _: _revision(session, coding))),
        api("lost", "POST", saving(lambda body: _lost(session, coding, body))),
        api("texts", "POST", lambda body: _next_text(coding, body)),
        api("coded", "POST", lambda body: coding.lists(_actor(body).name)),
        api("figures", "POST", lambda body: figures.progress(reveal=body.get("reveal") is True)),
        api("code", "POST", saving(lambda body: _code(coding, body))),
        Route(f"/{report_path}", report),
        api("uses", "POST", lambda body: _uses(session, body)),
        api("adds", "POST", lambda body: _adds(session, body)),
        api("edit", "POST", saving(lambda body: _edit(session, grower, body))),
        # Learning and merging are two requests, so that verdicts go on being saved in between.
        api("grow", "POST", lambda body: grower.grow(_optional(body.get("category")))),
        Route("/", _asset),
        Route("/{name}", _asset),
    ]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"], www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts], exception_handlers={SeedlexError: _refusal, OSError: _refusal})
