#!/usr/bin/env python3
"""Opens a local page in headless Chromium and acts on it as a person would.

Steps, taken in order:
    click:SELECTOR   clicks the middle of an element with the mouse
    type:TEXT        types into what has the focus
    print:SCRIPT     prints the value of a JavaScript expression, or of the promise that it gives
    back:            goes to another page, and comes back
    paper:           does what printing does, and leaves the page as it is printed
    save:FILE        saves a screenshot, or a PDF if that is the file's suffix

Then it prints a line for each trouble: an error, a refusal by the page's security policy, or a
request for anything but the page. A dialog is fatal. It talks to Chromium over a pipe.

Chromium is slow to start. With --serve alone, one browser takes any number of such command lines
from standard input, each on a line with tabs between its words, and ends each answer with "done".
"""

import argparse
import base64
import fcntl
import json
import os
import pathlib
import subprocess
import sys
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--remote-debugging-pipe", "--disable-back-forward-cache"]
TROUBLES = ["Log.entryAdded", "Runtime.exceptionThrown"]


class Browser:
    def __init__(self, profile):
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def give_pipes():
            """Chromium reads descriptor 3 and writes 4."""
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=give_pipes, close_fds=False, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)
        self.unread = b""
        self.events = []
        self.session = {}
        self.calls = 0

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 20)
            if not more:
                raise SystemExit("Chromium has gone")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            if reply.get("method") == "Page.javascriptDialogOpening":
                raise SystemExit("the page opened a dialog")
        if "error" in reply:
            raise SystemExit(f"{method}: {reply['error']}")
        return reply["result"]

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise SystemExit(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def open(self, url, options):
        if not self.session:
            self.call("Browser.grantPermissions",
                      permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
            target = self.call("Target.createTarget", url="about:blank")
            self.session = self.call("Target.attachToTarget", flatten=True, **target)
            for domain in ("Page", "Log", "Runtime", "Network"):
                self.call(f"{domain}.enable")
            self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.leave()
        self.events.clear()
        self.call("Emulation.setDeviceMetricsOverride", width=options.width, height=options.height,
                  deviceScaleFactor=options.scale, mobile=False)
        self.call("Emulation.setEmulatedMedia", media="",
                  features=[{"name": "prefers-color-scheme", "value": options.scheme}])
        self.call("Emulation.setScriptExecutionDisabled", value=options.no_script)
        self.call("Page.navigate", url=url)
        self.wait_for("file:")

    def wait_for(self, protocol):
        while self.evaluate("location.protocol + document.readyState") != protocol + "complete":
            pass

    def leave(self):
        self.call("Page.navigate", url="about:blank")
        self.wait_for("about:")

    def come_back(self):
        history = self.call("Page.getNavigationHistory")
        self.leave()
        seen = len(self.events)
        self.call("Page.navigateToHistoryEntry",
                  entryId=history["entries"][history["currentIndex"]]["id"])
        while not any(event["method"] == "Page.loadEventFired" for event in self.events[seen:]):
            self.receive()
        self.evaluate("new Promise(done => setTimeout(() => setTimeout(done)))")

    def click(self, selector):
        x, y = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2] }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)

    def take(self, step):
        action, argument = step.split(":", 1)
        if action == "click":
            self.click(argument)
        elif action == "type":
            self.call("Input.insertText", text=argument)
        elif action == "print":
            value = self.evaluate(argument)
            print(value if isinstance(value, str)
                  else json.dumps(value, separators=(",", ":"), ensure_ascii=False))
        elif action == "back":
            self.come_back()
        elif action == "paper":
            self.evaluate("dispatchEvent(new Event('beforeprint'))")
            self.call("Emulation.setEmulatedMedia", media="print")
        elif action == "save":
            method = "printToPDF" if argument.endswith(".pdf") else "captureScreenshot"
            picture = self.call(f"Page.{method}")["data"]
            pathlib.Path(argument).write_bytes(base64.b64decode(picture))
        else:
            raise SystemExit(f"no such step: {step}")

    def print_troubles(self, url):
        for event in self.events:
            request = event["params"].get("request", {"url": url})
            if event["method"] in TROUBLES or request["url"] != url:
                print("trouble:", json.dumps(event))

    def close(self):
        os.close(self.commands)
        self.process.wait()


def visit(browser, words):
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--width", type=int, default=1100)
    parser.add_argument("--height", type=int, default=900)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--scheme", choices=["light", "dark"], default="light")
    parser.add_argument("--no-script", action="store_true")
    parser.add_argument("page", type=pathlib.Path)
    parser.add_argument("steps", nargs="*")
    options = parser.parse_args(words)
    url = options.page.resolve().as_uri()
    browser.open(url, options)
    for step in options.steps:
        browser.take(step)
    browser.print_troubles(url)


def serve(browser):
    for line in sys.stdin:
        try:
            visit(browser, line.rstrip("\n").split("\t"))
        except SystemExit as failure:
            print("trouble:", failure)
        print("done", flush=True)


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            if sys.argv[1:] == ["--serve"]:
                serve(browser)
            else:
                visit(browser, sys.argv[1:])
        finally:
            browser.close()


if __name__ == "__main__":
    main()
