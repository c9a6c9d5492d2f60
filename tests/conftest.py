import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],  # explaining a failed fit takes hours
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["JOINTGRAPH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    """The folder with the paper's corpora and word vectors."""
    folder = Path(os.environ.get("JOINTGRAPH_DATA_DIR", ROOT.parent / "shared" / "data"))
    if not (folder / "train_5500.label").exists():
        pytest.skip(f"the paper's data is not in {folder}; set JOINTGRAPH_DATA_DIR")
    return folder
