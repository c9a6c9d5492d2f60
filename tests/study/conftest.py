import pytest
import yaml
from snakemake.utils import update_config

from jointgraph.study.planning.schema import validated
from jointgraph.study.planning.study import Study


@pytest.fixture
def study(root):
    """Plan a study from overlays, as the Snakefile does."""
    defaults = [*sorted(root.glob("workflow/catalog/*.yaml")), root / "config.yaml"]

    def study(*overlays):
        config = {}
        for text in [*(path.read_text() for path in defaults), *overlays]:
            update_config(config, yaml.safe_load(text))
        return Study(validated(config, root / "workflow/schemas/config.schema.yaml"))

    return study
