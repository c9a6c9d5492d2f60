"""What `re` does not know of scripts: the marks that belong to words, and who writes no spaces."""

import unicodedata

MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")

UNSPACED = (
    "\u0e00-\u109f"  # Thai, Lao, Tibetan, Burmese
    "\u1780-\u17ff\u1950-\u1aaf\uaa60-\uaadf"  # Khmer, Buginese, the Tai scripts
    "\u1b00-\u1b7f\ua980-\ua9ff"  # Balinese, Javanese
    "\u3040-\u312f\u3400-\ua48f\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"  # kana, Han, Yi
)

PICTURES = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
"""Emoji, arrows and the like."""
