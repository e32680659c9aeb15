"""The HTML report: one file that needs nothing else."""

from __future__ import annotations

import os
import sys
from array import array
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256

from samescore.cli.terminal import printable
from samescore.words import figures
from samescore.words.ranking import rank_systems
from samescore.words.results import ERROR_KINDS, WerResult
from scoring_core.align.alignments import Alignments
from scoring_core.errors import LimitError, SamescoreError
from scoring_core.runtime.output import WholeFile

MOST_STEPS = 30_000_000  # In all systems together. Browsers refuse a text of 512 MB.
CONFUSIONS_KEPT = 500  # Of each kind.
TEMPLATES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "templates")


def write_html(results: WerResult | Iterable[WerResult], path: str | os.PathLike[str]) -> None:
    """Write the page of one result, or of several on the same references."""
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
    script = "\n".join(
        loader.get_source(environment, name)[0] for name in ("corpus.js", "tables.js", "page.js")
    )
    page = environment.get_template("page.html").generate(
        systems=systems,
        reference=corpora[0].source,
        ranking=figures.ranking_table(ranking),
        figures=figures,
        data=data,
        sides=(_sides(system) for system in systems),
        style=loader.get_source(environment, "page.css")[0],
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    with WholeFile(path) as file:
        file.writelines(part.encode() for part in page)


def _system(result: WerResult, vocabulary: int) -> dict[str, object]:
    speakers = result.speakers
    numbers = {name: number for number, name in enumerate(speakers)}
    return {
        "vocabulary": vocabulary,
        "counts": _packed(_counts(result._alignments)),
        "absent": list(result._absent),
        "speakers": [
            [printable(name), *figures.count_cells(counts)] for name, counts in speakers.items()
        ],
        "speakerOf": list(map(numbers.__getitem__, result._references.speakers)),
        "confusions": {
            kind: [
                [*(word and printable(word) for word in confusion[:2]), confusion.times]
                for confusion in result.commonest_errors(CONFUSIONS_KEPT, kind)
            ]
            for kind in ERROR_KINDS
        },
    }


def _sides(result: WerResult) -> list[str]:
    return list(map(_packed, result._alignments.side_by_side(0, len(result._alignments))))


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
