#!/usr/bin/env python3
"""Has a real model extract orders, and scores its answers after jlsift and after instructor.

usage: run.py MODEL.gguf FOLDER [STEP]...

llama-server and jlsift's programs must be on PATH. The steps are answer, retry, instructor and
score; by default all run. Each leaves its files in FOLDER. The model's answers are kept there, and
a second run uses them again: remove the folder to start afresh. MODEL_ORDERS sets the number of
orders (200).
"""

import collections
import concurrent.futures
import contextlib
import doctest
import functools
import json
import logging
import os
import pathlib
import socket
import subprocess
import sys
import time

import instructor
import instructor.core
import openai

import orders

COUNT = int(os.environ.get("MODEL_ORDERS", "200"))
SLOTS, RETRIES = 8, 1
SETTINGS = {"model": "local", "temperature": 0, "max_tokens": 200}
CONTRACT = ["-s", "schema.json", "--provider", "openai", "--requests", "requests.jsonl"]
# The server constrains the answer to the schema in the second, as it does under --response-format.
INSTRUCTOR_MODES = ("MD_JSON", "JSON_SCHEMA")
ORDERS = list(orders.generate(COUNT))


def write_lines(name, values):
    pathlib.Path(name).write_text("".join(json.dumps(value) + "\n" for value in values))


def read_lines(name):
    return [json.loads(line) for line in pathlib.Path(name).read_text().splitlines()]


@contextlib.contextmanager
def serving(model):
    """A client of llama.cpp on loopback, which runs only for as long as it is needed."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with open("server.log", "a", encoding="utf-8") as log, subprocess.Popen(
            ["llama-server", "--model", model, "--host", "127.0.0.1", "--port", str(port),
             "--parallel", str(SLOTS), "--ctx-size", str(2048 * SLOTS), "--cache-ram", "0"],
            stdout=log, stderr=log) as server:
        try:
            client = openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="none",
                                   max_retries=0, timeout=None)
            while not is_ready(client):
                if server.poll() is not None:
                    sys.exit("llama-server did not start; see server.log")
                time.sleep(0.5)
            yield client
        finally:
            server.terminate()


def is_ready(client):
    with contextlib.suppress(openai.APIError):
        return client.models.list()
    return False


def ask_each(model, name, ask):
    """Appends to the file what `ask` makes of each order that is not yet in it."""
    pathlib.Path(name).touch()
    done = {line["custom_id"] for line in read_lines(name)}
    left = [order for order in ORDERS if order[0] not in done]
    if not left:
        return
    with serving(model) as client, open(name, "a", encoding="utf-8") as out, \
            concurrent.futures.ThreadPoolExecutor(SLOTS) as pool:
        for order, line in zip(left, pool.map(lambda order: ask(client, order[1]), left)):
            print(json.dumps({"custom_id": order[0], **line}), file=out, flush=True)


def answer(model):
    def ask(client, messages):
        body = client.chat.completions.create(messages=messages, **SETTINGS).to_dict()
        return {"response": {"status_code": 200, "body": body}}

    write_lines("schema.json", [orders.Order.model_json_schema()])
    write_lines("gold.jsonl", ({"id": name, "expected": gold} for name, _, gold in ORDERS))
    write_lines("requests.jsonl", ({"custom_id": name, "body": {"messages": messages, **SETTINGS}}
                                   for name, messages, _ in ORDERS))
    ask_each(model, "results.jsonl", ask)


def write_output(name, *command):
    with open(name, "w", encoding="utf-8") as out:
        subprocess.run(command, stdout=out, check=True)


def retry(model):
    write_output("sifted.jsonl", "jlsift", *CONTRACT, "--all", "results.jsonl")
    write_output("repaired.jsonl", "jlsift", *CONTRACT, "--repair", "--all", "results.jsonl")
    with serving(model) as client:
        for name, options in ("retried", []), ("constrained", ["--response-format"]):
            write_output(name + ".jsonl", "jlsift-retry", *CONTRACT, *options, "--repair", "--all",
                         "--api", "chat", "--endpoint", str(client.base_url), "--retries",
                         str(RETRIES), "--jobs", str(SLOTS), "--journal", "journal.jsonl",
                         "repaired.jsonl")


def ask_instructor(mode, client, messages):
    requests, texts = [], []
    asker = instructor.from_openai(client, mode=instructor.Mode[mode])
    asker.on("completion:kwargs", lambda *_, **request: requests.append(request))
    asker.on("completion:response",
             lambda response: texts.append(response.choices[0].message.content))
    try:
        order = asker.create(response_model=orders.Order, max_retries=RETRIES,
                             messages=[dict(turn) for turn in messages], **SETTINGS)
    except (instructor.core.InstructorRetryException, instructor.core.IncompleteOutputException):
        order = None
    if len(texts) < len(requests):
        raise RuntimeError("the server failed, and not the model; see server.log")
    return {"texts": texts, "value": order and order.model_dump()}


def run_instructor(model):
    logging.getLogger("instructor").setLevel(logging.CRITICAL)
    for mode in INSTRUCTOR_MODES:
        ask_each(model, f"instructor-{mode}.jsonl", functools.partial(ask_instructor, mode))


def print_row(title, outcomes):
    """`outcomes` has, by id, the first answer's text, the number of calls, and a value or None."""
    sums = collections.Counter()
    for name, _, gold in ORDERS:
        first_text, calls, value = outcomes[name]
        sums.update(calls=calls, valid=value is not None, right=value == gold,
                    changed=value is not None and orders.changes_meaning(first_text, value, gold))
    print(f"{title:32}{sums['valid'] / COUNT:8.1%}{sums['right'] / COUNT:8.1%}"
          f"{sums['calls']:8}{sums['changed']:18}")
    return sums


