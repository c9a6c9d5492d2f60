"""The file that the page's Download button gives."""

from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from jointgraph.errors import InputError
from jointgraph.labeling.output.folder import PREDICTIONS, digests
from jointgraph.review.state import ReviewState
from jointgraph.tables.spreadsheet import write_csv

LABELS = "labels.csv"


def current_file(state: ReviewState, lock: Lock) -> tuple[str, bytes]:
    """Return the name and content of a fit to every label. If that fails, the labels alone."""
    try:
        with lock:
            if not state.record.exports.issuperset(digests(state.folder).items()):
                state.refitter.after_step()  # an export was edited, which the next fit merges
        state.refitter.finish()  # labeling goes on meanwhile, so this must not hold the lock
        return PREDICTIONS, (state.folder / PREDICTIONS).read_bytes()
    except (InputError, FileNotFoundError):
        with lock:
            data, labels = state.request.data, state.labels.names.tolist()
    with TemporaryDirectory() as folder:
        write_csv(path := Path(folder, LABELS), data.table.columns | {data.label: labels})
        return LABELS, path.read_bytes()
