"""Which of the listed tables and figures a study can show, and what it lacks for the others."""

import math

from jointgraph.study.entries import NO_METHOD, UNPERTURBED, Entry
from jointgraph.study.planning.study import LABELING_LOOP, Run, Study

KINDS = ("tables", "figures")
PLAIN_WORDS = {"datasets": "data sets", "points": "grid points"}


def _needs(exhibit: Entry) -> Entry:
    """An exhibit of one method needs the model that its settings name, in place of that method."""
    needs, settings = exhibit.get("needs", {}), exhibit.get("settings", {})
    for key in ("classifier", "method"):
        if "method" in needs and key in settings:
            return {k: v for k, v in needs.items() if k != "method"} | {key: settings[key]}
    return needs


class Exhibits:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.left_out: dict[str, dict[str, str]] = {}
        """For each kind and name, what the exhibit needs."""
        self.shown = {kind: self._shown(kind) for kind in KINDS}

    def _shown(self, kind: str) -> dict[str, Entry]:
        study = self.study
        entries = {name: study.catalog.checked(kind, name) for name in study.config[kind]}
        self.left_out[kind] = {
            n: lack for n, entry in entries.items() if (lack := self._lack(entry))
        }
        shown = {name: entry for name, entry in entries.items() if name not in self.left_out[kind]}
        if study.perturbations:
            return self._with_perturbations(kind, shown)
        if shown or not study.loop or study.loop["function"] != LABELING_LOOP:
            return shown
        # The default lists are for methods, so the loop falls back on all that was made for it.
        return {name: study.catalog.checked(kind, name) for name in self._needing(kind, "loop")}

    def _with_perturbations(self, kind: str, shown: dict[str, Entry]) -> dict[str, Entry]:
        """Say which exhibits leave the perturbed runs out, and see that one shows them."""
        showing = self._needing(kind, "perturbations")
        for name in shown.keys() - showing:
            shown[name]["caption"] += " Only the unperturbed runs count."
        added = [] if shown.keys() & showing else showing[:1]
        return shown | {name: self.study.catalog.checked(kind, name) for name in added}

    def _needing(self, kind: str, need: str) -> list[str]:
        catalog = self.study.config["catalog"][kind]
        return [name for name in catalog if catalog[name].get("needs", {}).get(need)]

    def _lack(self, exhibit: Entry) -> str | None:
        study, needs = self.study, _needs(exhibit)
        if needs.get("loop", False) != bool(study.loop):
            return "a study without a loop" if study.loop else "a loop"
        # A method's rounds are recorded under the classifier that screens them, and no other.
        screens = {(source, method["screen"]) for (_, source), method in study.methods.items()}
        screened = {m for m in study.models if (study.source(m.method), m.classifier) in screens}
        traced = {model.method for model in screened}
        snapshots = exhibit.get("snapshots", {})
        for method in [needs.get("method"), *snapshots.get("methods", [])]:
            if method and method not in traced:
                return f"the method {method}, under the classifier that screens it"
        if needs.get("classifier") not in (None, *(model.classifier for model in study.models)):
            return f"the classifier {needs['classifier']}"
        if snapshots:
            if (pictured := study.pictured_run(snapshots["run"])) is None:
                return "the data set that it pictures"
            run = {m for m, _ in screened.intersection(study.models_of(pictured.dataset))}
            if not run.issuperset(snapshots["methods"]):
                return f"{' and '.join(snapshots['methods'])} on {pictured.dataset}"
        if not (runs := [run for run in study.runs if self._fits(run, needs)]):
            keys = [key for key in needs if key not in ("loop", "several")]
            return "a run with " + " and ".join(f"{key}: {needs[key]}" for key in keys)
        counts = self._counts(runs, needs.get("method"))
        few = [PLAIN_WORDS.get(name, name) for name in needs.get("several", []) if counts[name] < 2]
        return f"two or more {' and '.join(few)}" if few else None

    def _fits(self, run: Run, needs: Entry) -> bool:
        models = self.study.models_of(run.dataset)
        return (
            needs.get("toy") in (None, self.study.datasets[run.dataset]["toy"])
            and run.dataset in needs.get("datasets", [run.dataset])
            and run.split in needs.get("splits", [run.split])
            and (run.perturbation != UNPERTURBED or not needs.get("perturbations"))
            and needs.get("method") in (None, *(model.method for model in models))
            and needs.get("classifier") in (None, *(model.classifier for model in models))
        )

    def _counts(self, runs: list[Run], method: str | None) -> dict[str, int]:
        """Count what an exhibit may need several of. Each is the most that one data set has."""
        study, datasets = self.study, {run.dataset for run in runs}
        models = [model for model in study.models if method in (None, model.method)]
        entries = [study.method(d, m) for d in datasets for m, _ in models if m != NO_METHOD]
        if method is None:
            entries += [study.classifiers[d, name] for d in datasets for _, name in models]
        return {
            "datasets": len(datasets),
            "splits": max(len({r.split for r in runs if r.dataset == name}) for name in datasets),
            "seeds": max(len({r.seed for r in runs if r.dataset == name}) for name in datasets),
            "models": len(study.models),
            "points": max((math.prod(map(len, e["grid"].values())) for e in entries), default=1),
            "rounds": max((e.get("settings", {}).get("rounds", 2) for e in entries), default=1),
        }

    def warnings(self, defaults: Entry) -> list[str]:
        """The default lists hold more than any one study shows, so only its own lists count."""
        return [
            f"Warning: The {kind[:-1]} {name} is left out, since it needs {lack}."
            for kind in KINDS
            if self.study.config[kind] != defaults[kind]
            for name, lack in self.left_out[kind].items()
        ]
