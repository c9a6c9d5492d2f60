"""Look names up in the catalog, and check an entry against the function that it names."""

from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, did_you_mean
from jointgraph.study.entries import Entry
from jointgraph.study.planning.schema import number_or_text
from jointgraph.study.planning.source_code import Signature, module_file, signature

# The fields of `Inputs`. Importing it would load SciPy and numba at every start of Snakemake.
_INPUTS = {
    "X",
    "y",
    "validation",
    "seed",
    "graph",
    "layers",
    "domains",
    "unseen",
    "degree",
    "memo",
    "texts",
    "hints",
    "tags",
    "descriptions",
}
OFFERED = {
    "datasets": set(),
    "features": {"texts", "X", "n_classes", "unseen"},
    "splits": {"labels", "classes", "seed", "domains", "official_splits"},
    "perturbations": {"X", "graph", "y", "validation", "level", "rng"},
    "methods": _INPUTS,
    "classifiers": _INPUTS | {"scores"},
    "loop": {"X", "truth", "classes", "seed"},
    "tables": {"results"},
    "figures": {"results", "snapshots"},
}
"""The arguments that a job supplies to each kind of function, if it names them."""
READ_SOURCES = ("datasets", "features", "splits", "perturbations")

DEFAULTS: dict[str, Entry] = {
    "datasets": {"toy": False, "methods": {}, "classifiers": {}},
    "methods": {"grid": {}, "baseline": False, "stored": True, "patience": 2, "screen": "ls"},
    "classifiers": {"grid": {}, "whole_grid": False, "shortlist": "all"},
}
_LISTED = " The files in workflow/catalog name the built-in functions; CHANGELOG.md has the moves."


class Catalog:
    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config
        self.sources: dict[str, Entry] = config["catalog"]["sources"]
        # Used or not: a misspelt name would otherwise leave the meant entry silently unchanged.
        methods = config["catalog"]["methods"]
        for name, entry in methods.items():
            if "function" not in entry and "view" not in entry:
                hint = did_you_mean(name, set(methods) - {name})
                raise InputError(f"catalog.methods.{name} needs a `function`.{hint}")
            if "view" in entry and (unused := sorted({"grid", "settings"} & set(entry))):
                source = entry["view"]["of"]
                raise InputError(
                    f"catalog.methods.{name} reuses the runs of {source}, so it has no "
                    f"`{unused[0]}` of its own. Change catalog.methods.{source}."
                )

    def look_up(self, kind: str, name: str) -> Entry:
        """Return an entry with its defaults, and with the config's value for each `$key`."""
        table = self._config["catalog"][kind]
        if name not in table:
            hint = did_you_mean(name, table)
            raise InputError(
                f"{kind}: there is no {name!r}.{hint} Choose from: {', '.join(table)}."
            )
        return {**DEFAULTS.get(kind, {}), **self._substituted(table[name])}

    def checked(self, kind: str, name: str, changes: Entry | None = None, **files: str) -> Entry:
        """Return an entry that its function accepts, with `changes` to its grid and settings."""
        entry = self.look_up(kind, name)
        if files:
            entry["files"] = entry.get("files", {}) | files
        if both := sorted(set(entry.get("grid", {})) & set(entry.get("settings", {}))):
            raise InputError(
                f"catalog.{kind}.{name} has {both[0]!r} in its `grid` and in its `settings`. "
                "Set one of the two to null."
            )
        if entry.get("trials") and entry.get("whole_grid"):
            raise InputError(
                f"catalog.{kind}.{name} takes its whole grid at once, so it can have no `trials`."
            )
        for key, change in (changes or {}).items():
            other = "settings" if key == "grid" else "grid"
            entry[key] = {**entry.get(key, {}), **change}
            entry[other] = {k: v for k, v in entry.get(other, {}).items() if k not in change}
        # A data set's settings name the user's columns and labels, which stay as typed.
        if kind != "datasets" and "settings" in entry:
            entry["settings"] = {k: number_or_text(v) for k, v in entry["settings"].items()}
        _check_arguments(f"catalog.{kind}.{name}", entry, OFFERED[kind])
        sources = self.sources if kind in READ_SOURCES else {}
        for file in entry.get("files", {}).values():
            if file not in sources and not Path(file).expanduser().exists():
                others = f", and it is none of the sources: {', '.join(sources)}" if sources else ""
                raise InputError(
                    f"catalog.{kind}.{name} reads {file}, but there is no such file{others}."
                )
        return entry

    def on_dataset(self, kind: str, name: str, dataset: Entry) -> Entry:
        """Return a method or classifier with a data set's changes, and its `$measure`."""
        entry = self.checked(kind, name, dataset[kind].get(name))
        for key, value in entry.get("settings", {}).items():
            if value == "$measure":
                entry["settings"][key] = dataset.get("measure", "accuracy")
        return entry

    def checked_loop(self, entry: Entry) -> Entry:
        settings = self._substituted(entry.get("settings", {}))
        entry = entry | {"settings": {k: number_or_text(v) for k, v in settings.items()}}
        _check_arguments("loop", entry, OFFERED["loop"])
        return entry

    def _substituted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._substituted(item) for key, item in value.items()}
        if isinstance(value, str) and value.startswith("$"):
            return self._config.get(value[1:], value)
        return value


def function_file(entry: Entry) -> Path:
    module = entry["function"].partition(":")[0]
    if file := module_file(module):
        return file
    raise InputError(
        f"There is no module {module!r} for {entry['function']}. It must be installed, or lie in "
        f"the folder where the study runs.{_LISTED * module.startswith('jointgraph.')}"
    )


def parameters(entry: Entry) -> Signature:
    file, function = function_file(entry), entry["function"].partition(":")[2]
    try:
        found = signature(file, function)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from error
    if found is None:
        raise InputError(f"{file} has no `def {function}`, which {entry['function']} names.")
    return found


def _check_arguments(place: str, entry: Entry, offered: set[str]) -> None:
    takes = parameters(entry)
    given = {key for part in ("files", "settings", "grid") for key in entry.get(part, {})}
    if not takes.open_ended and (unknown := sorted(given - takes.names)):
        choices = sorted(takes.names - (offered - {"degree"}))
        hint = did_you_mean(unknown[0], choices) or f" It takes: {', '.join(choices) or 'nothing'}."
        raise InputError(f"{place}: {entry['function']} has no argument {unknown[0]!r}.{hint}")
    if missing := sorted(takes.required - given - offered):
        supplied = f" The workflow supplies: {', '.join(sorted(offered))}." if offered else ""
        raise InputError(
            f"{place}: {entry['function']} needs a value for {missing[0]!r}.{supplied}"
        )
    for name, values in {**entry.get("settings", {}), **entry.get("grid", {})}.items():
        for value in values if isinstance(values, list) else [values]:
            _check_value(f"{place}: {name}", number_or_text(value), takes.allowed(name))


def _check_value(place: str, value: Any, allowed: set[Any]) -> None:
    if not allowed or value is None or isinstance(value, list | dict):
        return
    if value in allowed or type(value) in allowed or (type(value) is int and float in allowed):
        return
    words = sorted({int: "a whole number", float: "a number"}.get(x, repr(x)) for x in allowed)
    raise InputError(f"{place} must be {' or '.join(words)}, but is {value!r}.")
