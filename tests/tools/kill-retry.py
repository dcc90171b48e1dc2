#!/usr/bin/env python3
"""Kills jlsift-retry at random moments, and reruns it with its journal until it ends.

usage: kill-retry.py SEED JOBS COMMAND...    {url} in an argument becomes the server's base URL

The model mends an order of `orders N` at its second try. Prints the number of runs that were
killed, and fails if a kill cost more answers than there were calls in flight.
"""

import collections
import http.server
import json
import os
import random
import re
import subprocess
import sys
import threading
import time

dice, jobs = random.Random(sys.argv[1]), int(sys.argv[2])
paid = collections.Counter()
progress = threading.Condition()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        sku, quantity = re.search(r'(S\d+-)\\", ?\\"qty\\": ?(-?\d)', body).groups()
        with progress:
            paid[sku, quantity] += 1
            progress.notify()
        text = json.dumps({"sku": sku, "qty": -1 if quantity == "0" else 1})
        content = json.dumps(
            {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}, indent=1)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *_):
        pass


class Server(http.server.ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        pass  # a killed client breaks off anywhere


def run_until(command, calls):
    """The status of a run that is killed soon after the server has had so many calls."""
    with subprocess.Popen(command, env={**os.environ, "no_proxy": "127.0.0.1"}) as child:
        with progress:
            while child.poll() is None and paid.total() < calls:
                progress.wait(0.02)
        time.sleep(dice.random() / 500)
        child.kill()
    return child.returncode


def main():
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    command = [word.replace("{url}", f"http://127.0.0.1:{server.server_port}/v1")
               for word in sys.argv[3:]]
    kills = 0
    while (status := run_until(command, paid.total() + dice.randint(1, 30))) < 0:
        kills += 1
        if paid.total() - len(paid) > kills * jobs:
            sys.exit(f"{kills} kills lost {paid.total() - len(paid)} answers")
    print(kills)
    sys.exit(status)


main()
