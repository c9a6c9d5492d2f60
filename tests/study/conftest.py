import pytest
import yaml

from jointgraph.study.planning.config_files import layered
from jointgraph.study.planning.layout import Layout
from jointgraph.study.planning.schema import validated
from jointgraph.study.planning.study import Study


@pytest.fixture
def study(root):
    """Plan a study from overlays, as the Snakefile does."""

    def study(*overlays):
        config = layered(root / "workflow", *map(yaml.safe_load, overlays))
        return Layout(Study(validated(config, root / "workflow/schemas/config.schema.yaml"))).study

    return study
