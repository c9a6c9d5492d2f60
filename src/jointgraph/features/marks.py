"""Accents and vowel signs, which belong to words although `re` does not count them as letters."""

import unicodedata

MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
