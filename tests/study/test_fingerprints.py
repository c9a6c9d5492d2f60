"""A job's fingerprint covers all the code that it runs, however that is imported."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jointgraph.study.planning.source_code import fingerprint, module_file, with_imports

pytestmark = pytest.mark.slow

FIT = """
import sys
import numpy as np
from {module} import *

X, y = np.random.default_rng(100).normal(size=(60, 3)), np.arange(60) % 2
{call}
print(*(each.__file__ for name, each in sys.modules.items() if name.startswith("jointgraph.")))
"""


@pytest.mark.parametrize(
    ("module", "call"),
    [
        ("jointgraph.study.unseen", "predict_unseen(X, y, np.arange(60) > 50, seed=0)"),
        ("jointgraph.labeling.round.labeling_round", "label_rows(X, np.where(X[:, 0] > 0, y, -1))"),
    ],
)
def test_every_module_that_a_fit_loads_is_covered(module, call):
    code = FIT.format(module=module, call=call)
    loaded = set(
        map(Path, subprocess.check_output([sys.executable, "-c", code], text=True).split())
    )
    assert {"experts.py", "feedback.py"} <= {file.name for file in loaded}
    missed = {file.name for file in loaded - with_imports(module_file(module))}
    assert missed <= {"__init__.py", "version.py"}


@pytest.mark.parametrize(
    "line",
    ["Estimator(method='inner:f')", "import_module('inner')", "importlib.import_module('inner')"],
)
def test_a_module_that_is_named_in_a_string_is_covered(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    for name, code in {"outer": f"{line}; print('other')", "inner": "", "other": ""}.items():
        (tmp_path / f"{name}.py").write_text(code)
    assert {file.stem for file in with_imports(tmp_path / "outer.py")} == {"outer", "inner"}


def test_compiling_the_loops_changes_no_fingerprint_and_a_data_file_does(root, tmp_path):
    library = tmp_path / "jointgraph"
    shutil.copytree(root / "src/jointgraph", library, ignore=shutil.ignore_patterns("__pycache__"))

    def run(code):
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)

    show = f"from {fingerprint.__module__} import *; "
    show += "print(fingerprint(module_file('jointgraph.graphs.knn')))"
    before = run(show)
    run("import numpy, jointgraph.graphs.knn as knn; knn.knn_graph(numpy.eye(9), 2)")
    assert any(library.glob("graphs/__pycache__/*.nbc"))
    assert run(show) == before
    (library / "graphs/table.csv").write_text("1")
    assert run(show) != before
