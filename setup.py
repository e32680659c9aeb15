"""Compiles every module that has the line `import cython`. The rest is in pyproject.toml.

The same files run as Python, but slowly. They are installed so only where there is no compiler, or
with SAMESCORE_UNCOMPILED=1. A compiler that fails stops the install.
"""

import __future__

import marshal
import os
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, CompileError, PlatformError

DROP_IN_PACKAGES = ("scoring_core", "htk_compat", "kaldi_compat", "nist_compat")
PACKAGES = (*DROP_IN_PACKAGES, "samescore")
CHECKED = os.environ.get("SAMESCORE_BOUNDS_CHECKS") == "1"
C_FOLDER = "build/c-checked" if CHECKED else "build/c"
SUPPORT = "scoring_core._support"
JOBS = min(os.cpu_count() or 1, 16)

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "initializedcheck": CHECKED,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
    "show_performance_hints": False,
}
GCC_FLAGS = [
    "-O1" if CHECKED else "-O3",  # -O3 vectorises the aligner.
    "-g0",
    "-ffp-contract=off",  # A fused multiply-add would change legacy roundings.
    "-fno-wrapv",
    "-finline-limit=2000",  # Passing a memoryview to a function not inlined copies 200 bytes.
]
# Modules keep no state between calls, and runtime/threads.py starts no thread without the GIL.
MACROS = [("CYTHON_FREETHREADING_COMPATIBLE", "1")]
# Kernels that are built twice, which takes a quarter off characters-longform. kernel.py chooses.
AVX2_TWINS = {}
if sysconfig.get_platform() == "linux-x86_64":
    MACROS.append(("SAMESCORE_AVX2_TWINS", "1"))
    for kernel in ("scoring_core.align.banded", "scoring_core.align.bit_parallel"):
        AVX2_TWINS[f"{kernel}_avx2"] = kernel

FAILED = """{error}

samescore could not be compiled. The usual cause is that Python's headers are missing: install
python3-dev or python3-devel, or on macOS run `xcode-select --install`. CC names another compiler.
To install without compiling, and be a hundred times slower, set SAMESCORE_UNCOMPILED=1."""


def sources(packages: tuple[str, ...]) -> dict[str, Path]:
    """By the module's name."""
    return {
        ".".join(path.with_suffix("").parts).removesuffix(".__init__"): path
        for package in packages
        for path in sorted(Path(package).rglob("*.py"))
    }


def hot_modules() -> list[Extension]:
    # The scanners read several bytes as one little-endian word.
    if os.environ.get("SAMESCORE_UNCOMPILED") == "1" or sys.byteorder != "little":
        return []
    hot = {
        name: path.as_posix()
        for name, path in sources(PACKAGES).items()
        if "import cython" in path.read_text(encoding="utf-8").splitlines()
    }
    # One copy of Cython's own support code makes every module quicker to build and to load.
    hot[SUPPORT] = f"{C_FOLDER}/_support.c"
    hot |= {twin: hot[original] for twin, original in AVX2_TWINS.items() if original in hot}
    return [Extension(name, [path], define_macros=MACROS) for name, path in hot.items()]


def compile_for_avx2(twin: Extension) -> None:
    """Make it the C of its original, under another name and with wider instructions."""
    original = Path(C_FOLDER, *AVX2_TWINS[twin.name].split(".")).with_suffix(".c")
    source = original.with_stem(twin.name.rpartition(".")[2])
    if not source.exists():
        source.write_text(f'#include "{original.name}"\n')
    twin.sources, twin.depends = [source.as_posix()], [original.as_posix()]
    mangled = AVX2_TWINS[twin.name].replace(".", "__")
    exported = (f"PyInit_{original.stem}", f"__pyx_module_is_main_{mangled}")
    twin.define_macros = [*MACROS, *((symbol, f"{symbol}_avx2") for symbol in exported)]
    twin.extra_compile_args = [*GCC_FLAGS, "-mavx2", "-mbmi2"]


