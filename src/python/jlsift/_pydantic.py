"""A Pydantic class as a contract's schema, and as its last check. Imported only for one."""
from __future__ import annotations

from typing import Any

import pydantic

from ._result import decode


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
    def __init__(self, kind: type) -> None:
        self._adapter: Any = pydantic.TypeAdapter(kind)
        self.schema = self._adapter.json_schema()

    def validate(self, text: bytes) -> tuple[Any, list[tuple[str, str, str]]]:
        """The instance; or None, and each error's rule, path and message."""
        try:
            return self._adapter.validate_json(text), []
        except pydantic.ValidationError as failure:
            value = decode(text.decode())
            return None, [(error["type"], _pointer(value, error["loc"], error["type"] == "missing"),
                           error["msg"]) for error in failure.errors()]
