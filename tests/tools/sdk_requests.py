#!/usr/bin/env python3
"""Holds lines of batches to the types of the providers' own SDKs.

usage: sdk_requests.py FILE...    each is named API-something

A member that a type lacks is a fault too. Prints each fault, and then the number of lines.
"""

import collections.abc
import functools
import json
import os
import sys
import types
import typing

import typing_extensions
from anthropic.types.messages import batch_create_params
from google.genai import types as gemini
from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params

SCALARS = {str: str, bool: bool, int: int, float: (int, float), types.NoneType: types.NoneType}


@functools.cache
def members_of(kind):
    hints = typing_extensions.get_type_hints(kind, include_extras=True)
    required = {name for name, hint in hints.items()
                if typing.get_origin(hint) is typing_extensions.Required}
    return hints, required


def check_members(value, kind):
    hints, required = members_of(kind)
    if not isinstance(value, dict) or not required <= value.keys() <= hints.keys():
        raise ValueError(f"{json.dumps(value)} is no {kind.__name__}")
    for name, member in value.items():
        check(member, hints[name])


def fits(value, kind):
    try:
        check(value, kind)
    except ValueError:
        return False
    return True


def check(value, kind):
    """pydantic would put off every Iterable, and let unknown members pass."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing_extensions.Required, typing.Annotated):
        return check(value, arguments[0])
    if typing_extensions.is_typeddict(kind):
        return check_members(value, kind)
    if origin in (typing.Union, types.UnionType):
        is_right = any(fits(value, choice) for choice in arguments)
    elif origin in (typing.Literal, typing_extensions.Literal):
        is_right = value in arguments
    elif origin is dict:
        is_right = isinstance(value, dict)
    elif origin in (list, collections.abc.Iterable, collections.abc.Sequence):
        is_right = isinstance(value, list)
        for item in value if is_right else ():
            check(item, arguments[0])
    else:
        is_right = kind is object or isinstance(value, SCALARS.get(kind, ()))
    if not is_right:
        raise ValueError(f"{json.dumps(value)} is no {str(kind)[:200]}")


def check_openai(url, kind):
    def check_line(line):
        if {**line, "custom_id": "", "body": ""} != {
                "custom_id": "", "method": "POST", "url": url, "body": ""}:
            raise ValueError(f"not a line for {url}")
        check(line["body"], kind)
    return check_line


def check_gemini(line):
    """The SDK has one type for the settings that the wire spreads over two levels."""
    if line.keys() != {"key", "request"}:
        raise ValueError("not a line of Gemini's")
    body = dict(line["request"])
    for turn in body.pop("contents"):
        gemini.Content.model_validate_json(json.dumps(turn))
    settings = body.pop("generationConfig", None) or body.pop("generation_config", {})
    gemini.GenerationConfig.model_validate_json(json.dumps(settings))
    if body.keys() & {"temperature", "maxOutputTokens", "responseJsonSchema"}:
        raise ValueError("a setting stands outside generationConfig")
    gemini.GenerateContentConfig.model_validate_json(json.dumps(body))


CHECKS = {
    "chat": check_openai("/v1/chat/completions",
                         completion_create_params.CompletionCreateParamsNonStreaming),
    "responses": check_openai("/v1/responses",
                              response_create_params.ResponseCreateParamsNonStreaming),
    "anthropic": lambda line: check(line, batch_create_params.Request),
    "gemini": check_gemini,
}


def main():
    count = 0
    for path in sys.argv[1:]:
        with open(path, encoding="utf-8") as lines:
            for number, line in enumerate(lines, 1):
                count += 1
                try:
                    CHECKS[os.path.basename(path).split("-")[0]](json.loads(line))
                except ValueError as fault:
                    print(f"{path}:{number}: {str(fault).splitlines()[0]}")
    print(count)


main()
