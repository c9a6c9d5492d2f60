"""A checked config, unfolded into the runs, models and exhibits that it asks for."""

from pathlib import Path
from typing import Any, NamedTuple

from jointgraph.errors import InputError, did_you_mean
from jointgraph.study.entries import NO_METHOD, UNPERTURBED, Entry
from jointgraph.study.planning.catalog import Catalog, parameters
from jointgraph.study.planning.perturbations import planned_perturbations

LABELING_LOOP = "jointgraph.study.simulations.loop:simulate"
BY_RATIO = "unlabeled-"
LABELS = {"y", "validation", "tags"}


class Run(NamedTuple):
    dataset: str
    features: str
    split: str
    seed: int
    perturbation: str = UNPERTURBED
    level: float = 0.0


class Pairing(NamedTuple):
    method: str
    classifier: str


class Study:
    """Building one looks up every name in the config, so a mistake stops it before any job."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.catalog = Catalog(config)
        if config["study"].lower() == "published":
            raise InputError("study: 'published' is the folder of the published results.")
        if "data_dir" in config and not Path(config["data_dir"]).expanduser().is_dir():
            raise InputError(f"data_dir: there is no folder {config['data_dir']}.")
        for kind in ("features", "splits"):
            for name in config[kind]:
                self.catalog.look_up(kind, name)
        if "showcase" in config:
            self.catalog.look_up("datasets", config["showcase"]["dataset"])
        self.loop = (
            self.catalog.checked_loop(_as_entry(config["loop"])) if "loop" in config else None
        )
        self.datasets = {
            name: self.catalog.checked("datasets", name) for name in config["datasets"]
        }
        self.perturbations = planned_perturbations(self.catalog, config, self.datasets)
        self.runs = [run for name in self.datasets for run in self._runs(name)]
        self.features = {
            run.features: self.catalog.checked("features", run.features) for run in self.runs
        }
        self.splits = {run.split: self._split(run.split) for run in self.runs if run.split}
        self.models = [] if self.loop else self._models()
        self.methods = {
            (dataset, source): self.catalog.on_dataset("methods", source, entry)
            for dataset, entry in self.datasets.items()
            for source in {self.source(model.method) for model in self.models} - {NO_METHOD}
        }
        for name in self.datasets:
            if self.models and not self.models_of(name):
                raise InputError(f"catalog.datasets.{name}: `without` leaves it no model to run.")
        screens = {method["screen"] for method in self.methods.values()}
        self.classifiers = {
            (dataset, name): self.catalog.on_dataset("classifiers", name, entry)
            for dataset, entry in self.datasets.items()
            for name in screens | {model.classifier for model in self.models}
        }
        for dataset, split in dict.fromkeys((run.dataset, run.split) for run in self.runs):
            if split and not _has_validation(self.splits[split]):
                self._refuse_grids(dataset, split)

    def models_of(self, dataset: str) -> list[Pairing]:
        without = self.datasets[dataset].get("without", [])
        return [m for m in self.models if not {*m, self.source(m.method)}.intersection(without)]

    def view(self, method: str) -> Entry:
        """Say whose records a method reads, and up to which round: `joint-1alt` reads `joint`'s."""
        entry = {} if method == NO_METHOD else self.catalog.look_up("methods", method)
        return entry.get("view", {"of": method, "last_round": None})

    def source(self, method: str) -> str:
        return self.view(method)["of"]

    def method(self, dataset: str, name: str) -> Entry:
        return self.methods[dataset, self.source(name)]

    def is_baseline(self, method: str) -> bool:
        return method != NO_METHOD and self.catalog.look_up("methods", method)["baseline"]

    def is_stored(self, dataset: str, name: str) -> bool:
        """Tell whether one set of graphs serves every split and seed."""
        method = self.method(dataset, name)
        return method["stored"] and not parameters(method).names & {*LABELS, "seed"}

    def learns_from_labels(self, dataset: str, name: str) -> bool:
        return bool(parameters(self.method(dataset, name)).names & LABELS)

    def is_screened(self, dataset: str, model: Pairing) -> bool:
        """Tell whether a model's classifier is the one that runs on each of its candidates."""
        method, classifier = model
        return method != NO_METHOD and classifier == self.method(dataset, method)["screen"]

    def has_own_job(self, dataset: str, classifier: str) -> bool:
        """Tell whether the rule `gcn` trains it: any entry of its function may ask for that."""
        own, entries = self.classifiers[dataset, classifier], self.config["catalog"]["classifiers"]
        asking = (entry["function"] for entry in entries.values() if entry.get("own_job"))
        return own["function"] in asking or bool(self.resources(own))

    def resources(self, entry: Entry) -> dict[str, Any]:
        """Return what an entry's jobs ask a cluster for. One that is given a GPU asks for it."""
        asked, device = entry.get("resources", {}), self.config["device"]
        is_on_gpu = device.startswith("cuda") and device in entry.get("settings", {}).values()
        return {"gpu": 1} | asked if is_on_gpu and "gres" not in asked else asked

    def columns(self, run: Run) -> dict[str, Any]:
        """Name a run in the CSV files. Only a study with perturbations has columns for them."""
        names = Run._fields if self.perturbations else Run._fields[:-2]
        return {name: getattr(run, name) for name in names}

    def entries(self) -> dict[str, list[tuple[str, Entry]]]:
        """Return the entries in use with their names, a data set's changed ones included."""
        return {
            "datasets": [*self.datasets.items()],
            "features": [*self.features.items()],
            "splits": [*self.splits.items()],
            "perturbations": [(key[1], entry) for key, entry in self.perturbations.items()],
            "methods": [(key[1], entry) for key, entry in sorted(self.methods.items())],
            "classifiers": [(key[1], entry) for key, entry in sorted(self.classifiers.items())],
        }

    def roles(self) -> dict[str, Any]:
        """Return what the tables and figures need to know of the catalog."""
        methods, datasets = dict.fromkeys(m.method for m in self.models), self.datasets.items()
        named = [pair for pairs in self.entries().values() for pair in pairs]
        named += [(m, self.catalog.look_up("methods", m)) for m in methods if m != NO_METHOD]
        return {
            "toys": [name for name, entry in datasets if entry["toy"]],
            "baselines": [method for method in methods if self.is_baseline(method)],
            "by_roc_auc": [name for name, entry in datasets if entry.get("measure") == "roc_auc"],
            "labels": {name: entry["label"] for name, entry in named if "label" in entry},
            "grids": [
                [dataset, *model, self._grid(dataset, model)]
                for dataset in self.datasets
                for model in self.models_of(dataset)
            ],
        }

    def pictured_run(self, wanted: Entry | str) -> Run | None:
        """Return the run that a figure asks for. The showcase falls back on any real data set."""
        wanted = wanted if isinstance(wanted, dict) else {}
        runs = [run for run in self.runs if run.dataset == wanted.get("dataset")]
        if not runs and wanted == self.config.get("showcase", {}):
            runs = [run for run in self.runs if not self.datasets[run.dataset]["toy"]]
        split = f"{BY_RATIO}{wanted.get('unlabeled')}"
        return min(runs, key=lambda run: run.split != split, default=None)

    def _grid(self, dataset: str, model: Pairing) -> Entry:
        own = {} if model.method == NO_METHOD else self.method(dataset, model.method)["grid"]
        return own | self.classifiers[dataset, model.classifier]["grid"]

    def _runs(self, dataset: str) -> list[Run]:
        chosen = self.config | self.datasets[dataset]
        for kind in ("methods", "classifiers"):
            for name in self.datasets[dataset][kind]:
                self.catalog.look_up(kind, name)
        catalog = self.config["catalog"]
        known = [*catalog["methods"], *catalog["classifiers"]]
        if unknown := [name for name in chosen.get("without", []) if name not in known]:
            raise InputError(
                f"catalog.datasets.{dataset}.without: {unknown[0]!r} is no method or classifier."
                + did_you_mean(unknown[0], known)
            )
        splits = [*(f"{BY_RATIO}{ratio}" for ratio in chosen["unlabeled"]), *chosen["splits"]]
        if self.loop:
            splits = [""]  # a loop picks its own labels
        if not splits:
            raise InputError(f"{dataset} has no split: `unlabeled` and `splits` are both empty.")
        perturbations = [key[1:] for key in self.perturbations if key[0] == dataset]
        return [
            Run(dataset, features, split, seed, *perturbation)
            for perturbation in [(UNPERTURBED, 0.0), *perturbations]
            for features in chosen["features"]
            for split in splits
            for seed in chosen["seeds"]
        ]

    def _split(self, name: str) -> Entry:
        if name in self.config["catalog"]["splits"] or not name.startswith(BY_RATIO):
            return self.catalog.checked("splits", name)
        ratio = float(name.removeprefix(BY_RATIO))
        return {"function": "jointgraph.data.splits:by_ratio", "settings": {"unlabeled": ratio}}

    def _refuse_grids(self, dataset: str, split: str) -> None:
        without = self.datasets[dataset].get("without", [])
        for kind, entries in ("methods", self.methods), ("classifiers", self.classifiers):
            for name in sorted(name for d, name in entries if d == dataset and name not in without):
                for key, values in entries[dataset, name]["grid"].items():
                    if len(values) > 1:
                        raise InputError(
                            f"catalog.{kind}.{name} has {len(values)} values of {key}, but the "
                            f"split {split} has no validation labels to choose by. Give every grid "
                            "one value, as studies/few-labels.yaml does, or use another split."
                        )

    def _models(self) -> list[Pairing]:
        takes = {
            name: parameters(self.catalog.look_up("classifiers", name)).names
            for name in self.config["classifiers"]
        }
        on_graphs = [name for name in takes if "graph" in takes[name]]
        models = [
            Pairing(method, classifier)
            for method in self.config["methods"]
            if method != NO_METHOD
            for classifier in self.catalog.look_up("methods", method).get("classifiers", on_graphs)
        ]
        models += [
            Pairing(NO_METHOD, name) for name in takes if not takes[name] & {"graph", "scores"}
        ]
        if not models:
            raise InputError("There is nothing to run: the classifiers need at least one method.")
        return models


def _as_entry(loop: Entry) -> Entry:
    as_entry = loop.keys() & {"function", "settings"}
    if as_entry and as_entry != loop.keys():
        raise InputError("loop has `rows`, `batch` and `rounds`, or a `function` and `settings`.")
    return loop if as_entry else {"function": LABELING_LOOP, "settings": loop}


def _has_validation(split: Entry) -> bool:
    """Go by the entry's word, or else by what the library's own ways to split are known to do."""
    module, function = split["function"].split(":")
    built_in = function if module.startswith("jointgraph.data.") else None
    if built_in in ("by_count", "per_class"):
        return bool(split.get("settings", {}).get("validation"))
    return split.get("validation", built_in != "by_domain")
