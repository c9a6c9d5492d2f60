"""The options of a round. The commands' flags and `label_table`'s keywords are made from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from jointgraph.errors import InputError, did_you_mean

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Usage(NamedTuple):
    value: str | None
    """What the flag takes, such as COL. None for a switch."""
    help: str
    form: Callable[[Any], Any]
    """Checks a value. For a remembered option, it returns what JSON can hold."""
    repeats: bool
    is_remembered: bool


def _option(
    value: str | None, help: str, form: Any = str, repeats: bool = False, remembered: bool = True
) -> Any:
    metadata = {"usage": Usage(value, help, form, repeats, remembered)}
    return field(default=() if repeats else None, metadata=metadata)


def _accuracy(accept: Any) -> float:
    """0 turns a remembered one off."""
    if not (isinstance(accept, Real) and (0.5 <= float(accept) < 1 or accept == 0)):
        raise InputError(
            f"--accept takes a share from 0.5 to under 1, such as 0.95, not {accept!r}."
        )
    return float(accept)


def _share(share: Any) -> float:
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise InputError(f"--audit takes a share from 0 to 1, such as 0.25, not {share!r}.")
    return float(share)


def _decimal_mark(typed: Any) -> str:
    if typed not in (marks := {"point": ".", ".": ".", "comma": ",", ",": ","}):
        raise InputError(f"--decimal takes point or comma, not {typed!r}.")
    return marks[typed]


def _seed(seed: Any) -> int:
    if not (str(seed).removesuffix(".0").isdecimal() and float(seed) < 2**32):
        raise InputError(f"--seed takes a whole number from 0 to 2^32 - 1, not {seed!r}.")
    return int(float(seed))


def _columns(names: Any) -> list[str]:
    is_many = isinstance(names, Iterable) and not isinstance(names, str)
    return [*map(str, names)] if is_many else [str(names)]


def _ends(given: Any) -> str:
    names = [name.strip() for each in _columns(given) for name in each.split(",")]
    if not (all(names) and 2 <= len({*names}) == len(names) <= 3):
        raise InputError(
            f"--link-columns takes two or three names or numbers, such as 2,3 or from,to,score, "
            f"not {given!r}."
        )
    return ",".join(names)


def _tables(given: Any) -> list[Any]:
    is_many = isinstance(given, list | tuple) and not any(isinstance(e, dict) for e in given)
    return [*given] if is_many else [given]


def _classes(given: Any) -> dict[str, str]:
    from jointgraph.labeling.reading.class_file import described_classes  # --help does without

    return described_classes(given)


def _rules(given: Any) -> list[list[str]]:
    from jointgraph.labeling.hints.rules import read_rules

    return read_rules(given)


def _path(path: Any) -> Any:
    """A data frame stays as it is."""
    return (path and str(Path(path).absolute())) if isinstance(path, str | PathLike) else path


def _model(name: Any) -> str:
    return _path(name) if name and Path(name).is_dir() else str(name)


@dataclass(frozen=True)
class Options:
    """None, or an empty list, means not given."""

    label: str = _option("COL", "the label column; an empty cell means unlabeled")
    text: list[str] = _option("COL", "a column of free text; then no other is", _columns, True)
    numeric: list[str] = _option("COL", "a column of amounts", _columns, True)
    category: list[str] = _option("COL", "a column of categories or codes", _columns, True)
    ignore: list[str] = _option("COL", "a column not to learn from", _columns, True)
    classes: dict[str, str] | None = _option("FILE", "lines of `name: description`", _classes)
    vectors: str | None = _option("FILE", "word2vec or GloVe vectors for the text", _path)
    encoder: str | None = _option("NAME", "a sentence-transformers model for the text", _model)
    encoder_prompt: str | None = _option("TEXT", "goes before each text; e5 needs 'query: '")
    encoder_revision: str | None = _option("COMMIT", "the encoder's commit or tag on the hub")
    unlabeled_marker: str | None = _option("TEXT", "a label that also means unlabeled, such as ?")
    decimal: str | None = _option("{point,comma}", "the decimal mark, if unclear", _decimal_mark)
    seed: int | None = _option("N", "the seed of the folds and samples (default: 0)", _seed)
    probabilities: bool | None = _option(None, "add a column with each class's probability", bool)
    links: Any = _option("FILE", "links between rows: two ids and perhaps a weight each", _path)
    id: str | None = _option("COL", "the column of the rows' ids; it is never a feature")
    group: str | None = _option("COL", "a column such as a patient's id, to hold out by")
    image: str | None = _option("COL", "a column of paths to pictures")
    image_encoder: str | None = _option("NAME", "their model (default: dinov2-small)", _model)
    image_folder: str | None = None
    """Where the first round found the pictures."""
    find: str | None = _option("CLASS", "rank the rows by this class, and say how many are left")
    accept: float | None = _option("P", "mark rows of which a share P is right", _accuracy)
    balanced: bool | None = _option(None, "weigh all classes alike, whatever their sizes", bool)
    audit: float | None = _option("SHARE", "of the queue to draw at random (default: 0.25)", _share)
    link_columns: str | None = _option("SOURCE,TARGET[,WEIGHT]", "the columns of --links", _ends)
    tune: bool | None = _option(None, "train --encoder on the labels; it takes minutes", bool)
    hint: list[str] = _option("COL", "a column of cheap, partly wrong labels", _columns, True)
    rules: list[list[str]] | None = _option("FILE", "a table of phrases and their classes", _rules)
    multi_label: bool | None = _option(None, "a row may have several labels, as in a;b", bool)
    found_tags: bool | None = None
    """Whether only the cells said so. The next round then looks at them again."""
    labels: list[Any] = _option("FILE", "more labels, as in next-rows.xlsx", _tables, True, False)
    add: list[Any] = _option("FILE", "more rows, or changed ones", _tables, True, False)
    sheet: str | None = _option("NAME", "the sheet of a workbook", remembered=False)
    encoding: str | None = _option("NAME", "a text file's encoding", remembered=False)
    forget: bool | None = _option(None, "drop the last round's options", bool, remembered=False)

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        if unknown := next((name for name in keywords if name not in USAGES), None):
            raise TypeError(f"There is no option {unknown!r}.{did_you_mean(unknown, USAGES)}")
        given = {name: USAGES[name].form(v) for name, v in keywords.items() if v is not None}
        if given.get("vectors") and given.get("encoder"):
            raise InputError("Give either --vectors or --encoder, not both.")
        lists: dict[str, Any] = {name: [] for name, usage in USAGES.items() if usage.repeats}
        return cls(**lists | given)

    @property
    def remembered(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in USAGES or USAGES[k].is_remembered}


USAGES: dict[str, Usage] = {f.name: f.metadata["usage"] for f in fields(Options) if f.metadata}
