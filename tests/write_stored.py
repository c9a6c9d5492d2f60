"""Write the stored files that the tests open, with the release that is on PYTHONPATH.

    git archive COMMIT src | tar -x -C OLD && PYTHONPATH=OLD/src python tests/write_stored.py 5

The number is that release's format of model.npz, or 0 for its project.sqlite alone.
It works in a scratch folder and then deletes that, so every path in the files leads nowhere, as
on another computer.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

from jointgraph import JointGraphClassifier
from jointgraph.cli.main import main
from jointgraph.estimator.storage import VERSION, to_arrays
from jointgraph.files import write_arrays

TESTS, SCRATCH = Path(__file__).absolute().parent, Path("/tmp/stored")
FORMAT = int(sys.argv[1])
CLI = TESTS / f"cli/format_{FORMAT}"


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def run(command):
    assert main([*command.split(), "--quiet"]) == 0


def keep(folder, *names):
    (CLI / folder).mkdir(parents=True, exist_ok=True)
    for name in names or {path.name for path in Path(folder).glob("[!.]*")} - {"report.html"}:
        shutil.copy(Path(folder, name), CLI / folder)


def model(folder, options, new, with_new=""):
    run(f"label {options} --out {folder}")
    run(f"predict {folder} {new} {with_new} --probabilities --out {folder}/new-rows.csv")
    keep(folder, "model.npz", "new-rows.csv")


def tables():
    tickets = read(TESTS.parent / "examples/tickets.csv")
    tickets["id"] = [str(20250106000001 + row) for row in tickets.index]
    tickets["text"] = tickets.text.str[:45]
    labeled, others = tickets[tickets.label != ""], tickets[tickets.label == ""]
    table = pd.concat([labeled[:30], others[:30]]).sort_index()
    table.to_csv("tickets.csv", index=False)
    rng = np.random.default_rng(0)
    wide = pd.concat([table, others[30:40]])
    wide["size"] = rng.normal(size=70).round(2)
    wide["place"] = [*map(str, rng.normal(size=(70, 3)).round(2).tolist())]
    wide[:60].to_csv("wide.csv", index=False)
    wide[60:].to_csv("new.csv", index=False)
    Path("classes.txt").write_text("billing: fee\nbug: crash\naccount: login\ndelivery: parcel\n")
    shutil.copytree(TESTS.parent / "examples/wiki", "wiki")
    pages, links = read("wiki/pages.csv")[:100], read("wiki/links.csv")
    pages.to_csv("wiki/pages.csv", index=False)
    links[links.isin([*pages.page]).all(axis=1)].to_csv("wiki/links.csv", index=False)


def rounds():
    """The second round corrects one label and adds the first six by priority."""
    run("label tickets.csv --label label --ignore channel --seed 3 --out first")
    rows = read("first/predictions.csv")
    chosen = rows.review_priority.isin([*"123456"])
    rows.loc[chosen, "label"] = rows.predicted_label
    rows.loc[1, "label"] = "billing"
    rows.to_csv("first/predictions.csv", index=False)
    run("label first/predictions.csv --label label --out two-rounds")
    keep("two-rounds")
    shutil.copy("tickets.csv", CLI)


def pending():
    """A review is killed after it has labeled the last three open rows and corrected row 2."""
    run("label tickets.csv --label label --out pending")
    command = [sys.executable, "-u", "-m", "jointgraph", "review", "pending", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as review:
        address = next(line for line in review.stdout if "http://" in line).split()[-1]
        labels = read("tickets.csv").label
        given = dict(zip(labels.index[labels == ""][-3:], ["bug", "1.10", "Accès"], strict=True))
        for row, name in (given | {1: "billing"}).items():
            body = json.dumps({"row": int(row), "label": name, "shown": labels[row]}).encode()
            headers = {"Origin": address.rsplit("/", 2)[0], "Content-Type": "application/json"}
            urlopen(Request(address + "label", body, headers))
        review.kill()
    keep("pending")


def record():
    """Two rounds by the queue, of which the second passes over an audit row and adds two rows."""
    run("label tickets.csv --label label --ignore channel --seed 3 --out record")
    rows = read("record/predictions.csv")
    rows.loc[rows.review_priority.isin([*"134567"]), "label"] = rows.predicted_label
    rows.to_csv("record/predictions.csv", index=False)
    read("new.csv")[:2].drop(columns=["size", "place"]).to_csv("more.csv", index=False)
    run("label record --add more.csv")
    (folder := TESTS / "project/format_1").mkdir()
    for name in "project.sqlite", "predictions.csv", "summary.json":
        shutil.copy(Path("record", name), folder)


def pictures():
    import transformers

    transformers.set_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 8}
    config = transformers.Dinov2Config(**sizes, image_size=16, initializer_range=0.5)
    transformers.Dinov2Model(config).save_pretrained("image-encoder")
    square = {"size": {"shortest_edge": 16}, "crop_size": {"height": 16, "width": 16}}
    transformers.BitImageProcessor(**square).save_pretrained("image-encoder")
    rng = np.random.default_rng(0)
    for name, colour in {"red": [190, 30, 30], "blue": [30, 30, 190]}.items():
        for number, folder in enumerate([f"photos/{name}"] * 6 + ["photos"] * 6 + ["new"] * 2):
            Path(folder).mkdir(parents=True, exist_ok=True)
            pixels = np.uint8(colour + rng.integers(60, size=(8, 8, 3)))
            Image.fromarray(pixels).save(f"{folder}/{name}-{number}.png")
    model("pictures", "photos --image-encoder image-encoder", "new")
    for folder, place in ("new", "pictures"), ("image-encoder", "image-encoder"):
        shutil.copytree(folder, CLI / place, dirs_exist_ok=True)


def more_kinds():
    """What format 6 has added: durations, tags, a code for gaps, and deep pictures."""
    rng, truth = np.random.default_rng(0), np.arange(50) % 2
    Path("scans").mkdir()
    for row, shade in enumerate(400 + 2000 * truth):
        Image.fromarray(np.uint16(shade + rng.integers(900, size=(4, 4)))).save(f"scans/{row}.png")
    columns = {"scan": [f"scans/{row}.png" for row in range(50)]}
    columns["took"] = [f"{1 + c}:{rng.integers(10, 60)}:00" for c in truth]
    columns["tags"] = ["|".join(rng.choice([*"pqrst"[c:]], 2, replace=False)) for c in truth]
    columns["size"] = np.where(np.arange(50) % 7, rng.normal(size=50).round(2), -999)
    table = pd.DataFrame(columns).assign(label=pd.Series(np.array([*"ab"])[truth[:24]]))
    table[:46].to_csv("more.csv", index=False)
    table[46:].to_csv("more-new.csv", index=False)
    encoder = TESTS / "cli/format_5/image-encoder"
    shutil.copytree(encoder, "image-encoder")
    model(
        "more-kinds",
        "more.csv --label label --image scan --image-encoder image-encoder",
        "more-new.csv",
    )
    (CLI / "more-kinds/scans").mkdir()
    for name in table.scan[46:]:
        shutil.copy(name, CLI / "more-kinds/scans")

    X = pd.DataFrame({0: rng.normal(size=50), 1: pd.Categorical(truth + 2 * (np.arange(50) % 3))})
    fitted = JointGraphClassifier(random_state=0).fit(X, np.where(np.arange(50) < 24, truth, -1))
    arrays = to_arrays(fitted) | {"new_rows": (new := X[:6].to_numpy(float))}
    arrays |= {
        "new_probabilities": fitted.predict_proba(new),
        "new_embedding": fitted.transform(new),
    }
    write_arrays(TESTS / f"estimator/format_{VERSION}/categories.npz", arrays, compress=True)


def tuned():
    import transformers

    words, rng = [*"abcdefghijklmnop"], np.random.default_rng(0)
    transformers.set_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=21, **sizes, intermediate_size=8, max_position_embeddings=16
    )
    transformers.BertModel(config).save_pretrained("text-encoder")
    Path("text-encoder/vocab.txt").write_text(
        "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    )
    texts = [" ".join([words[row % 2], *rng.choice(words[2:], 5)]) for row in range(70)]
    table = pd.DataFrame({"text": texts}).assign(label=pd.Series(["yes", "no"] * 20))
    table[:64].to_csv("texts.csv", index=False)
    table[64:].to_csv("new-texts.csv", index=False)
    model(
        "tuned",
        "texts.csv --label label --text text --encoder text-encoder --tune",
        "new-texts.csv",
    )
    for folder in "tuned/encoder", "text-encoder":
        shutil.copytree(folder, CLI / folder)


def hinted():
    rng, truth = np.random.default_rng(0), np.arange(46) % 3
    said = np.where(rng.random(46) < 0.8, truth, rng.integers(3, size=46))
    y = np.where((np.arange(46) < 24) & (truth < 2), truth, -1)
    texts, names = (
        [f"w{c} {'v' * rng.integers(1, 9)} one two" for c in truth],
        np.array([*"pqr", ""]),
    )
    table = pd.DataFrame({"text": texts, "llm": names[said], "label": names[y]})
    table[:40].to_csv("hinted.csv", index=False)
    table[40:].to_csv("hinted-new.csv", index=False)
    Path("rules.csv").write_text("phrase,class\nw0,p\n")
    options = "hinted.csv --label label --text text --hint llm --rules rules.csv"
    model("hints", options, "hinted-new.csv")

    X = rng.normal(size=(46, 3)) + np.eye(3)[truth]
    fitted = JointGraphClassifier(random_state=0).fit(X[:40], y[:40], hints=said[:40])
    arrays = to_arrays(fitted) | {"new_rows": X[40:], "new_hints": said[40:]}
    arrays["new_probabilities"] = fitted.predict_proba(X[40:], hints=said[40:])
    arrays["new_embedding"] = fitted.transform(X[40:])
    write_arrays(TESTS / f"estimator/format_{VERSION}/hints.npz", arrays, compress=True)


def tagged():
    rng = np.random.default_rng(0)
    Y = (rng.random((50, 3)) < 0.4).astype(int)
    X = rng.normal(size=(50, 4)) + 2 * Y @ np.eye(3, 4)
    cells = ["|".join(np.array([*"pqr"])[row == 1]) or "(none)" for row in Y[:30]]
    table = pd.DataFrame(X.round(2)).add_prefix("x").assign(label=pd.Series(cells))
    table[:44].to_csv("tagged.csv", index=False)
    table[44:].to_csv("tagged-new.csv", index=False)
    model("tags", "tagged.csv --label label", "tagged-new.csv")

    links = 1.0 * (rng.random((50, 44)) < 0.05 + 0.2 * Y @ Y[:44].T)
    Y[30:] = -1
    fitted = JointGraphClassifier(random_state=0).fit(X[:44], Y[:44], graph=links[:44])
    arrays = to_arrays(fitted) | {"new_rows": X[44:], "new_links": links[44:]}
    arrays["new_probabilities"] = fitted.predict_proba(X[44:], graph=links[44:])
    arrays["new_embedding"] = fitted.transform(X[44:])
    write_arrays(TESTS / f"estimator/format_{VERSION}/tags.npz", arrays, compress=True)


def estimators():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 4))
    truth = (X[:, 0] * X[:, 1] > 0).astype(int)
    y = np.where(np.arange(80) < 60, truth[:80], -1)
    links = sparse.csr_array(
        (rng.random((90, 80)) < 0.1) & (truth[:, None] == truth[:80]), dtype=float
    )
    for name, rows, graph in ("trees", X, None), ("graph", X, links), ("graph-alone", None, links):
        old, new = (None, None) if rows is None else (rows[:80], rows[80:])
        fitted = JointGraphClassifier(random_state=0)
        fitted.fit(old, y, graph=None if graph is None else graph[:80])
        linked = None if graph is None else graph[80:].toarray()
        arrays = {"new_rows": new, "new_links": linked}
        arrays["new_probabilities"] = fitted.predict_proba(new, graph=linked)
        arrays["new_embedding"] = None if new is None else fitted.transform(new)
        arrays = to_arrays(fitted) | {key: a for key, a in arrays.items() if a is not None}
        write_arrays(TESTS / f"estimator/format_{VERSION}/{name}.npz", arrays, compress=True)


if __name__ == "__main__":
    SCRATCH.mkdir()
    os.chdir(SCRATCH)
    if FORMAT == 6:
        more_kinds()
        tuned()
        hinted()
        tagged()
        sys.exit(shutil.rmtree(SCRATCH))
    tables()
    record() if FORMAT == 0 else rounds()
    if FORMAT >= 4:
        answers = "--accept 0.5 --balanced" * (FORMAT >= 5)
        model("all-kinds", f"wide.csv --label label --classes classes.txt {answers}", "new.csv")
        wiki = "wiki/pages.csv --label label --id page --links wiki/links.csv"
        model("links", wiki, "wiki/new-pages.csv", "--links wiki/new-links.csv")
        keep("links")
    if FORMAT >= 5:
        model("encoder", "tickets.csv --label label --encoder all-MiniLM-L6-v2", "new.csv")
        pictures()
        pending()
        estimators()
    shutil.rmtree(SCRATCH)
