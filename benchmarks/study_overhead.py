"""Wall time × cores of a study, against the work that its jobs log after their imports.

Usage: python benchmarks/study_overhead.py --configfile studies/paper.yaml --config seeds=[1]
The study's results folder must not exist yet. The arguments go to Snakemake.
"""

import csv
import json
import re
import subprocess
import sys
import time
from pathlib import Path

CORES = 2


def main(arguments: list[str]) -> None:
    before = set(Path().glob("results/*/logs"))
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "snakemake", f"--cores={CORES}", *arguments], check=True)
    wall = time.perf_counter() - started
    (logs,) = set(Path().glob("results/*/logs")) - before

    texts = [log.read_text() for log in logs.rglob("*.log")]
    work = sum(
        float(seconds) for text in texts for seconds in re.findall(r"Worked for ([\d.]+) s", text)
    )
    memory = [
        row["max_rss"]
        for file in logs.with_name("benchmarks").rglob("*.tsv")
        for row in csv.DictReader(file.read_text().splitlines(), delimiter="\t")
    ]
    result = {
        "jobs": len(texts),
        "wall_minutes": wall / 60,
        "work_minutes": work / 60,
        "wall_times_cores_over_work": wall * CORES / work,
        "largest_job_mib": max(float(value) for value in memory if value[0].isdigit()),
        "disk_mb": sum(path.lstat().st_size for path in logs.parent.rglob("*")) / 1e6,
    }
    print(json.dumps({key: round(value, 2) for key, value in result.items()}, indent=1))


if __name__ == "__main__":
    main(sys.argv[1:])
