#!/usr/bin/env python3
"""A scripted stand-in for a model, as a server on loopback or as a batch API.

usage: chat-server.py SCRIPT COMMAND...   serves while the command runs, and exits as it does;
                                          {url} in an argument becomes the server's base URL
       chat-server.py SCRIPT              answers a batch's request lines on standard input

Each line of SCRIPT is a step. A request takes the first step left whose "when", if it has one, is
in the request's turns. The request may be of any API that jlsift-retry has.
A step is used once, unless it has "always". Its members:

  say      the model's answer: a text, or a value to be written as one
  finish   its finish_reason ("stop")
  usage    its usage (10 tokens in and 5 out)
  status, headers, body   the response, in place of an answer; {key} is the request's key
  delay    seconds to wait first
  after    a number of requests that must have come first
  until    a file that must exist first
  hang, drop              never answer; close the connection without a word

Each request is appended to the file `calls`, with its `body`, `path`, `key`, `headers`, the time
`at`, and how many were then `open`.
"""

import http.server
import json
import os
import subprocess
import sys
import threading
import time

with open(sys.argv[1], encoding="utf-8") as script:
    steps = [json.loads(line) for line in script]
changed = threading.Condition()
counts = {"came": 0, "open": 0}


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def begin(request):
    """Logs a request, and returns its step once that is due."""
    turns = [request["body"].get(name) for name in ("messages", "input", "contents")]
    said = "\n".join(strings_in(turns))
    with changed:
        counts["came"] += 1
        counts["open"] += 1
        with open("calls", "a", encoding="utf-8") as log:
            print(json.dumps({**request, "at": time.monotonic(), "open": counts["open"]}), file=log)
        step = next((step for step in steps if step.get("when", "") in said), None)
        if step is None:
            step = {"status": 400, "body": {"error": {"message": "the script has run out"}}}
        elif not step.get("always"):
            steps.remove(step)
        changed.notify_all()
        changed.wait_for(lambda: counts["came"] >= step.get("after", 0) and "hang" not in step)
    while not os.path.exists(step.get("until", ".")):
        time.sleep(0.02)
    time.sleep(step.get("delay", 0))
    with changed:
        counts["open"] -= 1
    return step


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def body_of(step):
    if "say" not in step:
        return step.get("body", "")
    message = {"role": "assistant", "content": as_text(step["say"])}
    return {"id": "c1", "object": "chat.completion", "model": "scripted",
            "choices": [{"message": message, "finish_reason": step.get("finish", "stop")}],
            "usage": step.get("usage", {"prompt_tokens": 10, "completion_tokens": 5})}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        key = self.headers["Authorization"]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = begin({"body": body, "path": self.path, "key": key, "headers": headers})
        if "drop" in step:
            self.close_connection = True
            return
        content = as_text(body_of(step)).replace("{key}", str(key)).encode()
        self.send_response(step.get("status", 200))
        for name, value in {**step.get("headers", {}), "Content-Length": len(content)}.items():
            self.send_header(name, str(value).replace("{key}", str(key)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def serve(command):
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/v1"
    with subprocess.Popen([word.replace("{url}", url) for word in command], close_fds=False,
                          env={**os.environ, "no_proxy": "127.0.0.1"}) as child:
        with open("pid", "w", encoding="utf-8") as pid:
            print(child.pid, file=pid)
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def answer_batch():
    for line in sys.stdin:
        request = json.loads(line)
        body = request.get("body") or request.get("params") or request["request"]
        step = begin({"body": body, "path": request.get("url")})
        if "drop" in step:
            return 1
        response = {"status_code": step.get("status", 200), "body": body_of(step)}
        name = "key" if "key" in request else "custom_id"
        print(json.dumps({name: request[name], "response": response, "error": None}), flush=True)
    return 0


sys.exit(serve(sys.argv[2:]) if sys.argv[2:] else answer_batch())
