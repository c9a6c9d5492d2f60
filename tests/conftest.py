import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from PIL import Image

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


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no core is left waiting for one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("workflow", "review"))


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["JOINTGRAPH_EMBEDDINGS"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def image_model(tmp_path_factory):
    """A tiny encoder with random weights, which tells colours apart."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("image-model")
    transformers.set_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 8}
    config = transformers.Dinov2Config(**sizes, image_size=16, initializer_range=0.5)
    transformers.Dinov2Model(config).save_pretrained(folder)
    square = {"size": {"shortest_edge": 16}, "crop_size": {"height": 16, "width": 16}}
    transformers.BitImageProcessor(**square).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def photos(tmp_path):
    """Noisy red and blue squares: six of each in a folder of its class, and fourteen loose."""
    rng, folder = np.random.default_rng(0), tmp_path / "photos"
    for name, colour in {"red": [190, 30, 30], "blue": [30, 30, 190]}.items():
        (folder / name).mkdir(parents=True)
        for number in range(20):
            pixels = np.uint8(colour + rng.integers(40, size=(24, 24, 3)))
            Image.fromarray(pixels).save(folder / (name * (number < 6)) / f"{name} {number}.png")
    return folder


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


CUES, FILLERS = ["good", "bad", "fine"], [f"word{number}" for number in range(40)]


@pytest.fixture(scope="session")
def text_model(tmp_path_factory):
    """A tiny encoder with random weights, which knows the words of `opinions`."""
    pytest.importorskip("sentence_transformers")
    import transformers

    folder = tmp_path_factory.mktemp("text-model")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CUES, *FILLERS]
    transformers.set_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(words),
        **sizes,
        intermediate_size=64,
        max_position_embeddings=32,
        initializer_range=0.2,
    )
    transformers.BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    return str(folder)


@pytest.fixture(scope="session")
def opinions():
    """Texts of nine words, and the one among them that is each text's class."""
    rng = np.random.default_rng(100)
    cues = np.resize(CUES, 360).tolist()
    return [" ".join(rng.permutation([cue, *rng.choice(FILLERS, 8)])) for cue in cues], cues
