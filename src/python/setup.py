"""Compiles the library from the folders beside this one into the module, with only a C compiler."""
import os
import pathlib
import re
import runpy
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = pathlib.Path(__file__).resolve().parent.parent
SYSTEM = runpy.run_path(SOURCE / "python/jlsift/_libraries.py")
VERSION = re.search(r"AC_INIT\(\[jlsift\], \[(.*?)\]",
                    (SOURCE.parent / "configure.ac").read_text())[1]

# Nothing in these folders is reached. Of the others, the linker takes what is.
PROGRAM_FOLDERS = {"python", "report", "eval", "infer", "display", "pipeline", "profile"}
OPTIONAL_FILES = {"format/idna.c": "HAVE_IDN2", "rules/sqlite.c": "HAVE_SQLITE",
                  "rules/libpq.c": "HAVE_POSTGRES", "rules/postgres.c": "HAVE_POSTGRES",
                  "retry/endpoint.c": "HAVE_CURL", "retry/endpoint_address.c": "HAVE_CURL"}
INCLUDES = [str(SOURCE), "/usr/include/postgresql"]
FLAGS = ["-std=c11", "-O2", "-g0", "-fvisibility=hidden", "-ffunction-sections", "-fdata-sections",
         "-fstack-protector-strong", "-fstack-clash-protection", "-w"]


def core_sources(macros):
    names = [path.relative_to(SOURCE) for path in sorted(SOURCE.glob("*/*.c"))]
    return [str(SOURCE / name) for name in names
            if name.parts[0] not in PROGRAM_FOLDERS and not name.stem.endswith("_main")
            and str(name) != "base/memory_exit.c"  # library/call.c takes its place
            and OPTIONAL_FILES.get(str(name), "") in {"", *macros}]


class BuildWithLibrary(build_ext):
    def has_header(self, header):
        command = [*self.compiler.compiler_so, *(f"-I{folder}" for folder in INCLUDES),
                   "-DPCRE2_CODE_UNIT_WIDTH=8", "-E", "-x", "c", "-"]
        return subprocess.run(command, input=f'#include <{header}>\n'.encode(),
                              capture_output=True).returncode == 0

    def find_libraries(self):
        try:
            has_compiler = self.has_header("stdio.h")
        except OSError:
            has_compiler = False
        if not has_compiler or not self.has_header(sysconfig.get_path("include") + "/Python.h"):
            raise SystemExit("jlsift needs a C compiler and Python's headers; on Debian or Ubuntu: "
                             "apt-get install gcc libc6-dev python3-dev")
        found = [library for library in SYSTEM["LIBRARIES"] if self.has_header(library.header)]
        missing = [library for library in SYSTEM["LIBRARIES"]
                   if library not in found and not library.macro]
        if missing:
            raise SystemExit(SYSTEM["advice"](missing))
        return found

    def build_extension(self, extension):
        libraries = self.find_libraries()
        macros = [library.macro for library in libraries if library.macro]
        defined = [(macro, "1") for macro in [*macros, "_GNU_SOURCE"]]
        defined += [("_FILE_OFFSET_BITS", "64"), ("PACKAGE_VERSION", f'"{VERSION}"')]

        def compile_one(source):
            return self.compiler.compile([source], self.build_temp, defined, INCLUDES,
                                         extra_postargs=FLAGS)[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_one, core_sources(macros)))
        self.compiler.create_static_lib(objects, "core", self.build_temp)
        extension.extra_objects = [os.path.join(self.build_temp, "libcore.a")]
        # libpq is loaded when a table needs it.
        extension.libraries = [library.name for library in libraries if library.name != "pq"]
        super().build_extension(extension)


setup(
    version=VERSION,
    cmdclass={"build_ext": BuildWithLibrary},
    options={"bdist_wheel": {"py_limited_api": "cp310"}, "build_ext": {"force": True}},
    ext_modules=[Extension(
        "jlsift._native", ["native.c"], include_dirs=INCLUDES, py_limited_api=True,
        extra_compile_args=FLAGS,
        extra_link_args=["-Wl,--wrap=free,--gc-sections,--exclude-libs=ALL,-z,relro,-z,now"])],
)
