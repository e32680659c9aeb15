"""Running sclite in this process, in the current folder."""

from pathlib import Path

from nist_compat.sclite.main import main

TRN = "-r ref -h hyp -i rm"
STM = "-r ref stm -h hyp ctm"


def run(capfd, arguments, **files):
    """The status, stdout and stderr. Give it pytest's `capfdbinary`."""
    for name, text in files.items():
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    status = main(["sclite", *arguments.split()])
    stdout, stderr = capfd.readouterr()
    return status, stdout.decode(errors="replace"), stderr.decode(errors="replace")
