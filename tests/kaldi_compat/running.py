"""Running a tool in this process, which is many times cheaper than starting it."""

import importlib
import os
import re
import tempfile
from contextlib import ExitStack
from typing import NamedTuple

LOG_PLACE = re.compile(rb"^(LOG|WARNING|ERROR|VLOG\[\d\]) \(\S*\) ", re.MULTILINE)


class Result(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes


def without_places(stderr):
    return LOG_PLACE.sub(rb"\1 ", stderr)


def run(argv, folder, stdin=b"", merged=False):
    main = importlib.import_module("kaldi_compat.tools." + argv[0].replace("-", "_")).main
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(stdin)
        files[0].seek(0)
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        for descriptor, file in enumerate([*files[:2], files[1 if merged else 2]]):
            saved = os.dup(descriptor)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, descriptor)
            os.dup2(file.fileno(), descriptor)
        status = main(list(argv))
        for file in files:
            file.seek(0)
        return Result(status, files[1].read(), without_places(files[2].read()))
