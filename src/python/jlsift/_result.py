"""A verdict, read from its record when it is asked for."""
from __future__ import annotations

import json
from dataclasses import dataclass, fields
from decimal import Decimal
from math import isinf
from typing import Any, Generic, TypeVar, cast

from . import _native

T = TypeVar("T")


def _integer(text: str) -> int | Decimal:
    try:
        return int(text)
    except ValueError:  # it has more digits than Python will convert
        return Decimal(text)


def _fraction(text: str) -> float | Decimal:
    number = float(text)
    try:
        return Decimal(text) if isinf(number) or (number == 0 and Decimal(text)) else number
    except ArithmeticError:  # the exponent is beyond even a Decimal
        return number


decode = json.JSONDecoder(parse_int=_integer, parse_float=_fraction).decode


@dataclass(frozen=True)
class Finding:
    """An error or a warning, with the members that jlsift-record(5) gives it."""
    stage: str
    rule: str
    severity: str
    message: str
    path: str | None = None
    got: Any = None
    shortened: bool = False
    limit: Any = None
    schema: str | None = None
    schema_path: str | None = None
    at: int | None = None
    layer: str | None = None

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


@dataclass(frozen=True)
class Repair:
    """One change, at `path` in the value or at the byte `at` of the text."""
    kind: str
    path: str | None = None
    at: int | None = None


class Result(_native.Verdict, Generic[T]):
    """What came of one text. `ok` says whether it was accepted, as does the result's own truth."""
    _record: dict[str, Any] | None = None
    _instance: T | None = None

    @property
    def record_line(self) -> str:
        """The record exactly as jlsift writes it, with its newline: for appending to a file."""
        return self._line.decode()

    @property
    def record(self) -> dict[str, Any]:
        if self._record is None:
            self._record = decode(self.record_line)
        return self._record

    @property
    def verdict(self) -> str:
        """One of "accepted", "rejected" and "dead-letter"."""
        return cast(str, self.record["verdict"])

    @property
    def reason(self) -> str | None:
        """Such as "schema" or "truncated"; None if it was accepted."""
        return self.record.get("reason")

    @property
    def value(self) -> T | None:
        """None unless it was accepted. With a Pydantic class, an instance of it."""
        return self.record.get("value") if self._instance is None else self._instance

    @property
    def errors(self) -> list[Finding]:
        return self._list("errors", Finding)

    @property
    def warnings(self) -> list[Finding]:
        return self._list("warnings", Finding)

    @property
    def repairs(self) -> list[Repair]:
        return self._list("repairs", Repair)

    def _list(self, member: str, kind: Any) -> list[Any]:
        known = {field.name for field in fields(kind)}
        return [kind(**{name: item[name] for name in known & item.keys()})
                for item in self.record.get(member, [])]

    def __bool__(self) -> bool:
        return self.ok

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self.ok, self._line), {"_instance": self._instance}

    def __repr__(self) -> str:
        details = [self.verdict, self.reason, *map(str, self.errors[:1])]
        return f"<jlsift.Result {': '.join(filter(None, details))!r}>"
