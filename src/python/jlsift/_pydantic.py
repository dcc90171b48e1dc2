"""A Pydantic class as a contract's schema, and as its last check. Imported only for one."""
from __future__ import annotations

import re
from typing import Any

import pydantic

from ._result import decode

# In Pydantic's patterns, classes such as \w take in all of Unicode, and flags and more are allowed.
_NOT_AS_IN_JAVASCRIPT = re.compile(r"\\[A-Za-z]|\(\?[^:]|\[:|&&|--|~~")
_HOLD_DATA = ("const", "default", "enum", "examples")
_HOLD_SCHEMAS_BY_NAME = ("$defs", "properties", "patternProperties")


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


class Model:
    def __init__(self, kind: Any) -> None:
        self._adapter: Any = pydantic.TypeAdapter(kind)
        self.schema = self._adapter.json_schema()
        _leave_patterns_to_pydantic(self.schema)

    def validate(self, text: bytes) -> tuple[Any, list[tuple[str, str, str]]]:
        """The instance; or None, and each error's rule, path and message."""
        try:
            return self._adapter.validate_json(text), []
        except pydantic.ValidationError as failure:
            value = decode(text.decode())
            return None, [(error["type"], _pointer(value, error["loc"], error["type"] == "missing"),
                           error["msg"]) for error in failure.errors()]