def byte_code(path: Path) -> bytes:
    """Without docstrings, and with no need to import `__future__`."""
    source = path.read_bytes().replace(b"from __future__ import annotations", b"")
    flags = __future__.annotations.compiler_flag
    return marshal.dumps(compile(source, path, "exec", flags, optimize=2))


class CompileHotModules(build_ext):
    def run(self) -> None:
        super().run()
        self.remove_leftovers(Path(self.build_lib))
        if self.inplace:
            self.remove_leftovers(Path())
        elif self.extensions:
            self.write_bundle()

    def build_extensions(self) -> None:
        if not self.has_compiler():
            self.warn("no C compiler was found, so samescore will be a hundred times slower")
            self.extensions = []
            return
        twins = [extension for extension in self.extensions if extension.name in AVX2_TWINS]
        originals = [extension for extension in self.extensions if extension not in twins]
        translated = cythonize(
            originals,
            shared_utility_qualified_name=SUPPORT,
            build_dir=C_FOLDER,
            compiler_directives=DIRECTIVES,
            nthreads=JOBS,
            quiet=True,
        )
        for extension, in_c in zip(originals, translated, strict=True):
            extension.sources = in_c.sources
            if self.compiler.compiler_type != "msvc":
                extension.extra_compile_args = GCC_FLAGS
        for twin in twins:
            compile_for_avx2(twin)
        self.parallel = JOBS
        try:
            super().build_extensions()
        except CCompilerError as error:
            raise CompileError(FAILED.format(error=error)) from None

    def write_bundle(self) -> None:
        """The drop-ins' modules in one file, which scoring_core/launch.py explains and reads."""
        launch = runpy.run_path("scoring_core/launch.py")
        compiled = [one for one in self.extensions if one.name.startswith(DROP_IN_PACKAGES)]
        joined = self.join(compiled) if sys.platform == "linux" else None
        index = {one.name: (joined or self.get_ext_filename(one.name), 0, 0) for one in compiled}
        codes = bytearray()
        for name, path in sources(DROP_IN_PACKAGES).items():
            if name not in index:
                code = byte_code(path)
                index[name] = str(path), len(codes), len(code)
                codes += code
        head = marshal.dumps(dict(sorted(index.items())))
        size = len(head).to_bytes(launch["INDEX_SIZE_BYTES"], "little")
        Path(self.build_lib, "scoring_core", launch["BUNDLE_NAME"]).write_bytes(size + head + codes)

    def join(self, extensions: list[Extension]) -> str:
        """Link them again, as one library. Loading only that saves 6% of a drop-in's start."""
        library = f"scoring_core/drop_ins.{sys.implementation.cache_tag}.so"
        c_files = [source for extension in extensions for source in extension.sources]
        objects = self.compiler.object_filenames(c_files, output_dir=self.build_temp)
        self.compiler.link_shared_object(objects, library, self.build_lib)
        return library

    def has_compiler(self) -> bool:
        if self.compiler.compiler_type != "msvc":
            return shutil.which(self.compiler.compiler_so[0]) is not None
        try:
            self.compiler.initialize()
        except PlatformError:
            return False
        return True

    def remove_leftovers(self, root: Path) -> None:
        """A module from an earlier build would hide today's source, or be installed with it."""
        wanted = {Path(self.get_ext_filename(extension.name)) for extension in self.extensions}
        compiled_suffix = self.get_ext_filename("name").removeprefix("name")
        for package in PACKAGES:
            for path in list(filter(Path.is_file, (root / package).rglob("*"))):
                name = path.relative_to(root)
                if not (name in wanted if path.name.endswith(compiled_suffix) else name.exists()):
                    path.unlink()


if __name__ == "__main__":  # Cython's worker processes may import this file.
    setup(ext_modules=hot_modules(), cmdclass={"build_ext": CompileHotModules})
