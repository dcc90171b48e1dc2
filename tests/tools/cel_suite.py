#!/usr/bin/env python3
"""Run CEL's conformance cases through jlsift, and print each that gives another result.

usage: cel_suite.py FOLDER
"""
import codecs
import collections
import decimal
import json
import pathlib
import re
import subprocess
import sys
import tempfile

TOKEN = re.compile(r"""\s*(?:\#.*|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[[\w./]+\]|[\w.+-]+|\S))""")
# Bytes, protobuf messages, namespaces, NaN and infinity have no place in JSON.
FOREIGN = re.compile(r"""\b[bB][rR]?['"]|\bbytes\b|TestAllTypes|google\.protobuf\.\w+\s*\{"""
                     r"""|google\.protobuf\.(?!Timestamp|Duration)|NaN|Infinity|0\.0 ?/ ?0\.0""")
FAILS = object()
Case = collections.namedtuple("Case", "name source expected")


class Foreign(Exception):
    pass


def unquote(token):
    def unicode_escape(match):
        return chr(int(match[1][1:], 16)) if match[1] else match[0]
    text = re.sub(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|\\.", unicode_escape, token[1:-1])
    text = re.sub(r"\\(.)", lambda match: "?" if match[1] == "?" else match[0], text)
    return codecs.escape_decode(text.encode())[0].decode(errors="replace")


def read_message(tokens):
    """A protobuf message in text form, as a dict of lists. `tokens` is reversed."""
    message = {}
    while tokens and (name := tokens.pop()) != "}":
        if name in ",;":
            continue
        if tokens[-1] == ":":
            tokens.pop()
        value = tokens.pop()
        if value == "{":
            value = read_message(tokens)
        elif value == "[":
            while tokens.pop() != "]":
                pass
        elif value[0] in "'\"":
            value = unquote(value)
            while tokens and tokens[-1][0] in "'\"":
                value += unquote(tokens.pop())
        message.setdefault(name, []).append(value)
    return message


def python_value(message):
    (kind, (value,)), = message.items()
    if kind in ("int64_value", "uint64_value", "double_value"):
        number = decimal.Decimal(value)
        if not number.is_finite():
            raise Foreign
        return number
    if kind == "list_value":
        return [python_value(item) for item in value.get("values", [])]
    if kind == "map_value":
        return {python_value(entry["key"][0]): python_value(entry["value"][0])
                for entry in value.get("entries", [])}
    if kind in ("string_value", "type_value", "bool_value", "null_value"):
        return {"bool_value": value in ("true", "True"), "null_value": None}.get(kind, value)
    raise Foreign


def expectation(case):
    if "eval_error" in case or "any_eval_errors" in case:
        return FAILS
    if "typed_result" in case:
        return python_value(case["typed_result"][0]["result"][0])
    return python_value(case["value"][0]) if "value" in case else True


def literal(value):
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return str(value) if isinstance(value, decimal.Decimal) else json.dumps(value)


def expression(case):
    """The case's variables are bound by loops over one element."""
    source = case["expr"][0]
    if FOREIGN.search(source) or "container" in case:
        raise Foreign
    for binding in case.get("bindings", []):
        name, value = binding["key"][0], python_value(binding["value"][0]["value"][0])
        if "." in name or name in ("true", "false", "null"):
            raise Foreign
        source = f"[{literal(value)}].map({name}, {source})[0]"
    return source


def evaluate(sources, rules):
    """Each one's value, or FAILS. They share a run, which is halved until a failure is alone."""
    fills = [{"field": f"v{index}", "value": source} for index, source in enumerate(sources)]
    rules.write_text(json.dumps({"fill": fills}))
    run = subprocess.run(["jlsift", "--rules", rules], input=b"{}\n", capture_output=True)
    if run.returncode not in (0, 1, 2):
        sys.exit(f"{sources}: status {run.returncode}")
    if run.returncode == 0:
        record = json.loads(run.stdout, parse_float=decimal.Decimal, parse_int=decimal.Decimal)
        return [record[fill["field"]] for fill in fills]
    half = len(sources) // 2
    return evaluate(sources[:half], rules) + evaluate(sources[half:], rules) if half else [FAILS]


def read_cases(path):
    """The name, expression and expected value of each case; None for one that does not apply."""
    tokens = [token for token in TOKEN.findall(path.read_text()) if token]
    for section in read_message(tokens[::-1])["section"]:
        for case in section.get("test", []):
            try:
                yield Case(case["name"][0], expression(case), expectation(case))
            except Foreign:
                yield None


def results(cases, rules):
    """Each case with its value. One that should fail would end a shared run, so it has its own."""
    groups = [[case] for case in cases if case.expected is FAILS]
    groups.append([case for case in cases if case.expected is not FAILS])
    for group in filter(None, groups):
        yield from zip(group, evaluate([case.source for case in group], rules))


def main():
    passed = foreign = 0
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(pathlib.Path(sys.argv[1]).glob("*.textproto")):
            cases = list(read_cases(path))
            foreign += cases.count(None)
            for case, got in results(list(filter(None, cases)), pathlib.Path(folder, "rules.json")):
                if got == case.expected and isinstance(got, type(case.expected)):
                    passed += 1
                else:
                    shown = "an error" if got is FAILS else literal(got)
                    print(f"{path.stem}/{case.name} gives {shown}")
    print(f"{passed} agree, {foreign} do not apply")


main()
