"""A row's key, which no spreadsheet alters and no other table shares."""

from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import blake2b

from jointgraph.tables.own_columns import KEY_PREFIX
from jointgraph.tables.table import Table, name_key


def completed(keys: list[str], table: Table, label: str, taken: Collection[str] = ()) -> list[str]:
    """Make a key for each row that has none, or repeats one.

    It follows from the cells of all these rows, in any order, so a rerun writes the same files.
    """
    first = {key: row for row, key in reversed([*enumerate(keys)])}
    if not (rows := [row for row, key in enumerate(keys) if not key or first[key] != row]):
        return keys
    columns = [cells for name, cells in table.columns.items() if name_key(name) != name_key(label)]
    joined = [*map("\0".join, zip(*columns, strict=True))] or [""] * len(keys)
    contents = [_hash(joined[row].encode()) for row in rows]
    salt = _hash(b"".join(sorted(contents)) + "".join(sorted({*keys, *taken})).encode())
    keys, copies = keys.copy(), Counter[bytes]()
    for row, content in zip(rows, contents, strict=True):
        copies[content] += 1
        keys[row] = KEY_PREFIX + _hash(b"%b%b%d" % (salt, content, copies[content])).hex()
    return keys


def packed(keys: Iterable[str]) -> bytes:
    return bytes.fromhex("".join(keys).replace(KEY_PREFIX, ""))


def unpacked(content: bytes) -> list[str]:
    return [KEY_PREFIX + digits for digits in content.hex(" ", 8).split()]


def _hash(content: bytes) -> bytes:
    return blake2b(content, digest_size=8).digest()
