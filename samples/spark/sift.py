"""Sift JSON Lines files on Spark, with the records that one jlsift process would write.

Spark's text readers and RDD.pipe decode and re-split what they carry, so neither is used: a
partition is a list of files, and each file's bytes go to jlsift untouched.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pyarrow import fs
from pyspark import SparkFiles
from pyspark.sql import SparkSession

BUNDLE = "jlsift-bundle.tar.gz"
FINISHED = (0, 1, 3)  # the exit statuses after which every line that was read has its record
NOT_FINISHED = 2
VERDICT = re.compile(rb'\{"jlsift":1,"verdict":"([a-z-]+)"')
REFUSED_OPTIONS = {
    "--requests": "it needs all the results in one process",
    "--replay": "it needs all the letters in one process",
    "--unique": "it needs all the records in one process",
    "--fail-fast": "the lines that it did not read would be in no dataset",
    "--output-dir": "the job writes its datasets to --output",
    "-O": "the job writes its datasets to --output",
    "--audit": "the accepted records hold their repairs and warnings",
    "--spill": "the lines would stay on the executors; raise --max-line",
    "--source": "the job sets it",
    "--summary": "it is an option of the job, before --",
    "--check": "it judges no input",
    "--jobs": "a task has one core",
    "-j": "a task has one core",
}
PATH_OPTIONS = ("-s", "--schema", "--rules", "--tools", "--refs")
# The second algorithm shows each task's files at once, even if the job then fails.
COMMIT_AT_THE_END = {"mapreduce.fileoutputcommitter.algorithm.version": "1"}


class Failure(Exception):
    """The job cannot go on, for a reason that its message gives in full."""


@dataclass(frozen=True)
class Input:
    source: str  # its name in records, and so a part of every key
    store: fs.FileSystem
    path: str


@dataclass(frozen=True)
class Sifter:
    command: list[str]  # to be run in the bundle's contract folder
    epoch: str  # one clock for all tasks, so that a second attempt writes the same bytes

    def sift(self, file: Input) -> Iterator[tuple[str, str]]:
        """Yields (stream, line): the file's records, and then its summary."""
        with tempfile.NamedTemporaryFile() as summary, tempfile.TemporaryFile() as stderr:
            bundle = Path(SparkFiles.get(BUNDLE)).absolute()
            with subprocess.Popen(
                [*self.command, f"--source={file.source}", f"--summary={summary.name}"],
                cwd=bundle / "contract",
                env={**os.environ, "SOURCE_DATE_EPOCH": self.epoch, "TZDIR": str(bundle / "zones")},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr,
            ) as process, ThreadPoolExecutor(1) as thread:
                assert process.stdin and process.stdout
                feeding = thread.submit(feed, file, process.stdin)
                with process.stdout:  # closing it stops jlsift, should the task be given up
                    for record in process.stdout:
                        if not record.endswith(b"\n"):
                            break  # jlsift was killed, as its status will say
                        yield verdict_of(record), record[:-1].decode()
                feeding.result()  # to jlsift, a failed read looks like the end of the file
            stderr.seek(0)
            messages = stderr.read().decode(errors="replace")
            status = process.returncode
            if status not in FINISHED:
                ending = f"signal {-status}" if status < 0 else f"status {status}"
                raise Failure(f"jlsift ended with {ending} on {file.source!r}\n{messages}")
            counts = json.loads(Path(summary.name).read_bytes())
            yield "summary", json.dumps({**counts, "exit_status": status, "stderr": messages})


