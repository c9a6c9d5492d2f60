"""Bring a config into the types of its schema, and explain the first thing wrong with it."""

import math
import re
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from jointgraph.errors import InputError, did_you_mean
from jointgraph.study.planning.config_files import NAMING_KEYS, NULL_WORDS

INTEGER = re.compile(r"[-+]?(0|[1-9]\d*)")
DECIMAL = re.compile(r"[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)")
WORDS = {"true": True, "false": False}


def validated(config: dict[str, Any], schema_file: Path) -> dict[str, Any]:
    schema = yaml.safe_load(schema_file.read_text(encoding="utf-8"))
    config = _typed(config, schema)
    errors = Draft202012Validator(schema).iter_errors(config)
    # A misspelt key also makes the right one seem missing, so it is reported first.
    if error := min(errors, key=lambda e: e.validator != "additionalProperties", default=None):
        raise InputError(_explain(error))
    return config


def number_or_text(value: Any) -> Any:
    """Read "1e-5", which YAML leaves a string, and the strings that nested --config values are."""
    if isinstance(value, list):
        return [number_or_text(item) for item in value]
    if not isinstance(value, str):
        return value
    if INTEGER.fullmatch(value):
        return int(value)
    return float(value) if DECIMAL.fullmatch(value) else WORDS.get(value.lower(), value)


def _typed(value: Any, schema: dict[str, Any]) -> Any:
    """Convert what can only mean one thing, and drop null keys, as an overlay cannot remove any."""
    kinds = schema.get("type", [])
    if isinstance(value, dict):
        others = schema.get("additionalProperties") or {}
        parts = {key: schema.get("properties", {}).get(key, others) for key in value}
        return {
            str(key): _typed(item, parts[key])
            for key, item in value.items()
            if not _is_null(key, item, parts[key])
        }
    if "array" in kinds:
        items = value if isinstance(value, list) else [value]
        return [_typed(item, schema.get("items", {"type": "number"})) for item in items]
    if any(kind in kinds for kind in ("integer", "number", "boolean")):
        value = number_or_text(value)
        if isinstance(value, float) and not math.isfinite(value):
            return str(value)  # NaN would pass every bound
        whole = "integer" in kinds and isinstance(value, float) and value.is_integer()
        return int(value) if whole else value
    return str(value) if kinds == "string" and type(value) is int else value


def _is_null(key: str, value: Any, schema: dict[str, Any]) -> bool:
    """The words for null are text in a function's settings, and where they name something."""
    return value is None or (value in NULL_WORDS and "type" in schema and key not in NAMING_KEYS)


def _explain(error: ValidationError) -> str:
    place = ".".join(part for part in error.absolute_path if isinstance(part, str))
    schema: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        known = schema["properties"]
        key = next(key for key in instance if key not in known)
        hint = did_you_mean(key, known) or f" The keys are: {', '.join(known)}."
        return f"Unknown key {key!r}{f' in {place}' if place else ''}.{hint}"
    if error.validator == "required":
        key = next(key for key in schema["required"] if key not in instance)
        return f"{place or 'The config'} needs a value for {key!r}."
    expected = schema.get("description", f"of the type {schema.get('type')}")
    return f"{place}: {instance!r} must be {expected}."
