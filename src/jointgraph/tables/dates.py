"""Tell dates and times, as people and programs write them."""

import re

from jointgraph.tables.table import fold

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([a-z]*ber|r?uary|ch|il|e|y|ust|t)?\.?"
_ANY_MONTH = (  # also in German, French, Spanish, Italian, Portuguese and Dutch
    rf"({_MONTH}|(jan|feb|f[eé]v|gen|ene)[a-z]*(r|ri|ro|io)|m(är|ars|arz|arç|aart|rt)[zo]?"
    r"|a[bpv]r(ile?)?|ma(io?|yo|ggio)|mei|ju(in|illet|[nl][ih]o?)|giugno|luglio|août|ago(sto)?"
    r"|augustus|okt|dez|déc|(se[pt]|o[ckut]t|nov|d[eéi][cz])[a-z]*b(er|re|ro))\.?"
)
_DAY, _YEAR, _BETWEEN = r"\d\d?(st|nd|rd|th|er|\.)?", r"\d\d(\d\d)?", r"([ ./-]|, | de | of )?"
_ZONE = r"(z|[a-z]{1,4}t|utc)? ?([+-]\d\d(:?\d\d)?)?( \(.*)?"
_TIME = rf"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?{_ZONE}"
_DAYS = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}",
    r"\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]",
    rf"({_DAY}{_BETWEEN}{_ANY_MONTH}{_BETWEEN}|{_MONTH}{_BETWEEN}{_DAY}[ ,/-]+({_TIME} )?){_YEAR}",
    rf"\d{{4}}{_BETWEEN}{_MONTH}{_BETWEEN}{_DAY}",
)
_DATE = re.compile(
    rf"\[?([^\W\d]+\.?,? )?({'|'.join(_DAYS)})([t,: ]+(at )?({_TIME}|\d\d?\.\d\d))?\]?|{_TIME}"
)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(fold(cell[:60])))
