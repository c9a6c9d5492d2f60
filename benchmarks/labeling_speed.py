"""Time what a person waits for while labeling, each beside what it should beat.

OMP_NUM_THREADS=1 python benchmarks/labeling_speed.py
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import requests
import workloads
from measure import Table

import jointgraph
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.labeling.reading.options import SMALL_ENCODER, Options
from jointgraph.review import worker
from jointgraph.tables.spreadsheet import write_csv

LABELS, REPEATS, KEYS = 300, 3, 300
COMMAND = [sys.executable, "-m", "jointgraph"]


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def passages(count: int, words: int) -> list[tuple[str, str]]:
    """Return passages from the newsgroups, each with its hierarchy, such as sci, as its class."""
    found = {}
    for group, post in workloads.corpus():
        body = re.findall(r"[A-Za-z']{2,}", post.partition("\n\n")[2])
        for end in range(words, len(body), words):
            found[" ".join(body[end - words : end])] = group.partition(".")[0]
    pairs = [*found.items()]
    return [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))[:count]]


def label(table: Path, out: Path, *options: str) -> float:
    arguments = [*COMMAND, "label", str(table), "--label", "label", "--out", str(out), *options]
    return seconds(partial(subprocess.run, arguments, check=True, capture_output=True))


def keys(folder: Path, classes: list[str]) -> list[float]:
    """Label through the page's server, six rows a second, while it refits and saves."""
    arguments = [*COMMAND, "review", str(folder), "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address, times = server.stdout.readline().split()[-1], []
        page = requests.Session()
        page.headers["Origin"] = address.rsplit("/", 2)[0]
        row = page.get(f"{address}next").json()["card"]["row"]
        for _ in range(KEYS):
            start = time.perf_counter()
            given = {"row": row, "label": classes[row], "shown": "", "is_new": True}
            answer = page.post(f"{address}label", json=given)
            times.append(time.perf_counter() - start)
            row = answer.json()["card"]["row"]
            time.sleep(0.15)
        assert answer.json()["card"]["fitted"]
        server.kill()
    return times


def main(scratch: Path) -> None:
    figures = Table("labeling")

    def compare(what: str, ours: list[float], against: str, theirs: list[float]) -> None:
        a, b = median(ours), median(theirs)
        figures.add(what=what, seconds=a, against=against, its_seconds=b, ratio=a / b)

    for rows, words in (50_000, 25), (3_000, 60):
        texts, classes = map(list, zip(*passages(rows, words), strict=True))
        table, out = scratch / f"{rows}.csv", scratch / str(rows)
        write_csv(table, {"text": texts, "label": classes[:LABELS] + [""] * (rows - LABELS)})
        cold = [label(table, out) for _ in range(REPEATS)]
        refit = partial(worker.refit, out, Options.of(label="label"))
        warm = [seconds(refit) for _ in range(1 + REPEATS)][1:]
        compare(f"a refit of {rows:,} rows", warm, "a cold `label`", cold)
        if rows == 50_000:
            times = keys(out, classes)
            figures.add(what="a key on 50,000 rows", seconds=median(times), slowest=max(times))

    first, second = [], []
    for repeat in range(REPEATS):
        os.environ["JOINTGRAPH_EMBEDDINGS"] = str(scratch / f"cache-{repeat}")
        first.append(label(table, scratch / "first", "--encoder", SMALL_ENCODER))
        second.append(label(scratch / "first", scratch / "second"))
    compare("a second round of 3,000 rows with an encoder", second, "the first", first)

    model, new = jointgraph.load(scratch / "second"), [t for t, _ in passages(3_100, 60)[3_000:]]
    encode = partial(sentence_embeddings, model=SMALL_ENCODER)
    pairs = [
        (seconds(partial(model.predict, {"text": t})), seconds(partial(encode, [t]))) for t in new
    ]
    compare(
        "a warm `predict` of one row", [p[0] for p in pairs], "the encoder", [p[1] for p in pairs]
    )
    figures.save()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
