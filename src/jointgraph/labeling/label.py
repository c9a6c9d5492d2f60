"""`label_table`: what `jointgraph label` does, for a data frame or a file."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output import sentences
from jointgraph.labeling.reading.table import read_request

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
    frame : data frame or path
        Text, numbers, categories and gaps. A dict of columns or a list of dicts will do too, or
        a folder of pictures.
    label : str
        The label column. A gap means unlabeled, and it may be all gaps. An earlier result
        remembers it.
    text : str or list of str
        Columns to read as text. If any are named, no others are.
    numeric : str or list of str
        Columns to read as numbers.
    category : str or list of str
        Columns to read as categories.
    ignore : str or list of str
        Columns to leave out of the features.
    classes : list or dict or path
        Names, or names with descriptions. With `encoder`, they label the rows without any example.
    links : data frame or path
        Links between the rows: two ids and perhaps a weight each.
    id : str
        The column of the ids that `links` names. It is never a feature.
    group : str
        A column such as a patient's or a machine's id. Its groups are held out whole.
    labels : data frame or path, or a list of them
        More labels, matched by id or row number.
    find : a class
        The rows are ranked by their chance of being in it.
    accept : float
        An accuracy, such as 0.95. The column prediction_accepted marks rows that reach it.
    balanced : bool
        Weigh all classes alike, whatever their sizes.
    image : str
        A column of paths to pictures.
    image_encoder : str
        The model for the pictures, by name or folder.
    vectors : path
        A word2vec or GloVe file, for the text.
    encoder : str
        A sentence-transformers model for the text, by name or folder.
    encoder_prompt : str
        What goes before each text.
    encoder_revision : str
        The encoder's commit or tag on the hub.
    unlabeled_marker : any value
        Another label that means unlabeled.
    probabilities : bool
        Whether the predictions get a column for each class.
    seed : int
        Seeds the folds and the samples; 0 by default.
    decimal : str
        "." or ",", for numbers in text that can be read in both ways.
    sheet : str
        The sheet of a workbook.
    encoding : str
        A text file's encoding, where the detected one is wrong.
    forget : bool
        Do not keep an earlier run's options.
    verbose : bool
        Print which columns are used, before the work starts.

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
    given = {name: value for name, value in locals().items() if name != "verbose"}
    with collected_warnings() as warnings:
        request = read_request(**given)
        if verbose:
            print(sentences.of_input(request))
        # scikit-learn loads only now, so that a slip in a name is reported at once.
        from jointgraph.labeling.result import Result

        return Result.of(request, warnings)
