"""Where a study's files lie, and which of them each job reads."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from jointgraph.files import write_json
from jointgraph.study import grid
from jointgraph.study.bundle import ROOT
from jointgraph.study.entries import UNPERTURBED, Entry
from jointgraph.study.planning.catalog import READ_SOURCES
from jointgraph.study.planning.exhibits import Exhibits
from jointgraph.study.planning.study import NO_METHOD, Pairing, Run, Study

Wildcards: TypeAlias = Any

SCORE_FILES = ("scores.csv", "loop.csv")
"""An older folder of a loop has only the second."""


class Layout:
    """The attributes are Snakemake patterns; the methods are input functions."""

    def __init__(self, study: Study) -> None:
        self.study, self.exhibits = study, Exhibits(study)
        self.root = root = f"results/{study.config['study']}"
        self.published = f"results/published/{study.config['study']}"
        self.source = root + "/sources/{file}"
        self.inputs = root + "/data/{dataset}/inputs.npz"
        self.labels = root + "/data/{dataset}/labels.npz"
        self.size = root + "/data/{dataset}/size.json"
        self.features = root + "/features/{dataset}/{features}.npz"
        self.known = root + "/splits/{dataset}/{split}/seed={seed}/known.npz"
        self.test = root + "/splits/{dataset}/{split}/seed={seed}/test.npz"
        self.graphs = root + "/graphs/{dataset}/{features}/{method}/{batch}.npz"
        # Empty for an unperturbed run, and like /add-edges=0.5 for the others.
        perturbation = "{perturbation}" if study.perturbations else ""
        run = root + "/runs/{dataset}/{features}/{split}" + perturbation + "/seed={seed}"
        self.perturbed = run + "/perturbed.npz"
        self.screened = run + "/{method}/screened/{batch}.npz"
        self.alternated = run + "/{method}/alternated/{batch}.npz"
        self.shortlist = run + "/{method}/{classifier}.shortlist.json"
        self.classified = run + "/{method}/classified/{classifier}/{tuned}.npz"
        self.gcn = run + "/{method}/gcn/{classifier}/{tuned}.npz"
        self.export = run + "/export"
        self.snapshot = run + "/{method}/snapshot.npz"
        self.selected = run + "/selected.json"
        self.graded = run + "/graded.json"
        self.predictions = run + "/predictions.csv"
        self.scores, self.significance, rounds, candidates = self.results = [
            f"{root}/{name}.csv" for name in ("scores", "significance", "rounds", "candidates")
        ]
        self.merged = [self.scores, rounds, candidates]
        if study.loop:
            self.graded = root + "/loops/{dataset}/{features}/seed={seed}.json"
            self.results, self.merged = [self.scores], [self.scores, root + "/loop.csv"]
        self.page = root + "/report/index.html"
        self.table = root + "/tables/{name}"
        self.figure = root + "/figures/{name}"
        self._cuts_file = Path(root, "batches.json")
        self._cuts: dict[str, list[list[str]]] = {}
        with suppress(OSError, ValueError):  # without it, the grids are cut afresh
            self._cuts = json.loads(self._cuts_file.read_bytes())
        self.batches = {
            key: grid.batches(
                grid.points_of(method),
                study.config["points_per_job"],
                self._cuts.get(self._cut(*key), []),
            )
            for key, method in study.methods.items()
        }
        self.tuned = {
            (dataset, *model): self._classifier_batches(dataset, model)
            for dataset in study.datasets
            for model in study.models_of(dataset)
            if not study.is_screened(dataset, model)
        }
        """The batches of each classifier's grid, for each data set and method."""

    def remember_batches(self) -> None:
        """Note how the grids were cut, so that a later run with more values keeps these jobs."""
        cuts = {
            self._cut(*key): [list(map(grid.point_name, batch)) for batch in batches.values()]
            for key, batches in sorted([*self.batches.items(), *self.tuned.items()])
        }
        write_json(self._cuts_file, self._cuts | cuts)

    def published_scores(self) -> str:
        """This folder's own if it has published any, or else those that ship with jointgraph."""
        files = [root / self.published / name for root in (Path(), ROOT) for name in SCORE_FILES]
        return str(next(filter(Path.exists, files), files[0]))

    def log(self, output: str) -> str:
        return self._beside("logs", output) + ".log"

    def benchmark(self, output: str) -> str:
        return self._beside("benchmarks", output) + ".tsv"

    def files(self, entry: Entry) -> dict[str, str]:
        """Return the path of each file that an entry reads: a fetched source, or the user's own."""
        sources = self.study.catalog.sources
        return {
            name: self.source.format(file=sources[file]["file"])
            if file in sources
            else str(Path(file).expanduser())
            for name, file in entry.get("files", {}).items()
        }

    def entry(self, kind: str, w: Wildcards) -> Entry:
        """Return the job's entry of that kind."""
        study = self.study
        match kind:
            case "datasets":
                return study.datasets[w.dataset]
            case "features":
                return study.features[w.features]
            case "splits":
                return study.splits[w.split]
            case "perturbations":
                run = run_of(w)
                return study.perturbations[run.dataset, run.perturbation, run.level]
            case "classifiers":
                return study.classifiers[w.dataset, w.classifier]
        return self.exhibits.shown[kind][w.name]

    def files_of(self, kind: str) -> Callable[[Wildcards], list[str]]:
        return lambda w: list(self.files(self.entry(kind, w)).values())

    def all_files(self) -> list[str]:
        return sorted({path for entry in self._readers() for path in self.files(entry).values()})

    def source_of(self, w: Wildcards) -> Entry:
        """Return the source of a fetched file. One that is not in use may have the same name."""
        used = {file for entry in self._readers() for file in entry.get("files", {}).values()}
        sources = self.study.catalog.sources
        named = [name for name in sources if sources[name]["file"] == w.file]
        return sources[max(named, key=used.__contains__)]

    def seen(self, w: Wildcards) -> str:
        """The labels that a run's learners see, with any inputs that a perturbation changed."""
        return _fill(self.perturbed if _is_perturbed(w) else self.known, w)

    def stored_graphs(self, w: Wildcards, method: str | None = None) -> list[str]:
        """The job's own batch of graphs, or all of the method's. None if it builds them itself."""
        source = self.study.source(method or w.method)
        if source == NO_METHOD or _is_perturbed(w) or not self.study.is_stored(w.dataset, source):
            return []
        batches = [w.batch] if hasattr(w, "batch") else self.batches[w.dataset, source]
        return [_fill(self.graphs, w, method=source, batch=batch) for batch in batches]

    def all_stored_graphs(self, w: Wildcards) -> list[str]:
        return sorted(
            {p for m, _ in self.study.models_of(w.dataset) for p in self.stored_graphs(w, m)}
        )

    def screened_batches(self, w: Wildcards, method: str | None = None) -> list[str]:
        source = self.study.source(method or w.method)
        learns = self.study.learns_from_labels(w.dataset, source)
        return [
            _fill(self.alternated if learns else self.screened, w, method=source, batch=batch)
            for batch in self.batches[w.dataset, source]
        ]

    def shortlist_if_any(self, w: Wildcards) -> list[str]:
        return [] if w.method == NO_METHOD else [_fill(self.shortlist, w)]

    def records(self, w: Wildcards, model: Pairing) -> list[str]:
        if self.study.is_screened(w.dataset, model):
            return self.screened_batches(w, model.method)
        own_job = self.study.has_own_job(w.dataset, model.classifier)
        return [
            _fill(self.gcn if own_job else self.classified, w, **model._asdict(), tuned=batch)
            for batch in self.tuned[w.dataset, *model]
        ]

    def all_records(self, w: Wildcards) -> list[str]:
        models = self.study.models_of(w.dataset)
        return list(dict.fromkeys(path for model in models for path in self.records(w, model)))

    def of_all_runs(self, pattern: str) -> list[str]:
        return [pattern.format(**_wildcards(run)) for run in self.study.runs]

    def pictured(self, figure: str) -> tuple[Run | None, list[str]]:
        snapshots = self.exhibits.shown["figures"][figure].get("snapshots")
        if not snapshots:
            return None, []
        return self.study.pictured_run(snapshots["run"]), snapshots["methods"]

    def snapshots(self, w: Wildcards) -> list[str]:
        run, methods = self.pictured(w.name)
        return [self.snapshot.format(**_wildcards(run), method=m) for m in methods] if run else []

    def pictured_labels(self, w: Wildcards) -> list[str]:
        run, _ = self.pictured(w.name)
        return [self.labels.format(dataset=run.dataset)] if run else []

    def of_exhibits(self, kind: str, *endings: str) -> list[str]:
        names = self.exhibits.shown[kind]
        return [f"{self.root}/{kind}/{name}{ending}" for name in names for ending in endings]

    def exhibit_files(self) -> dict[str, list[str]]:
        """Return the files that go by each name. A table and a figure may share one."""
        files: dict[str, list[str]] = {}
        for file in [*self.of_exhibits("tables", ".md"), *self.of_exhibits("figures", ".png")]:
            files.setdefault(Path(file).stem, []).append(file)
        return files

    def entries(self) -> dict[str, list[tuple[str, Entry]]]:
        """Do as `Study.entries`, with the tables and figures that are shown."""
        return self.study.entries() | {k: [*v.items()] for k, v in self.exhibits.shown.items()}

    def _readers(self) -> list[Entry]:
        return [entry for kind in READ_SOURCES for _, entry in self.study.entries()[kind]]

    def _classifier_batches(self, dataset: str, model: Pairing) -> dict[str, list[grid.Point]]:
        """A job takes `points_per_job` pairs of a graph and a grid point, or else one point."""
        entry, graphs = self.study.classifiers[dataset, model.classifier], 1
        if entry["whole_grid"]:
            return {"all": grid.points(entry["grid"])}
        if model.method != NO_METHOD:
            graphs = len(grid.points_of(self.study.method(dataset, model.method)))
            graphs = graphs if entry["shortlist"] == "all" else min(graphs, entry["shortlist"])
        size = max(1, self.study.config["points_per_job"] // graphs)
        return grid.batches(
            grid.points_of(entry), size, self._cuts.get(self._cut(dataset, *model), [])
        )

    def _cut(self, *names: str) -> str:
        return "/".join([*names, str(self.study.config["points_per_job"])])

    def _beside(self, folder: str, output: str) -> str:
        path = output.replace(self.root, f"{self.root}/{folder}", 1)
        return path.removesuffix(".npz").removesuffix(".json")


def run_of(w: Wildcards) -> Run:
    run = Run(w.dataset, w.features, w.split, int(w.seed))
    if not _is_perturbed(w):
        return run
    name, level = w.perturbation.removeprefix("/").split("=")
    return run._replace(perturbation=name, level=float(level))


def _wildcards(run: Run) -> dict[str, Any]:
    folder = "" if run.perturbation == UNPERTURBED else f"/{run.perturbation}={run.level}"
    return run._asdict() | {"perturbation": folder}


def _is_perturbed(w: Wildcards) -> bool:
    return bool(getattr(w, "perturbation", ""))


def _fill(pattern: str, w: Wildcards, **changes: str) -> str:
    return pattern.format(**{**dict(w.items()), **changes})