def score(_):
    if doctest.testmod(orders).failed:
        sys.exit("the count of changed meanings cannot be trusted")
    first = {line["custom_id"]: line["response"]["body"]["choices"][0]["message"]["content"]
             for line in read_lines("results.jsonl")}
    subprocess.run(["jlsift-eval", "--gold", "gold.jsonl", "constrained.jsonl"], check=True)
    print(f"\n{'':32}{'valid':>8}{'right':>8}{'calls':>8}{'changed meaning':>18}")
    rows = {}
    for title, name in (("jlsift", "sifted"), ("jlsift --repair", "repaired"),
                        ("jlsift-retry", "retried"),
                        ("jlsift-retry --response-format", "constrained")):
        rows[name] = print_row(title, {
            record["id"]: (first[record["id"]], 1 + len(record.get("retries", ())),
                           record["value"] if record["verdict"] == "accepted" else None)
            for record in read_lines(name + ".jsonl")})
    for mode in INSTRUCTOR_MODES:
        print_row(f"instructor, {mode}", {
            line["custom_id"]: (line["texts"][0], len(line["texts"]), line["value"])
            for line in read_lines(f"instructor-{mode}.jsonl")})
    for name in "retried", "constrained":
        reasons = (record.get("reason", "accepted") for record in read_lines(name + ".jsonl")
                   if "retries" in record)
        print(f"\n{name}.jsonl, after a retry: {dict(collections.Counter(reasons))}", end="")
    print()
    if any(row["changed"] for row in rows.values()):
        sys.exit("jlsift accepted an answer whose meaning had changed")
    if rows["constrained"]["right"] <= rows["repaired"]["right"]:
        sys.exit("no retry gave a right answer, so the run shows nothing")


def main(model, folder, *names):
    steps = {"answer": answer, "retry": retry, "instructor": run_instructor, "score": score}
    model = os.path.abspath(model)
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)
    os.environ["no_proxy"] = "127.0.0.1"
    for name in names or steps:
        steps[name](model)


if __name__ == "__main__":
    main(*sys.argv[1:])