def feed(file: Input, pipe: IO[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:
        with file.store.open_input_stream(file.path, compression=None) as stream:
            shutil.copyfileobj(stream, pipe)


def verdict_of(record: bytes) -> str:
    if match := VERDICT.match(record):
        return match[1].decode()
    raise Failure("jlsift wrote a line that is not a record of version 1")


def check_local_folder(root: str) -> None:
    """pyarrow's listing would pass over a broken link without a word."""
    for folder, _, names in os.walk(root, followlinks=True):
        for path in (Path(folder, name) for name in names):
            if not path.is_file():
                raise Failure(f"{path} is a broken link, or is not a regular file")


def list_files(location: str) -> list[Input]:
    """The file at a path or URI, or all those below it: hidden and empty ones too."""
    if "://" in location:
        store, root = fs.FileSystem.from_uri(location)
    else:
        store, root = fs.LocalFileSystem(), os.path.abspath(location)
        check_local_folder(root)
    if store.get_file_info(root).is_file:
        return [Input(location, store, root)]
    entries = store.get_file_info(fs.FileSelector(root, recursive=True))
    try:
        paths = sorted(entry.path for entry in entries if entry.is_file)
    except UnicodeDecodeError as error:
        raise Failure(f"a file's name is not UTF-8: {error.object!r}") from None
    if not paths:
        raise Failure(f"no files in {location}")
    return [Input(location.rstrip("/") + path.removeprefix(root.rstrip("/")), store, path)
            for path in paths]


def find_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Failure(f"{name} is not on PATH")


def copy_jlsift(folder: Path) -> list[str]:
    """Copies jlsift with all that it loads. Returns its command, as seen from a sibling folder.

    The C library and its loader go too, since an executor's may be older than the others need.
    Unlike LD_LIBRARY_PATH, the loader's option does not pass to the rules' commands.
    """
    folder.mkdir()
    program = find_program("jlsift")
    shutil.copy(program, folder)
    # jlsift loads libpq only for a PostgreSQL table, so ldd must be told of it.
    ldd = subprocess.run(["env", "LC_ALL=C", "LD_PRELOAD=libpq.so.5", "ldd", program],
                         capture_output=True, text=True)
    if ldd.returncode and "not a dynamic executable" not in ldd.stderr:
        raise Failure(f"cannot list jlsift's libraries: {ldd.stderr}")
    here = f"../{folder.name}"
    loader = []  # a static program has none
    for name, path in re.findall(r"^\t(?:(.+) => )?(/.+) \(0x", ldd.stdout, re.MULTILINE):
        shutil.copy(path, folder)
        if not name or name.startswith("/"):
            loader = [f"{here}/{Path(path).name}", "--library-path", here]
    return [*loader, f"{here}/jlsift"]


def copy_zones(folder: Path) -> None:
    """Rules that name a time zone must get the same answer on every executor."""
    zones = os.environ.get("TZDIR") or "/usr/share/zoneinfo"
    if os.path.isdir(zones):
        shutil.copytree(zones, folder, ignore=shutil.ignore_patterns("posix", "localtime"))


def check_options(options: list[str]) -> None:
    for word, following in zip(options, [*options[1:], ""]):
        word = re.sub("^-q+(?=.)", "-", word)  # as in -qj2
        name, _, value = word.partition("=") if word.startswith("--") else (word[:2], "", word[2:])
        if name in REFUSED_OPTIONS:
            raise Failure(f"{name} cannot be used: {REFUSED_OPTIONS[name]}")
        argument = value or following
        path = argument.partition("=")[2] if name == "--refs" else argument
        if name in PATH_OPTIONS and os.path.isabs(path):
            raise Failure(f"{name} needs a path relative to --contract, as executors see only that")


def pack(contract: str, options: list[str], archive: Path) -> list[str]:
    """Writes the bundle, once its copy of the contract has compiled. Returns jlsift's command."""
    with tempfile.TemporaryDirectory() as bundle:
        command = [*copy_jlsift(Path(bundle, "program")), "--all", "-q", "--jobs=1", *options]
        copy = shutil.copytree(contract, Path(bundle, "contract"))
        copy_zones(Path(bundle, "zones"))
        trial = subprocess.run([*command, "-"], cwd=copy, input=b"", capture_output=True)
        if trial.returncode not in (0, 1):  # no input has the records that --min-lines asks for
            sys.stderr.buffer.write(trial.stderr)
            raise Failure(f"jlsift fails with these options, in a copy of {contract} alone")
        if trial.stdout:
            raise Failure("jlsift writes without any input; name the inputs before --")
        with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
            for part in Path(bundle).iterdir():
                tar.add(part, part.name)
    return [*command, "-"]


def run(arguments: argparse.Namespace, options: list[str]) -> int:
    report = find_program("jlsift-report")
    if os.path.lexists(arguments.summary) or not Path(arguments.summary).parent.is_dir():
        raise Failure(f"--summary {arguments.summary}: name a new file, in a folder that exists")
    files = {file.source: file for location in arguments.input for file in list_files(location)}
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, BUNDLE)
        sifter = Sifter(pack(arguments.contract, options, archive),
                        os.environ.get("SOURCE_DATE_EPOCH") or str(int(time.time())))
        with SparkSession.builder.appName("jlsift").getOrCreate() as spark:
            spark.sparkContext.addArchive(archive.as_uri())
            inputs = spark.sparkContext.parallelize(files.values(), arguments.tasks or len(files))
            # The one action on these rows: a second would run jlsift again.
            rows = spark.createDataFrame(inputs.flatMap(sifter.sift), "stream string, line string")
            rows.write.options(**COMMIT_AT_THE_END).partitionBy("stream").text(arguments.output)

            # Only committed tasks are read back; an accumulator would count failed stages too.
            output = re.sub(r"[][{}*?\\]", r"\\\g<0>", arguments.output)  # readers expand globs
            summaries = spark.read.text(f"{output}/stream=summary").collect()
    by_source = {each["inputs"][0]["source"]: each
                 for each in (json.loads(row.value) for row in summaries)}
    runs = [by_source[source] for source in files]  # in the order given, and with none missing
    with open(arguments.summary, "xb") as total:
        subprocess.run([report, "--json"], input="\n".join(map(json.dumps, runs)), text=True,
                       stdout=total, check=True)
    sys.stderr.writelines(each["stderr"] for each in runs)
    return max(int(each["exit_status"]) for each in runs)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        usage="%(prog)s --contract DIR --output DIR --summary FILE [--tasks N] INPUT..."
              " [-- JLSIFT-OPTION...]")
    parser.add_argument("--contract", metavar="DIR", required=True,
                        help="the folder to ship; jlsift runs in a copy of it")
    parser.add_argument("--output", metavar="DIR", required=True, help="a new folder")
    # Not standard output: spark-submit mixes the job's standard error into that.
    parser.add_argument("--summary", metavar="FILE", required=True,
                        help="a new file on the driver, for the sum of the counts")
    parser.add_argument("--tasks", metavar="N", type=int, help="by default, one for each file")
    parser.add_argument("input", metavar="INPUT", nargs="+", help="a file or folder")
    split = words.index("--") if "--" in words else len(words)
    arguments, options = parser.parse_args(words[:split]), words[split + 1:]
    if arguments.tasks is not None and arguments.tasks < 1:
        parser.error("--tasks must be at least 1")
    try:
        check_options(options)
        return run(arguments, options)
    except Exception as error:  # left to Python, it would be status 1, which says "finished"
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return NOT_FINISHED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
