"""A table that is written in any format reads back whole."""

import bz2
import gzip
import io
import lzma
import random
import zipfile

import pandas as pd
import pytest
import xlwt

from jointgraph.errors import InputError, LimitError
from jointgraph.tables import table as limits
from jointgraph.tables.read import read_table

PIECES = [*",;|\t\n\"'-[{", "a b", "NA", "007", "1,5", "Total", "Łódź", "ກູຫີ", "包裹", "🙂", "kg"]


def random_table(seed):
    rng = random.Random(seed)
    rows = rng.randint(1, 30)

    def cell():
        return "".join(rng.choices(PIECES, k=rng.randint(0, 4))).strip().lstrip("'")

    columns = {f"größe {n}": [cell() for _ in range(rows)] for n in range(rng.randint(0, 3))}
    columns["label"] = rng.choices(["", "billing", "-1", "None"], k=rows)
    columns["amount"] = [str(rng.choice([-3, 12, 0.25, 1234.5])) for _ in range(rows)]
    return {name: columns[name] for name in rng.sample([*columns], len(columns))}


def xls(frame, file):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate([frame.columns, *frame.to_numpy()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(file)


def strict_xlsx(frame, file):
    frame.to_excel(usual := io.BytesIO(), index=False)
    with zipfile.ZipFile(usual) as parts, zipfile.ZipFile(file, "w") as strict:
        for name in parts.namelist():
            part = parts.read(name)
            for kind in (b"spreadsheetml", b"officeDocument"):
                old = b"schemas.openxmlformats.org/%s/2006" % kind
                part = part.replace(old, b"purl.oclc.org/ooxml/" + kind)
            strict.writestr(name, part)


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._t", "")
        archive.writestr("folder/t", content)
    return file.getvalue()


WRITERS = {
    "csv": lambda frame, file: frame.to_csv(file, index=False),
    "semicolons": lambda frame, file: frame.to_csv(
        file, index=False, sep=";", encoding="utf-8-sig"
    ),
    "tsv": lambda frame, file: frame.to_csv(file, index=False, sep="\t", encoding="utf-16"),
    "json": lambda frame, file: frame.to_json(file, orient="records", indent=2),
    "jsonl": lambda frame, file: frame.to_json(file, orient="records", lines=True),
    "parquet": lambda frame, file: frame.to_parquet(file),
    "xlsx": lambda frame, file: frame.to_excel(file, index=False),
    "strict": strict_xlsx,
    "xls": xls,
    "ods": lambda frame, file: frame.to_excel(file, index=False, engine="odf"),
}
PACKINGS = [bytes, gzip.compress, bz2.compress, lzma.compress, zipped]


@pytest.mark.parametrize("kind", WRITERS)
def test_a_table_reads_back_whole(tmp_path, kind):
    for seed in range(15):
        columns = random_table(seed)
        WRITERS[kind](pd.DataFrame(columns).astype({"amount": float}), file := io.BytesIO())
        (tmp_path / "t").write_bytes(PACKINGS[seed % 5](file.getvalue()))
        found = read_table(tmp_path / "t", expected=["label"]).columns
        found["amount"] = [cell.removesuffix(".0") for cell in found["amount"]]
        assert list(found.items()) == list(columns.items()), seed


@pytest.mark.parametrize("pack", PACKINGS[1:])
def test_packed_files_that_are_cut_off_or_unpack_past_the_limit(tmp_path, monkeypatch, pack):
    packed = pack(b"text,label\n" + b"late again,a\n" * 1000)
    (tmp_path / "t").write_bytes(packed[:-12])
    with pytest.raises(InputError, match="t is cut off or damaged"):
        read_table(tmp_path / "t")
    (tmp_path / "t").write_bytes(packed)
    monkeypatch.setattr(limits, "MAX_BYTES", 2 * len(packed))
    with pytest.raises(LimitError, match="bytes of data"):
        read_table(tmp_path / "t")
