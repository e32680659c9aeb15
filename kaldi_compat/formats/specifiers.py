"""Kaldi's names for tables (rspecifiers and wspecifiers) and for the streams that hold them."""

from __future__ import annotations

from kaldi_compat.options import BLANKS
from scoring_core.errors import SamescoreError

FILE, STANDARD, COMMAND = "file", "standard stream", "command"
READ_FLAGS = {"t", "b", "p", "np", "s", "ns", "cs", "ncs", "o", "no", "bg"}
WRITE_FLAGS = {"t", "b", "f", "nf", "p"}


class ReadSpecifier:
    """`source` holds the entries themselves, or if `is_script` a list of where each one is."""

    def __init__(self, text: str) -> None:
        kinds, flags, self.source = _split(text, READ_FLAGS)
        if kinds not in (["ark"], ["scp"]):
            raise SamescoreError(
                f"Invalid rspecifier '{text}': write ark:FILE, ark:-, 'ark:COMMAND |' or scp:FILE"
            )
        self.text = text
        self.is_script = kinds == ["scp"]
        self.permissive = _is_set("p", flags)
        self.sorted = _is_set("s", flags)
        self.called_sorted = _is_set("cs", flags)
        self.once = _is_set("o", flags)


class WriteSpecifier:
    """Beside an archive, a script is written. Alone it is read, for each key's target."""

    def __init__(self, text: str) -> None:
        kinds, flags, targets = _split(text, WRITE_FLAGS)
        self.text = text
        self.permissive = "p" in flags
        self.archive: str | None = None
        self.script: str | None = None
        if kinds == ["ark"]:
            self.archive = targets
        elif kinds == ["scp"]:
            self.script = targets
        elif kinds == ["ark", "scp"] and "," in targets:
            self.archive, self.script = targets.split(",", 1)
        else:
            raise SamescoreError(
                f"Invalid wspecifier '{text}': write ark:FILE, ark:-, 'ark:| COMMAND' "
                "or ark,scp:FILE,FILE"
            )


def source_kind(source: str) -> str:
    if source.endswith("|") and not source.startswith("|"):
        return COMMAND
    return _plain_kind(source, "input", "a command must end with |")


def target_kind(target: str) -> str:
    if target.startswith("|"):
        return COMMAND
    if split_offset(target)[1] is not None:
        raise SamescoreError(f"Invalid output filename '{target}': it ends like an offset")
    return _plain_kind(target, "output", "a command must start with |")


def split_offset(source: str) -> tuple[str, int | None]:
    path, colon, digits = source.rpartition(":")
    if colon and digits.isascii() and digits.isdigit() and len(digits) < 100:
        return path, int(digits)
    return source, None


def _plain_kind(name: str, direction: str, pipe_rule: str) -> str:
    if name in ("", "-"):
        return STANDARD
    if "|" in name:
        problem = pipe_rule
    elif name != name.strip(BLANKS):
        problem = "it starts or ends with white space"
    elif name.startswith(("ark:", "scp:", "ark,t:")):
        problem = "ark: or scp: may stand only once, at the start of a specifier"
    else:
        return FILE
    raise SamescoreError(f"Invalid {direction} filename '{name}': {problem}")


def _split(text: str, known_flags: set[str]) -> tuple[list[str], list[str], str]:
    """The words before the colon that are not flags, those that are, and what follows it."""
    prefix, colon, rest = text.partition(":")
    words = prefix.replace(" ", ",").split(",") if colon and text == text.rstrip(BLANKS) else []
    flags = [word for word in words if word in known_flags]
    return [word for word in words if word not in known_flags], flags, rest


def _is_set(flag: str, flags: list[str]) -> bool:
    """The last of a flag and its negation wins."""
    return [word for word in flags if word in (flag, "n" + flag)][-1:] == [flag]
