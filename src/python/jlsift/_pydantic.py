"""A Pydantic class as a contract's schema, and as its last check. Imported only for one."""
from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import pydantic
from pydantic.json_schema import GenerateJsonSchema

from ._result import Finding, decode

Location = tuple[int | str, ...]

# In Pydantic's patterns, classes such as \w take in all of Unicode, and flags and more are allowed.
_NOT_AS_IN_JAVASCRIPT = re.compile(r"\\[A-Za-z]|\(\?[^:]|\[:|&&|--|~~")
# Errors which show that a value was not meant for a branch, as do those named "..._type".
_OF_SHAPE = {"missing", "extra_forbidden", "literal_error", "enum", "union_tag_invalid"}
_STRING_OR_NUMBER = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|-?[0-9][-+.0-9eE]*')
_MAY_HAVE_FLOAT = re.compile(rb"[0-9][.eE]")


class _SchemaMaker(GenerateJsonSchema):
    """Leaves out the patterns that Pydantic checks itself and may read otherwise. One from
    `json_schema_extra` stays, as nothing else would check it."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        made: dict[str, Any] = super().str_schema(schema)
        pattern = schema.get("pattern", "")
        if not isinstance(pattern, str) or _NOT_AS_IN_JAVASCRIPT.search(pattern):
            made.pop("pattern", None)
        return made

    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        made: dict[str, Any] = super().decimal_schema(schema)
        for branch in made.get("anyOf", ()):
            branch.pop("pattern", None)
        return made

    def default_schema(self, schema: Any) -> dict[str, Any]:
        made: dict[str, Any] = super().default_schema(schema)
        try:
            json.dumps(made.get("default"), allow_nan=False)
        except ValueError:  # an infinity, which JSON lacks
            del made["default"]
        return made


class _Error(NamedTuple):
    rule: str
    path: str
    message: str
    branches: dict[Location, int | str]  # that it lies in, by the location of each union


def _field_names(schema: Any) -> Iterator[Any]:
    """The names and aliases of all the fields in one of Pydantic's core schemas."""
    if isinstance(schema, (list, tuple)):
        for part in schema:
            yield from _field_names(part)
    elif isinstance(schema, dict) and isinstance(schema.get("type"), str):
        fields = schema.get("fields", ())
        yield from fields if isinstance(fields, dict) else ()
        yield from _steps([schema.get("name"), schema.get("validation_alias")])
        yield from _field_names([part for key, part in schema.items()
                                 if key not in ("default", "metadata")])
    elif isinstance(schema, dict):
        yield from _field_names(list(schema.values()))


def _steps(alias: Any) -> list[Any]:
    return [step for part in alias for step in _steps(part)] if isinstance(alias, list) else [alias]


def _read_error(value: Any, error: Any, fields: set[Any]) -> _Error:
    """A location also names the branches of unions, which are no part of the value."""
    location, path, branches, is_absent = error["loc"], "", {}, False
    for index, step in enumerate(location):
        if is_absent:
            pass
        elif isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        elif isinstance(value, dict) and step in fields:
            is_absent = True
        elif error["type"] != "missing" or index + 1 < len(location):
            branches[location[:index]] = step
            continue
        path += "/" + str(step).replace("~", "~0").replace("/", "~1")
    return _Error(error["type"], path, error["msg"], branches)


def _of_nearest_branches(errors: list[_Error]) -> list[_Error]:
    """Each error frees a member for a retry, and those of the other branches would free all."""
    by_union: dict[Location, dict[int | str, list[_Error]]] = {}
    for error in errors:
        for union, branch in error.branches.items():
            by_union.setdefault(union, {}).setdefault(branch, []).append(error)
    dropped: set[int] = set()

    def distance(branch: list[_Error]) -> tuple[int, int]:
        rules = [error.rule for error in branch if id(error) not in dropped]
        return sum(rule.endswith("_type") or rule in _OF_SHAPE for rule in rules), len(rules)

    for union in sorted(by_union, key=len, reverse=True):
        others = sorted(by_union[union].values(), key=distance)[1:]
        dropped.update(id(error) for branch in others for error in branch)
    return [error for error in errors if id(error) not in dropped]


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
        self.schema = self._adapter.json_schema(schema_generator=_SchemaMaker)
        self._fields = set(_field_names(self._adapter.core_schema))

    def validate(self, text: bytes) -> tuple[Any, list[tuple[str, str, str]]]:
        """The instance; or None, and each error's rule, path and message."""
        if _MAY_HAVE_FLOAT.search(text):
            text = _STRING_OR_NUMBER.sub(_as_integer, text)
        try:
            return self._adapter.validate_json(text), []
        except pydantic.ValidationError as failure:
            value = decode(text.decode())
            errors = [_read_error(value, error, self._fields) for error in failure.errors()]
            return None, [error[:3] for error in _of_nearest_branches(errors)]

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
