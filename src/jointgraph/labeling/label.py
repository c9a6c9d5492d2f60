"""`label_table`: what `jointgraph label` does, for a data frame or a file."""

import json
import logging
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph.arrays import Indices
from jointgraph.errors import InputError
from jointgraph.features.column_kinds import choose_columns
from jointgraph.labeling import summary
from jointgraph.labeling.class_file import described_classes, with_named_classes
from jointgraph.labeling.folder import LINKS, SUMMARY
from jointgraph.labeling.last_round import LastRound
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.options import ATTRIBUTE, ROLES, Earlier, Job, Options
from jointgraph.tables.labels import class_key, with_labels
from jointgraph.tables.links import table_links
from jointgraph.tables.own_columns import is_fed_back
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, name_key

if TYPE_CHECKING:
    from jointgraph.labeling.model import Rows
    from jointgraph.labeling.result import Result

log = logging.getLogger(__name__)

Columns = str | Iterable[str]


def label_table(
    frame: "Rows",
    label: str,
    *,
    text: Columns = (),
    numeric: Columns = (),
    category: Columns = (),
    ignore: Columns = (),
    classes: str | PathLike[str] | Iterable[Any] | None = None,
    links: "Rows | None" = None,
    id: str | None = None,
    group: str | None = None,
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
        A dict of columns or a list of dicts will do too.
    label : the label column. A gap or `unlabeled_marker` means unlabeled. It may be all gaps.
    text, numeric, category, ignore : columns whose kind is not to be told from their cells.
    classes : names, a mapping from names to descriptions, or a file of them. With `encoder`,
        they label the rows without any example.
    links : links between the rows, as a data frame or a file: two ids and perhaps a weight each.
    id : the column of the ids that `links` names. It is never a feature.
    group : a column such as a patient's or a machine's id. Its groups are held out whole.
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
    if vectors and encoder:
        raise InputError("Give either vectors or an encoder, not both.")
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', but is {decimal!r}.")
    with collected_warnings() as warnings:
        options = Options(
            str(label),
            text=_listed(text),
            numeric=_listed(numeric),
            category=_listed(category),
            ignore=_listed(ignore),
            classes=None if classes is None else described_classes(classes),
            vectors=str(Path(vectors).absolute()) if vectors else None,
            encoder=str(Path(encoder).absolute())
            if encoder and Path(encoder).is_dir()
            else encoder,
            encoder_prompt=encoder_prompt,
            encoder_revision=encoder_revision,
            unlabeled_marker=None if unlabeled_marker is None else str(unlabeled_marker),
            decimal=decimal,
            seed=None if seed is None else int(seed),
            probabilities=probabilities,
            links=_name_of(links),
            id=None if id is None else str(id),
            group=None if group is None else str(group),
        )
        job = _job(frame, links, options, sheet, encoding, forget)
        if verbose:
            print(summary.of_input(job))
        # scikit-learn loads only now, so that a slip in a name is reported at once.
        from jointgraph.labeling.result import Result

        return Result.of(job, warnings)


def _listed(columns: Any) -> list[str]:
    is_many = isinstance(columns, Iterable) and not isinstance(columns, str)
    return [*map(str, columns)] if is_many else [str(columns)]


def _name_of(links: Any) -> str | None:
    if isinstance(links, str | PathLike):
        return str(Path(links).absolute())
    return None if links is None else LINKS


def _job(
    source: Any, links: Any, options: Options, sheet: str | None, encoding: str | None, forget: bool
) -> Job:
    if isinstance(source, str | PathLike):
        source = Path(source).absolute()
        table = read_table(
            source,
            sheet=sheet,
            expected=[options.label, *options.text],
            decimal=options.decimal,
            encoding=encoding,
        )
    else:
        source = as_frame(source).copy()
        table = table_from_frame(source)
    earlier = _earlier(source, table.source) if is_fed_back(table.columns) else None
    if earlier and not forget:
        options = options.after(earlier.options, table)
    table, name_texts = replace(table, decimal=options.decimal), None
    data = with_labels(table, options.label, options.unlabeled_marker, options.category)
    last_round = LastRound.of(table, data, bool(earlier and earlier.by_priority))
    if earlier and name_key(earlier.options.label) == name_key(options.label):
        last_round.warn_of_changes(data, earlier.counts)
    if options.classes:
        data, name_texts = with_named_classes(data, options.classes)
    kinds = choose_columns(
        data.table,
        data.label,
        **{role: getattr(options, role) for role in (*ROLES, "id", "group")},
        has_links=bool(options.links),
        verdicts=data.verdicts,
    )
    if options.links:
        given = _kept_links(source, options.links) if links is None else links
        links = table_links(given, data.table, options.id, encoding)
    # The next round's table may be sorted, and must ignore the same columns.
    options = replace(options, ignore=options.ignore + kinds.counting_up)
    groups = _groups(data.table, options.group) if options.group else None
    return Job(source, data, kinds, name_texts, options, earlier, last_round, links, groups)


def _groups(table: Table, column: str) -> Indices:
    """Number the groups. A row that names none is a group of its own."""
    cells = zip(map(class_key, table.columns[table.find(column)]), table.ranks(), strict=True)
    return np.unique([cell[:200] or f" {rank}" for cell, rank in cells], return_inverse=True)[1]


def _kept_links(source: Any, name: str) -> Any:
    if name != LINKS:
        return Path(name)
    if isinstance(source, Path):
        return source.parent / LINKS
    import pandas as pd

    return pd.DataFrame(json.loads(source.attrs[ATTRIBUTE]["links"]))


def _earlier(source: Any, name: str) -> Earlier | None:
    if isinstance(source, Path):
        earlier, missing = Earlier.beside(source), f"no {SUMMARY} lies beside it"
    else:
        remembered, missing = source.attrs.get(ATTRIBUTE), "it has lost its attrs"
        earlier = Earlier.of(remembered) if remembered else None
    if earlier is None:
        log.warning(
            "%s comes from an earlier run, but %s, so that run's options are not known. "
            "Give them again, above all any --ignore",
            name,
            missing,
        )
    return earlier
