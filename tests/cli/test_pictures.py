"""--image, and a folder in place of a table."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import jointgraph
from jointgraph.data.checksums import file_checksum
from jointgraph.data.own import table
from jointgraph.errors import InputError, LimitError
from jointgraph.features import image_encoder
from jointgraph.features.image_files import picture_of
from jointgraph.features.images import open_image
from jointgraph.tables.read import read_table

pytestmark = pytest.mark.slow


def test_a_folder_is_a_table(command, photos, image_model, monkeypatch):
    (photos / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 cut off")
    (photos / "notes.txt").write_text("no picture")
    (photos / "red" / "._red 0.png").write_text("a Mac's remark")
    run = command("label", photos, "--image-encoder", image_model, "--audit", 0)
    rows = {row["image"]: row for row in run.rows}
    broken = rows.pop("broken.jpg")
    assert (broken["flag"], broken["review_priority"]) == ("unreadable picture", "29")
    assert (len(rows), run.summary["labels"]) == (40, 12)
    assert all(path.startswith(row["predicted_label"]) for path, row in rows.items())
    assert "notes.txt" in run.printed
    assert '<img src="data:image/jpeg;base64,' in run.report

    monkeypatch.setattr(image_encoder, "_encoder", None)  # all is cached from here on
    assert command("label", run.out).predictions == run.predictions
    new = command("predict", run.out, photos / "blue")
    assert new.column("predicted_label") == ["blue"] * 6


def test_paths_start_at_the_table(command, save, photos, image_model):
    files = sorted(photos.rglob("*.png"))
    cells = [str(file.relative_to(photos.parent)).replace("/", "\\") for file in files]
    labels = [file.parent.name.removeprefix("photos") for file in files]
    path = save({"photo": [*cells, "gone.png"], "label": [*labels, ""]})
    options = "--label", "label", "--image", "photo", "--image-encoder", image_model
    run = command("label", path, *options)
    assert run.column("predicted_label")[:-1] == [file.name.split()[0] for file in files]
    assert run.rows[-1]["flag"] == "unreadable picture"
    assert jointgraph.load(run.out).predict({"photo": str(files[0])}).predicted_label[0] == "blue"
    dataset = table(path, "label", image="photo", image_encoder=image_model)
    assert dataset.inputs.shape == (41, 16)

    before = file_checksum(photos)
    Image.new("RGB", (9, 9), (200, 40, 40)).save(files[0])  # the cache must not hide this
    assert jointgraph.load(run.out).predict({"photo": str(files[0])}).predicted_label[0] == "red"
    assert file_checksum(photos) != before

    photos.rename(photos.with_name("moved"))
    assert "no two different pictures that can be read" in command("label", path, *options).printed


def test_pictures_are_read_as_a_person_sees_them(tmp_path):
    def seen(image, name, **options):
        image.save(tmp_path / name, **options)
        return np.asarray(open_image(tmp_path / name), float)

    shades = np.uint8(np.linspace(0, 255, 48).reshape(6, 8))
    grey = Image.fromarray(shades)
    expected, exif = np.dstack([shades] * 3), Image.Exif()
    exif[0x0112] = 6
    ink = Image.fromarray(np.dstack([0 * shades, 255 - shades]))
    for found in (
        seen(grey, "grey.png"),
        seen(grey.convert("P"), "palette.gif"),
        seen(grey.convert("CMYK"), "print.tiff"),
        seen(Image.fromarray(shades.astype(np.uint16) * 257), "deep.png"),
        seen(grey.rotate(90, expand=True), "turned.jpg", exif=exif, quality=100),
        seen(ink, "transparent.png"),
    ):
        np.testing.assert_allclose(found, expected, atol=2)
    grey.save(tmp_path / "program.eps")
    assert [*map(open_image, [tmp_path / "program.eps", tmp_path, tmp_path / "a\0b"])] == [None] * 3


def test_the_default_encoder_has_its_own_preprocessing(photos):
    transformers = pytest.importorskip("transformers")
    path, name = photos / "red 9.png", "facebook/dinov2-small"
    expected = transformers.pipeline("image-feature-extraction", name)(str(path), pool=True)[0]
    ours = image_encoder.image_embeddings([path], name, None, 255)[1]
    np.testing.assert_allclose(ours, expected / np.linalg.norm(expected), atol=1e-5)


@pytest.mark.parametrize(
    ("files", "labels"),
    [
        ("train/cat/1 train/dog/2 test/cat/3 test/4 5", "cat dog cat - -"),
        ("seg_train/seg_train/cat/1 seg_train/seg_train/dog/2 seg_pred/3", "cat dog -"),
        ("data/cat/1 data/dog/old/2 data/Unlabeled/3", "cat dog -"),
        ("train/cat/1 train/dog/2 holdout/dog/3 new/4 test/images/5", "cat dog dog - -"),
        ("train/1 car/2 ship/3", "train car ship"),
        ("steam_train/1 bullet_train/2", "steam_train bullet_train"),
        ("cat/1 cat/@eaDir/1.jpg/thumb #recycle/cat/2 3", "cat -"),
    ],
)
def test_the_folders_that_are_classes(tmp_path, files, labels):
    for file in (tmp_path / f"{name}.jpg" for name in files.split()):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    rows = sorted(
        zip(*read_table(tmp_path).columns.values(), strict=True), key=lambda row: row[0][-5]
    )
    assert [label or "-" for _, label in rows] == labels.split()


@pytest.mark.parametrize(
    "content",
    [
        "file_name,label,width\nbatch/a.JPG,cat,9\nb.jpg,dog,9\n",
        "\ufeffBild;Art\r\nC:\\Fotos\\batch\\A.jpg;cat\r\nb;dog\r\n",
        "a.jpg\tcat\nb.jpg\tdog\n",
    ],
)
def test_a_table_in_the_folder_gives_the_labels(tmp_path, content):
    (tmp_path / "batch").mkdir()
    for name in "batch/a.JPG", "batch/b.jpg", "batch/c.jpg":
        (tmp_path / name).touch()
    (tmp_path / "labels.csv").write_text(content)
    assert read_table(tmp_path).columns["label"] == ["cat", "dog", ""]
    (tmp_path / "labels.csv").write_text("file,animal,place\na,cat,in\nb,dog,out\n")
    with pytest.raises(InputError, match="Name it with --label"):
        read_table(tmp_path)
    assert read_table(tmp_path, expected=["place"]).columns["place"] == ["in", "out", ""]


def test_other_tables_in_the_folder_change_no_label(tmp_path):
    for name in "cat/1.jpg", "dog/2.jpg", "3.jpg":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "metadata.csv").write_text("file_name,caption,part\n1.jpg,a cat,x\n2.jpg,a dog,y\n")
    assert read_table(tmp_path).columns["label"] == ["", "cat", "dog"]
    (tmp_path / "labels.csv").write_text("id,file,label\n1,3.jpg,1\n2,1.jpg,0\n3,2.jpg,1\n")
    assert read_table(tmp_path).columns["label"] == ["dog", "cat", "dog"]
    (tmp_path / "labels_old.txt").write_text("3.jpg 0\n1.jpg 0\n")
    with pytest.raises(InputError, match="also listed as '1'"):
        read_table(tmp_path)


def test_a_path_as_people_type_it(tmp_path):
    (tmp_path / "Fotos").mkdir()
    for name in "Café 1.JPG", "2.jpg", "2.png":
        (tmp_path / "Fotos" / name).touch()
    path = tmp_path / "Fotos/Café 1.JPG"
    for cell in (
        "Fotos/Café 1",
        "fotos\\cafe\u0301 1.jpg",
        '"D:\\me\\Fotos\\Café 1.JPG"',
        path.as_uri(),
    ):
        assert picture_of(tmp_path, cell) == path
    assert not picture_of(tmp_path, "Fotos/2").exists()


def test_a_table_may_hold_the_pictures(label, photos, image_model, tmp_path):
    files = sorted(photos.rglob("*.png"))
    cells = [{"bytes": file.read_bytes(), "path": "gone.png"} for file in files]
    labels = [file.parent.name.removeprefix("photos") for file in files]
    pd.DataFrame({"photo": cells, "label": labels}).to_parquet(path := tmp_path / "t.parquet")
    run = label(path, "--image", "photo", "--image-encoder", image_model)
    assert run.column("predicted_label") == [file.name.split()[0] for file in files]
    assert (
        jointgraph.load(run.out).predict([{"photo": files[0].read_bytes()}]).predicted_label[0]
        == "blue"
    )


@pytest.mark.parametrize("bits", [12, 16])
def test_deep_pictures_keep_their_brightness_in_a_saved_model_too(image_model, tmp_path, bits):
    rng, paths = np.random.default_rng(100), [tmp_path / f"{n}.png" for n in range(20)]
    for number, path in enumerate(paths):
        shades = rng.uniform(0.8, 1, (16, 16)) * (2**bits - 1) * [0.2, 1][number % 2]
        Image.fromarray(shades.astype(np.uint16)).save(path)
    rows = pd.DataFrame({"scan": [*map(str, paths)], "label": ["dark", "light"] * 3 + [None] * 14})
    result = jointgraph.label_table(rows, "label", image="scan", image_encoder=image_model)
    assert result.predictions.predicted_label.tolist() == ["dark", "light"] * 10
    result.save(tmp_path / "out")
    assert {*jointgraph.load(tmp_path / "out").predict(rows[::2]).predicted_label} == {"dark"}
    assert np.asarray(open_image(paths[0], white=None)).max() == 255  # as version 0.1 fitted it


@pytest.mark.parametrize("kind", ["IJepa", "Segformer", "ViTMAE"])
def test_each_encoder_is_pooled_in_its_own_way(photos, tmp_path, kind):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    sizes = {
        "hidden_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "patch_size": 8,
        "image_size": 32,
    }
    config = getattr(transformers, f"{kind}Config")(**({} if kind == "Segformer" else sizes))
    (network := getattr(transformers, f"{kind}Model")(config).eval()).save_pretrained(tmp_path)
    processor = transformers.ViTImageProcessor(size={"height": 32, "width": 32})
    processor.save_pretrained(tmp_path)
    pixels = processor(open_image(path := photos / "red 9.png"), return_tensors="pt")
    network.config.mask_ratio = 0.0
    with torch.no_grad():
        hidden = network(**pixels).last_hidden_state[0]
    pooled = {"IJepa": hidden.mean(0), "Segformer": hidden.flatten(1).mean(1), "ViTMAE": hidden[0]}[
        kind
    ]
    ours = image_encoder.image_embeddings([path], str(tmp_path), None, 255)[1]
    np.testing.assert_allclose(ours, pooled / pooled.norm(), atol=2e-3)


def test_a_huge_picture_or_cell_is_refused_before_it_is_read(photos, image_model, monkeypatch):
    Image.new("1", (13_000, 13_000)).save(photos / "huge.png")
    monkeypatch.setattr(image_encoder, "open_image", None)
    with pytest.raises(LimitError, match=r"huge\.png is past the limit of 120,000,000 pixels"):
        jointgraph.label_table(photos, image_encoder=image_model)
    with pytest.raises(LimitError, match="row 1: the cell in the column 'text' is past the limit"):
        jointgraph.label_table({"text": ["a", "b" * 16_000_001], "label": ["a", "b"]}, "label")


def test_quiet_shows_no_progress_bar(photos, image_model, tmp_path):
    command = [sys.executable, "-m", "jointgraph", "label", photos, "--image-encoder", image_model]
    env = {k: v for k, v in os.environ.items() if "PROGRESS" not in k} | {
        "JOINTGRAPH_EMBEDDINGS": ""
    }
    run = subprocess.run(
        [*command, "--quiet", "--out", tmp_path / "out"], capture_output=True, env=env
    )
    assert (run.returncode, b"it/s" in run.stderr) == (0, False)
