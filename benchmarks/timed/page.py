"""What a person waits for in `jointgraph review`, but for the browser's drawing."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

import requests
import workloads

from jointgraph.labeling.reading.options import Options
from jointgraph.review import worker
from jointgraph.tables.spreadsheet import write_csv
from timed.commands import TICKETS, label
from timed.sides import Cost, Row, environment, row_of

LABELS, KEYS = 300, 150


def keys(folder: Path, classes: list[str]) -> list[float]:
    """Label six rows a second, while the server refits and saves. Time each answer."""
    arguments = [sys.executable, "-m", "jointgraph", "review", str(folder), "--no-browser"]
    answers = []
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, env=environment("ours")
    ) as server:
        assert server.stdout
        address, page = server.stdout.readline().split()[-1], requests.Session()
        page.headers["Origin"] = address.rsplit("/", 2)[0]
        card = page.get(f"{address}next").json()["card"]
        for _ in range(KEYS):
            given = {"row": card["row"], "label": classes[card["row"]], "shown": "", "is_new": True}
            start = time.perf_counter()
            card = page.post(f"{address}label", json=given).json()["card"]
            answers.append(time.perf_counter() - start)
            time.sleep(0.15)
        server.kill()
    return answers


def rows() -> Iterator[Row]:
    label(TICKETS)  # compiles the loops
    for count, words in (3000, 60), (50_000, 25):
        texts, classes = map(list, zip(*workloads.passages(count, words), strict=True))
        labels = classes[:LABELS] + [""] * (count - LABELS)
        write_csv(table := Path("table.csv"), {"text": texts, "label": labels})
        cold, folder = label(table), Path("ours/out").rename(str(count))
        refit = partial(worker.refit, folder, Options.of(label="label"))
        fits, answers = repeat(refit, number=1, repeat=4)[1:], keys(folder, classes)
        work = f"{count:,} passages"
        yield row_of(f"{work}: a refit", Cost(median(fits)), "`label`", cold)
        yield row_of(f"{work}: the answer to a label", Cost(median(answers)))
        yield row_of(f"{work}: the slowest answer", Cost(max(answers)))
