"""Write the typed values of xlsx, JSON and Parquet as the cells that a CSV file would hold."""

import json
import math
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from jointgraph.tables.table import StoredNumber


def as_cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case bool():
            return str(value).lower()
        case float() if math.isnan(value):
            return ""
        # A column of whole numbers with gaps is stored as floats: class 1 must not become "1.0".
        case float() if value.is_integer() and abs(value) < 1e16:
            return StoredNumber(int(value))
        case int() | float() | Decimal():
            return StoredNumber(value)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bytes():
            return value.decode("utf-8", "replace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
