"""Serve the page to this machine's own user, and to no other page in their browser."""

import logging
import secrets
import socket
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, request
from werkzeug.serving import BaseWSGIServer, make_server

from jointgraph.errors import InputError
from jointgraph.review.state import ConflictError, ReviewState
from jointgraph.review.views import Views

HOST = "127.0.0.1"
LARGE_SIDE, SMALL_SIDE = 720, 96
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'none'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}. Leave --port out."
        ) from None


def page_server(state: ReviewState, listener: socket.socket) -> tuple[BaseWSGIServer, str]:
    """Return the server and the page's address, whose path is the token."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would print each address
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    server = make_server(HOST, port, application(state, token), threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/{token}/"


def application(state: ReviewState, token: str) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path=f"/{token}/page")
    app.config.update(MAX_CONTENT_LENGTH=10_000, TRUSTED_HOSTS=[HOST, "localhost"])
    app.register_blueprint(_routes(state), url_prefix=f"/{token}")
    app.add_url_rule(f"/{token}/", "page", lambda: app.send_static_file("index.html"))

    @app.before_request
    def guard() -> None:
        """Any port will do in Host, for a tunnel's sake. A change must come from the page."""
        origin = request.headers.get("Origin")
        is_own = (
            urlsplit(origin)[:2] == ("http", request.host) if origin else request.method == "GET"
        )
        given = request.path.split("/")[1].encode(errors="replace")
        if not (is_own and secrets.compare_digest(given, token.encode())):
            abort(403, "Open the address that `jointgraph review` printed.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[dict[str, str], int]:
        said = f"Not saved: {error}" if isinstance(error, OSError) else str(error)
        return {"error": said}, 409 if isinstance(error, ConflictError) else 400

    return app


def _routes(state: ReviewState) -> Blueprint:
    routes, views, lock = Blueprint("api", __name__), Views(state), Lock()

    @routes.before_request
    def catch_up() -> None:
        with lock:
            state.catch_up()

    def checked(row: Any) -> int:
        if type(row) is not int or not 0 <= row < len(state.y):
            abort(404)
        return row

    def sent(*names: str) -> list[Any]:
        """Return the row, and the named texts."""
        body = request.json if isinstance(request.json, dict) else {}
        if not all(isinstance(body.get(name), str) for name in names):
            abort(400)
        return [checked(body.get("row")), *(body[name] for name in names)]

    def showing(row: int | None = None) -> dict[str, Any]:
        if row is None and "suspects" in request.args:
            row = next(iter(state.suspects().tolist()), None)
        elif row is None:
            row = state.next_row()
        listed = views.suspects() if "suspects" in request.args else []
        card = None if row is None else views.card(row)
        return {"card": card, "suspects": listed, "status": views.status()}

    @routes.get("/next")
    @routes.get("/rows/<int:row>")
    def show(row: int | None = None) -> dict[str, Any]:
        with lock:
            return showing(None if row is None else checked(row))

    @routes.get("/status")
    def status() -> dict[str, Any]:
        with lock:
            return views.status()

    @routes.post("/label")
    def label() -> dict[str, Any]:
        with lock:
            state.label(*sent("label", "shown"))
            return showing()

    @routes.post("/skip")
    def skip() -> dict[str, Any]:
        with lock:
            state.skip(*sent())
            return showing()

    @routes.post("/undo")
    def undo() -> dict[str, Any]:
        with lock:
            return showing(state.undo())

    @routes.get("/pictures/<int:row>")
    def picture(row: int) -> Response:
        side = SMALL_SIDE if "small" in request.args else LARGE_SIDE
        content = state.content.thumbnail(checked(row), side) or abort(404)
        return Response(content, mimetype="image/jpeg")

    return routes
