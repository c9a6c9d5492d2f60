"""`jointgraph init`, and the commands on a system that is not POSIX."""

import errno
import shutil
import subprocess
import sys

import pytest

from jointgraph.cli.main import main

pytestmark = pytest.mark.slow


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_snakemake_plans_a_nested_study_in_a_new_folder_that_has_moved(root, tmp_path):
    assert main(["init", str(tmp_path / "new")]) == 0
    folder = (tmp_path / "new").rename(tmp_path / "moved")
    for copied in "studies", "profiles":
        assert files(folder / copied) >= {p for p in files(root / copied) if p.suffix != ".pyc"}
    assert str(root) not in (folder / "Snakefile").read_text()
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--config", "seeds=[0]"]
    plan = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert "results/quick/report/index.html" in plan.stdout + plan.stderr
    assert "profiles/default" in plan.stderr


@pytest.mark.parametrize("obstacle", ["config.yaml", "studies", "profiles/slurm"])
def test_a_refusal_writes_nothing(tmp_path, capsys, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    before = set(tmp_path.rglob("*"))
    assert main(["init", str(tmp_path)]) == 2
    assert f"{obstacle} exists already" in capsys.readouterr().err
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("own", ["Snakefile", "workflow/Snakefile"])
def test_a_folders_own_workflow_is_left_in_charge(tmp_path, own):
    (tmp_path / "workflow").mkdir()
    (tmp_path / own).write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert [path.read_text() for path in tmp_path.rglob("Snakefile")] == ["mine"]
    assert (tmp_path / "config.yaml").exists() and not (tmp_path / "profiles/default").exists()


def test_a_full_disk_leaves_no_file_in_the_way_of_another_try(tmp_path, monkeypatch):
    def copy(source, target):
        if source.name == "status.sh":
            raise OSError(errno.ENOSPC, "No space left on device")
        shutil.copyfile(source, target)

    monkeypatch.setattr(shutil, "copy", copy)
    assert main(["init", str(tmp_path)]) == 1
    assert not files(tmp_path)


WITHOUT_POSIX = """
import importlib, os, pkgutil, sys
import joblib, numba, torch  # they choose their own modules by the real platform
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios"]))
del os.fork, os.killpg, os.setsid
import jointgraph
from jointgraph.cli.main import main

for module in pkgutil.walk_packages(jointgraph.__path__, "jointgraph."):
    if not module.name.startswith(("jointgraph.study.", "jointgraph.__main__")):
        importlib.import_module(module.name)
assert main(["init", "new"]) == 0
sys.platform = "win32"
sys.exit(main(["run", "--brief", "--version"]))
"""


def test_on_windows_only_a_study_is_refused_and_with_advice(tmp_path):
    command = [sys.executable, "-c", WITHOUT_POSIX]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "WSL" in done.stderr, done.stderr
