"""Compiles every module that has the line `import cython`. The rest is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGES = ("scoring_core", "htk_compat", "kaldi_compat", "nist_compat", "samescore")
CHECKED = os.environ.get("SAMESCORE_BOUNDS_CHECKS") == "1"
C_FOLDER = "build/c-checked" if CHECKED else "build/c"
SUPPORT = "scoring_core._support"


class OptimisedBuild(build_ext):
    def build_extensions(self) -> None:
        if self.compiler.compiler_type != "msvc":
            # -O3 vectorises the aligner. A fused multiply-add would change legacy roundings.
            flags = ["-O1" if CHECKED else "-O3", "-g0", "-ffp-contract=off", "-fno-wrapv"]
            # Passing a memoryview to a function that is not inlined copies 200 bytes.
            flags.append("-finline-limit=2000")
            for extension in self.extensions:
                extension.extra_compile_args = flags
        self.parallel = os.cpu_count()
        super().build_extensions()


extensions = cythonize(
    [
        Extension(".".join(path.with_suffix("").parts), [path.as_posix()])
        for package in PACKAGES
        for path in sorted(Path(package).rglob("*.py"))
        if "import cython" in path.read_text(encoding="utf-8").splitlines()
    ]
    # One copy of Cython's own support code makes every module quicker to build and to load.
    + [Extension(SUPPORT, [f"{C_FOLDER}/_support.c"])],
    shared_utility_qualified_name=SUPPORT,
    build_dir=C_FOLDER,
    quiet=True,
    compiler_directives={
        "language_level": 3,
        "boundscheck": CHECKED,
        "wraparound": False,
        "initializedcheck": CHECKED,
        "cdivision": True,
        "binding": False,
        "auto_pickle": False,
        "show_performance_hints": False,
    },
)
for compiled_module in extensions:
    compiled_module.optional = True  # Without a compiler the same files run as Python.

if sys.byteorder != "little":  # The scanners read several bytes as one word.
    extensions = []

setup(ext_modules=extensions, cmdclass={"build_ext": OptimisedBuild})
