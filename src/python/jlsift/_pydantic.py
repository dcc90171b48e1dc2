"""A Pydantic class as a contract's schema, and as its last check. Imported only for one."""
from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

import pydantic

from ._result import Finding, decode

# In Pydantic's patterns, classes such as \w take in all of Unicode, and flags and more are allowed.
_NOT_AS_IN_JAVASCRIPT = re.compile(r"\\[A-Za-z]|\(\?[^:]|\[:|&&|--|~~")
_HOLD_DATA = ("const", "default", "enum", "examples")
_HOLD_SCHEMAS_BY_NAME = ("$defs", "properties", "patternProperties")
_STRING_OR_NUMBER = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|-?[0-9][-+.0-9eE]*')
_MAY_HAVE_FLOAT = re.compile(rb"[0-9][.eE]")


def _leave_patterns_to_pydantic(schema: Any) -> None:
    if isinstance(schema, list):
        for item in schema:
            _leave_patterns_to_pydantic(item)
    elif isinstance(schema, dict):
        if _NOT_AS_IN_JAVASCRIPT.search(str(schema.get("pattern", ""))):
            del schema["pattern"]
        for key, value in schema.items():
            if key not in _HOLD_DATA:
                by_name = key in _HOLD_SCHEMAS_BY_NAME
                _leave_patterns_to_pydantic([*value.values()] if by_name else value)


def _pointer(value: Any, location: tuple[int | str, ...], is_missing: bool) -> str:
    """A location also names the branches of unions, which are no part of the value."""
    pointer = ""
    for index, step in enumerate(location, 1):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        elif not (is_missing and index == len(location)):
            continue
        pointer += "/" + str(step).replace("~", "~0").replace("/", "~1")
    return pointer


def _as_integer(token: re.Match[bytes]) -> bytes:
    """Pydantic makes an int of 9007199254740993.0 by way of a float, which is too coarse."""
    text = token[0]
    if text.startswith(b'"') or not 2**53 <= abs(float(text)) <= 2**63:
        return text
    number = Decimal(text.decode())
    return b"%d" % int(number) if number == int(number) else text


def _overlap(pointer: str, other: str) -> bool:
    return f"{pointer}/".startswith(f"{other}/") or f"{other}/".startswith(f"{pointer}/")


class Model:
    def __init__(self, kind: Any) -> None:
        self._adapter: Any = pydantic.TypeAdapter(kind)
        self.schema = self._adapter.json_schema()
        _leave_patterns_to_pydantic(self.schema)

    def validate(self, text: bytes) -> tuple[Any, list[tuple[str, str, str]]]:
        """The instance; or None, and each error's rule, path and message."""
        if _MAY_HAVE_FLOAT.search(text):
            text = _STRING_OR_NUMBER.sub(_as_integer, text)
        try:
            return self._adapter.validate_json(text), []
        except pydantic.ValidationError as failure:
            value = decode(text.decode())
            return None, [(error["type"], _pointer(value, error["loc"], error["type"] == "missing"),
                           error["msg"]) for error in failure.errors()]

    def errors_beside_schema(self, text: bytes, named: list[Finding]) -> list[tuple[str, str, str]]:
        """Of a value that failed the schema: Pydantic's errors at other places. One at the same
        place would free a value that has only the wrong type."""
        if {error.stage for error in named} != {"schema"}:
            return []
        try:
            errors = self.validate(text)[1]
        except Exception:  # a validator may count on what the schema promises
            return []
        return [error for error in errors
                if not any(_overlap(error[1], other.path or "") for other in named)]
