"""The system libraries that the native part uses. setup.py reads this file too."""
from typing import NamedTuple


class Library(NamedTuple):
    name: str  # as for -l
    header: str
    debian_package: str  # it has the header, and brings the library with it
    macro: str = ""  # of an optional one: defined if it is there


LIBRARIES = [
    Library("yajl", "yajl/yajl_parse.h", "libyajl-dev"),
    Library("z", "zlib.h", "zlib1g-dev"),
    Library("gmp", "gmp.h", "libgmp-dev"),
    Library("xxhash", "xxhash.h", "libxxhash-dev"),
    Library("unistring", "unistr.h", "libunistring-dev"),
    Library("pcre2-8", "pcre2.h", "libpcre2-dev"),
    Library("uriparser", "uriparser/Uri.h", "liburiparser-dev"),
    Library("yaml", "yaml.h", "libyaml-dev"),
    Library("csv", "csv.h", "libcsv-dev"),
    Library("idn2", "idn2.h", "libidn2-dev", "HAVE_IDN2"),
    Library("sqlite3", "sqlite3.h", "libsqlite3-dev", "HAVE_SQLITE"),
    Library("pq", "libpq-fe.h", "libpq-dev", "HAVE_POSTGRES"),
    Library("zstd", "zstd.h", "libzstd-dev", "HAVE_ZSTD"),
    Library("lzma", "lzma.h", "liblzma-dev", "HAVE_LZMA"),
    Library("bz2", "bzlib.h", "libbz2-dev", "HAVE_BZIP2"),
]


def advice(missing: list[Library]) -> str:
    names = ", ".join(f"lib{library.name}" for library in missing)
    packages = " ".join(library.debian_package for library in missing)
    return f"jlsift needs {names}; on Debian or Ubuntu: apt-get install {packages}"


def named_in(message: str) -> list[Library]:
    """Those of which the dynamic loader complains."""
    return [library for library in LIBRARIES
            if message.startswith((f"lib{library.name}.so", f"lib{library.name}-0.so"))]
