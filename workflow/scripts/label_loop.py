import os
from pathlib import Path

import pandas as pd

from jointgraph.files import read_arrays, write_json
from jointgraph.study.entries import Spec, call


def main(spec: Spec, features: Path, labels: Path, graded: Path) -> None:
    stored, run = read_arrays(features) | read_arrays(labels), spec["run"]
    records = call(spec["loop"], stored | {"truth": stored["labels"], "seed": run["seed"]})
    rows = pd.DataFrame(run | record for record in records).round(4).to_dict("records")
    write_json(graded, {"commit": os.environ.get("JOINTGRAPH_COMMIT", ""), "rows": rows})
