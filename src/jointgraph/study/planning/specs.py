"""Each job's slice of the config, as JSON for its script.

A spec holds only what the job's result depends on, and a fingerprint of the code that it runs.
Snakemake reruns a job when its spec changes, so an edit reruns the jobs that it affects.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jointgraph.data.checksums import file_checksum
from jointgraph.study import grid
from jointgraph.study.entries import Entry, Spec
from jointgraph.study.grid import Point
from jointgraph.study.planning.catalog import function_file, parameters
from jointgraph.study.planning.layout import Layout, Wildcards, run_of
from jointgraph.study.planning.source_code import fingerprint, own_modules, stamp
from jointgraph.study.planning.study import NO_METHOD, Pairing

MACHINE_KEYS = ("data_dir", "cache_dir")
"""Settings that say where files lie, not what they hold."""


class Specs:
    """One method for each script, named after it."""

    def __init__(self, layout: Layout, scripts: Path) -> None:
        self.layout, self.study, self.scripts = layout, layout.study, scripts

    def fetch(self, w: Wildcards) -> str:
        return json.dumps(self.layout.source_of(w))  # the checksum fixes the result, not the code

    def load(self, w: Wildcards) -> str:
        entry = self._call(self.study.datasets[w.dataset])
        return self._spec("load", dataset=entry | self._measure(w))

    def featurize(self, w: Wildcards) -> str:
        entry = self.study.features[w.features]
        reads_texts = "texts" in parameters(entry).names
        return self._spec("featurize", featuriser=self._call(entry) | {"reads_texts": reads_texts})

    def split(self, w: Wildcards) -> str:
        return self._spec("split", split=self._call(self.study.splits[w.split]))

    def perturb(self, w: Wildcards) -> str:
        entry = self.layout.entry("perturbations", w)
        planned = {key: entry[key] for key in ("level", "needs_graph")}
        return self._spec("perturb", perturbation=self._call(entry) | planned)

    def build_graph(self, w: Wildcards) -> str:
        points = self.layout.batches[w.dataset, w.method][w.batch]
        return self._spec("build_graph", method=self._method(w) | {"graphs": []}, points=points)

    def screen(self, w: Wildcards) -> str:
        method = self.study.method(w.dataset, w.method)
        return self._spec(
            "screen",
            method=self._method(w) | {"patience": method["patience"]},
            points=self.layout.batches[w.dataset, w.method][w.batch],
            classifier=self._classifier(w, method["screen"]),
        )

    def shortlist(self, w: Wildcards) -> str:
        screened = Pairing(w.method, self.study.method(w.dataset, w.method)["screen"])
        size = self.study.classifiers[w.dataset, w.classifier]["shortlist"]
        return self._spec("shortlist", size=size, model=self._candidates(w, screened))

    def classify(self, w: Wildcards) -> str:
        method = None if w.method == NO_METHOD else self._remaker(w)
        points = self.layout.tuned[w.dataset, w.method, w.classifier][w.tuned]
        return self._spec(
            "classify", method=method, classifier=self._classifier(w, w.classifier, points)
        )

    def select(self, w: Wildcards) -> str:
        models = [
            self._candidates(w, model) | {"baseline": self.study.is_baseline(model.method)}
            for model in self.study.models_of(w.dataset)
        ]
        return self._spec("select", models=models)

    def score(self, w: Wildcards) -> str:
        return self._spec("score", run=self.study.columns(run_of(w)), models=self._models(w))

    def export_run(self, w: Wildcards) -> str:
        return self._spec("export_run", models=self._models(w))

    def significance(self, w: Wildcards) -> str:
        return self._spec("significance", runs=[*map(self.study.columns, self.study.runs)])

    def merge(self, w: Wildcards) -> str:
        return self._spec("merge", runs=[*map(self.study.columns, self.study.runs)])

    def snapshot(self, w: Wildcards) -> str:
        return self._spec("snapshot", method=self._remaker(w), name=w.method)

    def table(self, w: Wildcards) -> str:
        entry = self.layout.entry("tables", w)
        text = {key: entry[key] for key in ("title", "caption")}
        config, roles = self.study.config, self.study.roles()
        latex = {"study": config["study"], "booktabs": config.get("booktabs", False)}
        return self._spec("table", table=self._call(entry) | text, roles=roles, latex=latex)

    def figure(self, w: Wildcards) -> str:
        run, methods = self.layout.pictured(w.name)
        return self._spec(
            "figure",
            figure=self._call(self.layout.entry("figures", w)),
            roles=self.study.roles(),
            run=run and run._asdict(),
            methods=methods,
        )

    def label(self, kind: str) -> Callable[[Wildcards], dict[str, str]]:
        """Name a "Table" or a "Figure" in Snakemake's own report."""
        return lambda w: {kind: self.layout.entry(f"{kind.lower()}s", w)["title"]}

    def caption(self, kind: str) -> Callable[[Wildcards], str]:
        return lambda w: self.layout.entry(kind, w)["caption"]

    def provenance(self, w: Wildcards) -> str:
        study = self.study
        config = {
            k: v for k, v in study.config.items() if k not in (*MACHINE_KEYS, "preload", "catalog")
        }
        if study.loop:
            config = {key: config[key] for key in ("study", "datasets", "seeds", "loop")}
        names = {
            "perturbations": [name for _, name, _ in study.perturbations],
            "methods": sorted({m for m, _ in study.models} | {m for _, m in study.methods}),
        }
        used = {"datasets": study.datasets, "features": study.features, "splits": study.splits}
        for kind in names:
            used[kind] = {n: study.catalog.look_up(kind, n) for n in names[kind] if n != NO_METHOD}
        used["classifiers"] = {
            name: study.catalog.checked("classifiers", name)
            for _, name in sorted(study.classifiers)
        }
        config["catalog"] = used
        return self._spec("provenance", config=config, modules=self._own_modules())

    def page(self, w: Wildcards) -> str:
        exhibits = {
            kind: [
                {"name": name, "title": e["title"], "caption": e["caption"]}
                for name, e in entries.items()
            ]
            for kind, entries in self.layout.exhibits.shown.items()
        }
        protocol, labels = self.study.config.get("protocol"), self.study.roles()["labels"]
        return self._spec("page", **exhibits, protocol=protocol, labels=labels)

    def label_loop(self, w: Wildcards) -> str:
        run = {"dataset": w.dataset, "features": w.features, "seed": int(w.seed)}
        return self._spec("label_loop", run=run, loop=self.study.loop)

    def _own_modules(self) -> dict[str, str]:
        """Return the checksum of each of the user's modules that the study calls or imports."""
        entries = [entry for pairs in self.layout.entries().values() for _, entry in pairs]
        files = map(function_file, filter(None, [*entries, self.study.loop]))
        return {name: file_checksum(file) for name, file in own_modules(*files).items()}

    def _measure(self, w: Wildcards) -> Entry:
        return {"measure": self.study.datasets[w.dataset].get("measure", "accuracy")}

    def _candidates(self, w: Wildcards, model: Pairing) -> Spec:
        """Say which records a model is chosen from."""
        method, classifier = model
        screened = self.study.is_screened(w.dataset, model)
        return {
            **model._asdict(),
            "records": self.layout.records(w, model),
            "last_round": self.study.view(method)["last_round"],
            "grid": self.study.method(w.dataset, method)["grid"] if screened else None,
            "tuned": None if screened else self.study.classifiers[w.dataset, classifier]["grid"],
        }

    def _models(self, w: Wildcards) -> list[Spec]:
        """Add how to make each model's candidates again."""
        return [
            self._candidates(w, model)
            | {"maker": None if model.method == NO_METHOD else self._remaker(w, model.method)}
            for model in self.study.models_of(w.dataset)
        ]

    def _call(self, entry: Entry) -> Entry:
        files, named = self.layout.files(entry), entry.get("files", {})
        own = [files[name] for name in files if named[name] not in self.study.catalog.sources]
        return {
            "function": entry["function"],
            "files": files,
            "settings": entry.get("settings", {}),
            "stamps": [stamp(Path(file).absolute()) for file in own],
        }

    def _method(self, w: Wildcards, name: str | None = None) -> Entry:
        source = self.study.source(name or w.method)
        graphs = self.layout.stored_graphs(w, source)
        return self._call(self.study.method(w.dataset, source)) | {"name": source, "graphs": graphs}

    def _remaker(self, w: Wildcards, name: str | None = None) -> Entry:
        """A later job that makes a method's candidate again has not asked for its GPU."""
        method, device = self._method(w, name), self.study.config["device"]
        settings = {key: "cpu" if x == device else x for key, x in method["settings"].items()}
        return method | {"settings": settings}

    def _classifier(self, w: Wildcards, name: str, points: list[Point] | None = None) -> Entry:
        entry = self.study.classifiers[w.dataset, name]
        whole_grid = entry["grid"] if entry["whole_grid"] else None
        tuning = {"points": points or grid.points_of(entry), "whole_grid": whole_grid}
        return self._call(entry) | {"name": name} | tuning | self._measure(w)

    def _spec(self, script: str, **parts: Any) -> str:
        called = [part for part in parts.values() if isinstance(part, dict) and "function" in part]
        code = fingerprint(self.scripts / f"{script}.py", *map(function_file, called))
        return json.dumps({**parts, "code": code})
