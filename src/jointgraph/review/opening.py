"""Start a review from a project's folder, or from a table that may have none yet."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output import sentences
from jointgraph.labeling.output.folder import locked, project_folder, write_record
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options
from jointgraph.review.state import ReviewState


@contextmanager
def opened_review(source: Path, out: Path | None, options: Options) -> Iterator[ReviewState]:
    """Unless the block fails, the folder is then up to date."""
    name = source.resolve().name if source.is_dir() else source.name.partition(".")[0]
    folder = out or project_folder(source) or Path(f"{name}-labeled")
    with locked(folder):
        with collected_warnings() as warnings:
            request = read_request(source, options, folder, is_review=True)
            # New rows and edited files are stored only once a fit has taken them.
            is_edited = not request.record.exports.issuperset(request.found.digests.items())
            if request.record.has_new_rows or is_edited:
                print(sentences.of_input(request))
                from jointgraph.labeling.result import Result  # slow

                request = Result.of(request, warnings).write(folder)._request
            else:
                write_record(folder, request.record)
        stored = replace(Options.of(), **request.options.remembered)
        state = ReviewState(folder, replace(request, options=stored))
        with closing(state.refitter):
            yield state
            state.refitter.finish()
