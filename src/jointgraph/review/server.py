"""Serve the page to this machine's own user, and to no other page in their browser."""

import logging
import secrets
import socket
import time
from threading import Lock
from urllib.parse import urlsplit

from flask import Flask, Response, abort, redirect, request, send_from_directory
from werkzeug import Response as BaseResponse
from werkzeug.serving import BaseWSGIServer, make_server

from jointgraph.errors import InputError
from jointgraph.review.routes import page_routes
from jointgraph.review.state import ConflictError, ReviewState

HOST = "127.0.0.1"
ONCE_SECONDS = 120
_PRINTED = "Open the address that `jointgraph review` printed."
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
"""Windows' registry, which Flask would ask, may call a script plain text."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'none'; base-uri 'none'; "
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


def page_server(state: ReviewState, listener: socket.socket) -> tuple[BaseWSGIServer, str, str]:
    """Return the server, the page's address, whose path is the token, and one that works once."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would print each address
    token, once = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    app, port = application(state, token, once), listener.getsockname()[1]
    server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    return server, f"http://{HOST}:{port}/{token}/", f"http://{HOST}:{port}/{once}/"


def application(state: ReviewState, token: str, once: str) -> Flask:
    """`once` is for the browser's command line, which other users of the machine can read."""
    app, unused = Flask(__name__, static_folder=None), Lock()
    expiry = time.monotonic() + ONCE_SECONDS
    app.config.update(MAX_CONTENT_LENGTH=10_000, TRUSTED_HOSTS=[HOST, "localhost"])
    app.register_blueprint(page_routes(state), url_prefix=f"/{token}")

    @app.get(f"/{token}/")
    @app.get(f"/{token}/page/<name>")
    def page(name: str = "index.html") -> Response:
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2]) or abort(404)
        return send_from_directory("page", name, mimetype=media_type)

    @app.get(f"/{once}/")
    def hand_over() -> BaseResponse:
        if time.monotonic() > expiry:
            abort(403, f"This address has expired. {_PRINTED}")
        if not unused.acquire(blocking=False):
            abort(403, f"This address has been used. If not by you, stop the review. {_PRINTED}")
        return redirect(f"/{token}/", 303)

    @app.before_request
    def guard() -> None:
        """Any port will do in Host, for a tunnel's sake. A change must come from the page."""
        origin = request.headers.get("Origin")
        is_own = (
            urlsplit(origin)[:2] == ("http", request.host) if origin else request.method == "GET"
        )
        given = request.path.split("/")[1].encode(errors="replace")
        if not (is_own and any(secrets.compare_digest(given, t.encode()) for t in (token, once))):
            abort(403, _PRINTED)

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
