"""The page's requests. Each that changes something answers with what to show next."""

from io import BytesIO
from threading import Lock
from typing import Any

from flask import Blueprint, Response, abort, request, send_file

from jointgraph.review.download import current_file
from jointgraph.review.search import Query, RowSearch
from jointgraph.review.state import ReviewState
from jointgraph.review.views import View, Views

LARGE_SIDE, SMALL_SIDE, ROWS_SHOWN = 720, 96, 50


def page_routes(state: ReviewState) -> Blueprint:
    routes, views, search = Blueprint("api", __name__), Views(state), RowSearch(state)
    lock = Lock()

    @routes.before_request
    def catch_up() -> None:
        with lock:
            state.catch_up()

    def checked(row: Any) -> int:
        if type(row) is not int or not 0 <= row < len(state.request.keys):
            abort(404)
        return row

    def sent(name: str, kind: Any = str) -> Any:
        value = request.json.get(name) if isinstance(request.json, dict) else None
        return value if isinstance(value, kind) else abort(400)

    def showing(row: int | None = None) -> View:
        """The address says which view the page is in."""
        asked, listed = request.args, None
        view, count = asked.get("view", "queue"), asked.get("count", ROWS_SHOWN, int)
        if view == "rows":
            linked = asked.get("linked", type=int)
            texts = {name: asked.get(name, "") for name in ("text", "label", "among", "flag")}
            query = Query(**texts, linked_to=None if linked is None else checked(linked))
            listed = views.rows(search(query), count)
        elif view == "suspects":
            listed = views.rows(suspects := state.suspects(), count, suggest=True)
            row = next(iter(suspects.tolist()), None) if row is None else row
        elif view == "queue" and row is None:
            row = state.next_row()
        card = None if row is None else views.card(row)
        return {"card": card, "list": listed, "status": views.status()}

    @routes.get("/next")
    @routes.get("/rows/<int:row>")
    def show(row: int | None = None) -> View:
        with lock:
            return showing(None if row is None else checked(row))

    @routes.get("/status")
    def status() -> View:
        with lock:
            return views.status()

    @routes.post("/label")
    def label() -> View:
        row, is_new = checked(sent("row", int)), sent("is_new", bool | None)
        if not all(isinstance(name, str) for name in sent("label", str | list)):
            abort(400)
        with lock:
            state.label(row, sent("label", str | list), sent("shown"), bool(is_new))
            return showing() | {"label": state.labels.names[row]}

    @routes.post("/skip")
    def skip() -> View:
        with lock:
            state.skip(checked(sent("row", int)))
            return showing()

    @routes.post("/change")
    def change() -> View:
        with lock:
            done = state.change_class(sent("old"), sent("new", str | None))
            return showing() | {"change": done._asdict()}

    @routes.post("/undo")
    def undo() -> View:
        with lock:
            done = state.undo_change() if sent("change", bool | None) else state.undo()
            return (
                showing(done) if isinstance(done, int) else showing() | {"change": done._asdict()}
            )

    @routes.get("/download")
    def download() -> Response:
        name, content = current_file(state, lock)
        return send_file(BytesIO(content), "text/csv", as_attachment=True, download_name=name)

    @routes.get("/pictures/<int:row>")
    def picture(row: int) -> Response:
        side = SMALL_SIDE if "small" in request.args else LARGE_SIDE
        content = state.content.thumbnail(checked(row), side) or abort(404)
        return Response(content, mimetype="image/jpeg")

    return routes
