"""`samescore wer`."""

from __future__ import annotations

import gc
import os
import re
from itertools import product
from typing import TYPE_CHECKING, Annotated, cast

import typer

from samescore.cli.operands import check_files
from samescore.cli.terminal import progress_bar
from scoring_core.errors import InputError, SamescoreError

if TYPE_CHECKING:
    from samescore.formats.reading import Alternations

FORMATS = "Such as text, trn, csv, tsv, json or sentences."


def wer(
    reference: Annotated[
        str,
        typer.Argument(
            metavar="REF", help="Kaldi text, a table, trn, stm, an MLF, a label folder, or -."
        ),
    ],
    hypotheses: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[HYP ...]", help="Each system's output, unless REF has both sides."
        ),
    ] = None,
    rule: Annotated[
        str, typer.Option(help="Costs and ties: compute-wer, align-text, htk, nist or sclite.")
    ] = "compute-wer",
    mode: Annotated[
        str,
        typer.Option(
            help="An absent hypothesis is deletions (all), left out (present) or an error (strict)."
        ),
    ] = "all",
    normalize: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="punctuation, nfkc, whisper-english, whisper-basic, or none to compare bytes."
            " May be repeated.",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="'WORD ...'", help="Drop these from both sides. May be repeated."),
    ] = None,
    equal: Annotated[
        list[str] | None,
        typer.Option(metavar="'WORD WORD ...'", help="Treat these as one word. May be repeated."),
    ] = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="Fold case.")] = False,
    characters: Annotated[
        bool, typer.Option("--characters", help="Score characters instead of words.")
    ] = False,
    keep_spaces: Annotated[
        bool, typer.Option("--keep-spaces", help="With --characters, count spaces as jiwer does.")
    ] = False,
    mixed: Annotated[
        bool,
        typer.Option("--mixed", help="Score Han and kana by character, and other words whole."),
    ] = False,
    utt2spk: Annotated[
        str | None, typer.Option(metavar="FILE", help="Speakers, as lines of 'utterance speaker'.")
    ] = None,
    speaker_mask: Annotated[
        str | None,
        typer.Option(metavar="MASK", help="Speakers from the ids, by an HTK mask such as '%%%_*'."),
    ] = None,
    speaker_pattern: Annotated[
        str | None, typer.Option(metavar="REGEX", help="Speakers from the ids, as its first group.")
    ] = None,
    ref_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="A table's references.")
    ] = None,
    hyp_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A table's hypotheses. May be repeated."),
    ] = None,
    id_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's ids.")] = None,
    speaker_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="A table's speakers.")
    ] = None,
    symbols: Annotated[
        str | None, typer.Option(metavar="FILE", help="The words.txt of integer archives.")
    ] = None,
    ref_format: Annotated[str, typer.Option(metavar="FORMAT", help=FORMATS)] = "auto",
    hyp_format: Annotated[str, typer.Option(metavar="FORMAT", help=FORMATS)] = "auto",
    alternations: Annotated[
        str,
        typer.Option(metavar="best|first|literal", help="How to score { a / b } in trn or stm."),
    ] = "best",
    optional_words: Annotated[
        bool,
        typer.Option("--optional-words", help="Forgive (words) and frag-, as sclite -D -F does."),
    ] = False,
    encoding: Annotated[str, typer.Option(help="Of the files, such as gbk or utf-16.")] = "utf-8",
    replications: Annotated[
        int, typer.Option(help="For the test; 0 also drops the interval.")
    ] = 1000,
    seed: Annotated[int, typer.Option(help="For the test.")] = 1,
    top: Annotated[int, typer.Option(min=0, help="How many common errors to list.")] = 10,
    alignments: Annotated[
        bool, typer.Option("--alignments", help="Show each utterance's alignment.")
    ] = False,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write a page with the alignments.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score transcripts: error rates, speakers, common errors, and which system is better."""
    from samescore.formats.reading import TranscriptFile
    from samescore.words.ranking import rank_systems
    from samescore.words.scoring import wer_each

    def file(path: str, form: str, column: str | None = None) -> TranscriptFile:
        choice = cast("Alternations", alternations)  # TranscriptFile checks it.
        return TranscriptFile(path, form, symbols, choice, column)

    gc.disable()  # A table's rows are not garbage, and searching them again costs a quarter.
    check_files([reference, *(hypotheses or ()), utt2spk, symbols], html, "--html")
    if not hypotheses and ref_format == "auto":
        ref_format = hyp_format
    if html is not None:
        _refuse_to_overwrite(html)
    systems: dict[str, TranscriptFile | None] = {}
    columns = hyp_column or [""]
    for path, column in product(hypotheses or [reference], columns):
        name = f"{path}:{column}" if len(columns) > 1 else path
        name = f"{name} ({len(systems) + 1})" if name in systems else name
        form = hyp_format if hypotheses else ref_format
        systems[name] = file(path, form, column or None) if hypotheses or column else None
    with progress_bar("Scoring") as progress:
        results = wer_each(
            file(reference, ref_format),
            systems,
            rule=rule,
            mode=mode,
            normalize=normalize,
            ignore=[phrase for words in ignore or () for phrase in _phrases(words)],
            equal=list(map(_phrases, equal or ())),
            ignore_case=ignore_case,
            characters=characters,
            keep_spaces=keep_spaces,
            mixed=mixed,
            optional_words=optional_words,
            speakers=utt2spk,
            speaker_mask=speaker_mask,
            speaker_pattern=speaker_pattern,
            ref_column=ref_column,
            hyp_column=hyp_column[0] if hyp_column else None,
            id_column=id_column,
            speaker_column=speaker_column,
            encoding=encoding,
            replications=replications,
            seed=seed,
            progress=lambda done, total: progress(done, total + 1),
        )
        if not results[0].counts.utterances:
            raise InputError("there are no utterances to score", reference)
        ranking = rank_systems(results)
        if html is not None:
            from samescore.words.page import write_html

            write_html(results, html)
    if as_json:
        from samescore.cli.wer_json import print_document as print_report
    else:
        from samescore.cli.wer_report import print_report
    print_report(reference, ranking, top, alignments)


def _phrases(words: str) -> list[str]:
    """Double quotes round several words make them one phrase. Any other quote is a word's own."""
    return [phrase or word for phrase, word in re.findall(r'"(\w[^"]* [^"]*\w)"|(\S+)', words)]


def _refuse_to_overwrite(path: str) -> None:
    """`--html` without its name would take a hypothesis for one."""
    if os.path.isfile(path) and not path.lower().endswith((".html", ".htm")):
        with open(path, "rb") as file:
            if file.read(100).lstrip()[:14].lower() not in (b"", b"<!doctype html"):
                raise SamescoreError(f"--html would overwrite {path}, which is not a page")
