"""The HTML report: one file that needs nothing else."""

from __future__ import annotations

import os
import re
import sys
from array import array
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256

from samescore.wording import printable
from samescore.words import figures
from samescore.words.ranking import rank_systems
from samescore.words.results import ERROR_KINDS, WerResult
from scoring_core.align.alignments import Alignments
from scoring_core.errors import LimitError, SamescoreError
from scoring_core.runtime.output import WholeFile

MOST_STEPS = 30_000_000  # In all systems together. Browsers refuse a text of 512 MB.
CONFUSIONS_KEPT = 500  # Of each kind.
TEMPLATES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "templates")
SCRIPTS = ("corpus.js", "view.js", "tables.js", "columns.js", "utterances.js", "page.js")
LONGEST_PLAIN_NAME = 24  # A longer one may not fit in a menu on a phone.


def write_html(results: WerResult | Iterable[WerResult], path: str | os.PathLike[str]) -> None:
    """Write a page with the summary, the speakers, the common errors and every alignment.

    Args:
        results: One result, or several with the same settings on the same references.
        path: The file to write. It is replaced only once the whole page is ready.
    """
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    ranking = rank_systems([results] if isinstance(results, WerResult) else results)
    systems = [system.result for system in ranking]
    if not systems:
        raise SamescoreError("a page needs at least one result")
    steps = sum(system.counts.words + system.counts.insertions for system in systems)
    if steps > MOST_STEPS:
        raise LimitError(
            f"a page holds up to {MOST_STEPS:,} aligned {systems[0].unit}s, and this one would"
            f" have {steps:,}; write one for each system, or for each part of the test set"
        )
    # Systems that were scored together have one list of words.
    corpora = list({id(system._references): system._references for system in systems}.values())
    data = {
        "unit": systems[0].unit,
        "ids": _spelled(corpora[0].ids.all),
        "vocabularies": [_spelled(corpus.words.all) for corpus in corpora],
        "speakerHeader": ["Speaker", *figures.count_header(systems[0])],
        "systems": [_system(system, corpora.index(system._references)) for system in systems],
    }
    loader = FileSystemLoader(TEMPLATES)
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["printable"] = printable
    script = "\n".join(loader.get_source(environment, name)[0] for name in SCRIPTS)
    names = [system.name for system in systems]
    names_are_long = len(names) > 1 and max(map(len, names)) > LONGEST_PLAIN_NAME
    labels = _telling_parts(names) if names_are_long else names
    page = environment.get_template("page.html").generate(
        systems=systems,
        reference=corpora[0].source,
        ranking=figures.ranking_table(ranking),
        labels=[f"{place}. {label}" for place, label in enumerate(labels, 1)],
        names_are_long=names_are_long,
        method_notes=figures.method_notes(ranking),
        figures=figures,
        data=data,
        steps=(_steps(system._alignments) for system in systems),
        style=loader.get_source(environment, "page.css")[0],
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    with WholeFile(path) as file:
        file.writelines(part.encode() for part in page)


def _telling_parts(names: list[str]) -> list[str]:
    """Each name with an ellipsis for the folders and words that all of them have."""
    parts = [re.findall(r"[^/\\_ ]*[/\\_ ]|.+", name, re.DOTALL) for name in names]
    shared = set(parts[0]).intersection(*parts)
    marked = ["".join("\0" if part in shared else part for part in own) for own in parts]
    labels = [re.sub(r"[/\\_ ]?\0+", "\N{HORIZONTAL ELLIPSIS}", label) for label in marked]
    return labels if len(set(labels)) == len(labels) else names


def _system(result: WerResult, vocabulary: int) -> dict[str, object]:
    speakers = result.speakers
    return {
        "name": printable(result.name),
        "rate": f"{figures.rate_name(result)} {figures.percent(result.error_rate)}",
        "vocabulary": vocabulary,
        "counts": _packed(_counts(result._alignments)),
        "absent": list(result._absent),
        "speakers": [
            [printable(name), *figures.count_cells(counts)] for name, counts in speakers.items()
        ],
        "speakerOf": _packed(result._references.speaker_numbers[1]),
        "confusions": {
            kind: [
                [*(word and printable(word) for word in confusion[:2]), confusion.times]
                for confusion in result.commonest_errors(CONFUSIONS_KEPT, kind)
            ]
            for kind in ERROR_KINDS
        },
    }


def _steps(alignments: Alignments) -> list[str]:
    """Each step's reference word, hypothesis word and kind."""
    sides = map(_packed, alignments.side_by_side(0, len(alignments)))
    return [*sides, b64encode(alignments.paths(0, len(alignments))).decode()]


def _counts(alignments: Alignments) -> array[int]:
    which, distinct = alignments.counts_by_pair()
    rows = [array("i", (c.hits, c.substitutions, c.deletions, c.insertions)) for c in distinct]
    return array("i", b"".join(map(rows.__getitem__, which)))


def _packed(numbers: array[int]) -> str:
    """Little-endian 32-bit integers in base 64."""
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return b64encode(numbers).decode()


def _spelled(texts: list[str]) -> list[str]:
    return texts if "".join(texts).isprintable() else list(map(printable, texts))
