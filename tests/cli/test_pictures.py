"""--image, and a folder in place of a table."""

import numpy as np
import pytest
from PIL import Image

import jointgraph
from jointgraph.data.checksums import file_checksum
from jointgraph.data.own import table
from jointgraph.features import image_encoder
from jointgraph.features.images import open_image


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
    ours = image_encoder.image_embeddings([path], name, None)[1]
    np.testing.assert_allclose(ours, expected / np.linalg.norm(expected), atol=1e-5)
