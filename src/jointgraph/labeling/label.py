"""`label_table`: what `jointgraph label` does, for a data frame or a file."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

from jointgraph.labeling import sentences
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.reading import read_job

if TYPE_CHECKING:
    from jointgraph.labeling.model import Rows
    from jointgraph.labeling.result import Result

Columns = str | Iterable[str]


def label_table(
    frame: "Rows",
    label: str | None = None,
    *,
    text: Columns = (),
    numeric: Columns = (),
    category: Columns = (),
    ignore: Columns = (),
    classes: str | PathLike[str] | Iterable[Any] | None = None,
    links: "Rows | None" = None,
    id: str | None = None,
    group: str | None = None,
    labels: "Rows | Iterable[Rows]" = (),
    find: Any = None,
    accept: float | None = None,
    balanced: bool | None = None,
    image: str | None = None,
    image_encoder: str | None = None,
    vectors: str | PathLike[str] | None = None,
    encoder: str | None = None,
    encoder_prompt: str | None = None,
    encoder_revision: str | None = None,
    unlabeled_marker: Any = None,
    probabilities: bool | None = None,
    seed: int | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    forget: bool = False,
    verbose: bool = False,
) -> "Result":
    """Label a table's unlabeled rows, estimate the accuracy, and rank the rows to label next.

    An earlier result's `predictions`, with more labels filled in, keeps that run's options.

    Parameters
    ----------
    frame : a pandas data frame with text, numbers, categories and gaps, or the path of a file.
        A dict of columns or a list of dicts will do too, or a folder of pictures.
    label : the label column. A gap or `unlabeled_marker` means unlabeled. It may be all gaps.
        An earlier result remembers it.
    text, numeric, category, ignore : columns whose kind is not to be told from their cells.
    classes : names, a mapping from names to descriptions, or a file of them. With `encoder`,
        they label the rows without any example.
    links : links between the rows, as a data frame or a file: two ids and perhaps a weight each.
    id : the column of the ids that `links` names. It is never a feature.
    group : a column such as a patient's or a machine's id. Its groups are held out whole.
    labels : more labels, matched by id or row number: a file, a data frame, or a list of them.
    find : a class to look for. The rows are ranked by their chance of being in it.
    accept : an accuracy, such as 0.95. The column prediction_accepted marks rows that reach it.
    balanced : weigh all classes alike, whatever their sizes.
    image, image_encoder : a column of paths to pictures; their model, by name or folder.
    vectors, encoder : a word2vec or GloVe file, or a sentence-transformers model, for the text.
    encoder_prompt, encoder_revision : what goes before each text; the model's commit on the hub.
    probabilities : whether the predictions get a column for each class.
    seed : seeds the folds and the samples; 0 by default.
    decimal : "." or ",", for numbers in text that can be read in both ways.
    sheet, encoding : how to read a file.
    forget : do not keep an earlier run's options.
    verbose : print which columns are used, before the work starts.

    Returns
    -------
    A result with `predictions` (a data frame), `accuracy` and `interval` (None if unknown),
    `summary` (a dict), `save(folder)` and `predict(frame)`.
    """
    given = {name: value for name, value in locals().items() if name != "verbose"}
    with collected_warnings() as warnings:
        job = read_job(**given)
        if verbose:
            print(sentences.of_input(job))
        # scikit-learn loads only now, so that a slip in a name is reported at once.
        from jointgraph.labeling.result import Result

        return Result.of(job, warnings)
