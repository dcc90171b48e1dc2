"""Contract: options in, results out."""
from __future__ import annotations

import json
import os
import warnings
import weakref
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, Optional, TypeVar, Union, get_origin, overload

from . import _native
from ._result import Result

T = TypeVar("T")
Text = Union[str, bytes, None]
Document = Union[str, "os.PathLike[str]", Mapping[str, Any]]
Setting = tuple[str, Optional[bytes], bool]

# With any of these, a text is the whole line or response that holds the answer.
_LINE_OPTIONS = ("payload", "provider", "id", "stop", "tag", "tools")


class ContractError(ValueError):
    """An option, the schema or the rules file is wrong. The message is jlsift's."""


class ContractWarning(UserWarning):
    """The contract may not do what was meant."""


def _settings_of(name: str, value: object) -> Iterator[Setting]:
    if value is None or value is False:
        return
    if value is True:
        yield name, None, False
    elif isinstance(value, (str, int, os.PathLike)):
        word = os.fsencode(str(value) if isinstance(value, int) else value)
        if b"\0" in word:
            raise ContractError(f"the option {name} holds a NUL")
        yield name, word, False
    elif isinstance(value, Mapping):
        yield from _settings_of(name, [f"{key}={item}" for key, item in value.items()])
    elif isinstance(value, (list, tuple)) and name not in ("schema", "rules"):
        for item in value:
            yield from _settings_of(name, item)
    else:
        raise ContractError(f"the option {name} cannot be a {type(value).__name__}")


def _document(name: str, value: object) -> Iterator[Setting]:
    """A path, or what the file would hold."""
    if isinstance(value, (Mapping, bool)):
        try:
            yield name, json.dumps(value, allow_nan=False).encode(), True
        except (TypeError, ValueError) as error:
            raise ContractError(f"the option {name} is not JSON: {error}") from error
    else:
        yield from _settings_of(name, value)


def _c_string(text: str) -> bytes:
    return text.replace("\0", "\ufffd").encode(errors="replace")


def _new_source() -> str:
    """Records are told apart by source and number, and each contract numbers its own. A container
    that is started again may have the same name and process id."""
    return f"{os.uname().nodename}:{os.getpid()}:{os.urandom(4).hex()}"


class Contract(Generic[T]):
    """A schema, rules and options, compiled once. Threads may share it, and it outlives a fork.

    `schema` is a Pydantic class, a dict or a path, and `rules` a dict or a path. The other
    keywords are the contract options of jlsift(1) and jlsift(3), such as `repair=True`.
    """

    @overload
    def __init__(self, schema: type[T], rules: Document | None = None, **options: object) -> None:
        ...

    @overload
    def __init__(self: Contract[Any], schema: Document | bool | None = None,
                 rules: Document | None = None, **options: object) -> None:
        ...

    def __init__(self, schema: object = None, rules: object = None, **options: object) -> None:
        self._model = None
        if isinstance(schema, type) or get_origin(schema):  # such as list[Order]
            from ._pydantic import Model
            self._model = Model(schema)
            schema = self._model.schema
            # Pydantic checks its own formats, and means more by them: a datetime may be naive.
            options.setdefault("no_formats", True)
        options.setdefault("answers", all(options.get(name) is None for name in _LINE_OPTIONS))
        self._named_source = options.pop("source", None)
        self._source = str(self._named_source or _new_source())
        self._reaches_out = options.get("allow_commands") or options.get("allow_databases")
        self._settings = [*_document("schema", schema), *_document("rules", rules)]
        for name, value in options.items():
            self._settings += _settings_of(name.replace("_", "-"), value)
        self._idle: list[_native.JudgeHandle] = []
        self._handle: _native.ContractHandle | None
        self._handle, cautions = self._compile()
        _contracts.add(self)
        for caution in cautions:
            warnings.warn(caution.decode(errors="replace"), ContractWarning, stacklevel=2)

    def check(self, text: Text, *, source: str | None = None) -> Result[T]:
        """Judge one text. `source` goes in its record, and might be the id of a request."""
        judge = self._take_judge()
        result = self._judge(judge, text, source or self._source)
        self._idle.append(judge)
        return result

    def ask(self, call: Callable[[list[Any]], Text], messages: Iterable[Any], retries: int = 1, *,
            source: str | None = None) -> Result[T]:
        """Judge `call(messages)`, and call up to `retries` more times with what was wrong.

        A later answer may change only what was at fault. `messages` itself is left as it is.
        """
        turns = list(messages)
        text = call(turns[:])
        judge = self._take_judge()
        result = self._judge(judge, text, source or self._source)
        for _ in range(retries):
            if result.ok or not self._add_feedback(judge, result, turns):
                break
            result = self._judge(judge, call(turns[:]), None)
        self._idle.append(judge)
        return result

    async def ask_async(self, call: Callable[[list[Any]], Awaitable[Text]], messages: Iterable[Any],
                        retries: int = 1, *, source: str | None = None) -> Result[T]:
        """As `ask`, for a `call` that is awaited."""
        turns = list(messages)
        text = await call(turns[:])
        judge = self._take_judge()
        result = self._judge(judge, text, source or self._source)
        for _ in range(retries):
            if result.ok or not self._add_feedback(judge, result, turns):
                break
            result = self._judge(judge, await call(turns[:]), None)
        self._idle.append(judge)
        return result

    def _compile(self) -> tuple[_native.ContractHandle, list[bytes]]:
        handle, error, cautions = _native.compile(self._settings)
        if handle is None:
            raise ContractError(error.decode(errors="replace"))
        return handle, cautions

    def _take_judge(self) -> _native.JudgeHandle:
        """Whoever pops a judge has it alone. One that meets an exception is not put back."""
        try:
            return self._idle.pop()
        except IndexError:
            if self._handle is None:
                self._handle = self._compile()[0]
            return _native.new_judge(self._handle)

    def _judge(self, judge: _native.JudgeHandle, text: Text, source: str | None) -> Result[T]:
        try:
            result: Result[T] = _native.check(Result, judge, text, source)
        except UnicodeEncodeError:  # half a surrogate pair, which is to get its verdict
            if not isinstance(text, str):
                raise
            return self._judge(judge, text.encode(errors="surrogatepass"), source)
        if self._model is None or not result.ok:
            return result
        instance, errors = self._model.validate(_native.value(judge) or b"")
        for error in errors:
            _native.reject(judge, *map(_c_string, error))
        if errors:
            return Result(False, _native.record(judge))
        result._instance = instance
        return result

    def _add_feedback(self, judge: _native.JudgeHandle, result: Result[T],
                      turns: list[Any]) -> bool:
        # The next answer may mend only what has been named.
        if self._model is not None and (value := _native.rejected_value(judge)):
            for error in self._model.errors_beside_schema(value, result.errors):
                _native.reject(judge, *map(_c_string, error))
        feedback = _native.feedback(judge)
        if feedback is not None:
            output = _native.output(judge) or b""
            turns.append({"role": "assistant", "content": output.decode(errors="replace")})
            turns.append({"role": "user", "content": feedback.decode(errors="replace")})
        return feedback is not None

    def _after_fork(self) -> None:
        self._source = str(self._named_source or _new_source())
        if self._reaches_out:  # the child needs commands and connections of its own
            self._idle.clear()
            self._handle = None


_contracts: weakref.WeakSet[Contract[Any]] = weakref.WeakSet()


def _after_fork() -> None:
    for contract in _contracts:
        contract._after_fork()


os.register_at_fork(after_in_child=_after_fork)
