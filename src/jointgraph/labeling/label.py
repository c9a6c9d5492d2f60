"""`label_table`: what `jointgraph label` does, for a data frame or a file."""

from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output import sentences
from jointgraph.labeling.output.folder import locked
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import USAGES, Options
from jointgraph.labeling.reading.request import RoundRequest

if TYPE_CHECKING:
    from jointgraph.labeling.model import Rows
    from jointgraph.labeling.result import Result


def label_table(
    frame: "Rows", label: str | None = None, *, verbose: bool = False, **options: Any
) -> "Result":
    """Label a table's unlabeled rows, estimate the accuracy, and rank the rows to label next.

    An earlier result's `predictions`, with more labels filled in, keeps that run's options.

    Parameters
    ----------
    frame : data frame or path
        Text, numbers, categories and gaps. A dict of columns or a list of dicts will do too, or
        a folder of pictures.
    label : str
        The label column. A gap means unlabeled, and it may be all gaps. An earlier result
        remembers it.
    verbose : bool
        Print which columns are used, before the work starts.
    **options
        The options of `jointgraph label`, such as `ignore="channel"` or `encoder_prompt="query: "`.
        One that can be repeated takes a list too, and one that names a table takes a data frame.

    Returns
    -------
    Result
        Its `predictions` have a row for each of the table's, in the same order.

    Examples
    --------
    >>> kg = [3.9, 4.4, 4.1, 3.6, 28.5, 31.2, 29.9, 30.4]
    >>> pet = ["cat", "cat", None, None, "dog", "dog", None, None]
    >>> label_table({"kg": kg, "pet": pet}, "pet").predictions.predicted_label.tolist()
    ['cat', 'cat', 'cat', 'cat', 'dog', 'dog', 'dog', 'dog']
    """
    with collected_warnings() as warnings:
        return _fitted(read_request(frame, Options.of(label=label, **options)), warnings, verbose)


def label_into(folder: Path, source: Path, options: Options) -> "Result":
    """Do a round of the project in the folder, or start one there."""
    with locked(folder):
        with collected_warnings() as warnings:
            result = _fitted(read_request(source, options, folder), warnings, verbose=True)
        return result.write(folder)


def _fitted(request: RoundRequest, warnings: list[str], verbose: bool) -> "Result":
    if verbose:
        print(sentences.of_input(request))
    # scikit-learn loads only now, so that a slip in a name is reported at once.
    from jointgraph.labeling.result import Result

    return Result.of(request, warnings)


# So that help() and editors list the options.
_own = [*signature(label_table).parameters.values()][:-1]
_more = [Parameter(n, Parameter.KEYWORD_ONLY, default=getattr(Options, n)) for n in [*USAGES][1:]]
vars(label_table)["__signature__"] = signature(label_table).replace(parameters=_own + _more)
