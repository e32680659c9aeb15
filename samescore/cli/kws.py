"""`samescore kws`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

import typer

from samescore.cli.operands import check_files
from samescore.cli.terminal import progress_bar
from samescore.keywords import defaults
from scoring_core.errors import SamescoreError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from samescore.keywords.results import KwsResult
    from samescore.keywords.values import SearchSettings

NIST, HIT_LISTS, ALIGNMENTS = "NIST's files", "hit lists", "an alignment CSV"
# The options that only some kinds of input take.
KINDS = {
    "--duration": (HIT_LISTS, ALIGNMENTS),
    "--max-distance": (HIT_LISTS,),
    "--time-unit": (HIT_LISTS,),
    "--csv": (HIT_LISTS, NIST),
    "--word-gap": (NIST,),
    "--hit-margin": (NIST,),
    "--by": (NIST,),
}
REASONS = {
    NIST: "the ECF gives the duration, and --hit-margin the distance",
    HIT_LISTS: "NIST's files come with --ecf and --kwlist",
    ALIGNMENTS: "a CSV is matched already",
}


def kws(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="REF.rttm and KWSLIST.xml; or two hit lists, REF and HYP; or an alignment CSV."
            " Add more systems to rank them.",
        ),
    ],
    ecf: Annotated[
        str | None, typer.Option(metavar="FILE", help="NIST's list of the excerpts to score.")
    ] = None,
    kwlist: Annotated[str | None, typer.Option(metavar="FILE", help="NIST's keyword list.")] = None,
    duration: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Of all the audio, where no ECF gives it."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            help="The least score that ATWV accepts.  [default: the file's YES/NO, or else 0.5]"
        ),
    ] = None,
    word_gap: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Between a keyword's words in an RTTM.  [default: 0.5]"
        ),
    ] = None,
    hit_margin: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="How far outside the RTTM's words a hit's midpoint may be.  [default: 0.5]",
        ),
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ATTRIBUTE", help="Also score groups: by an attribute of the keywords, or oov."
        ),
    ] = None,
    max_distance: Annotated[
        int | None,
        typer.Option(
            metavar="FRAMES", help="In hit lists, between the centres of a match.  [default: 50]"
        ),
    ] = None,
    time_unit: Annotated[
        str | None,
        typer.Option(metavar="frames|seconds", help="Of hit lists.  [default: whole frames]"),
    ] = None,
    false_alarm_cost: Annotated[
        float, typer.Option(help="The cost of a false alarm.")
    ] = defaults.FALSE_ALARM_COST,
    correct_value: Annotated[
        float, typer.Option(help="The value of a correct hit.")
    ] = defaults.CORRECT_VALUE,
    prior: Annotated[
        float, typer.Option(help="The prior probability of a keyword.")
    ] = defaults.PRIOR,
    replications: Annotated[int, typer.Option(help="For the test of several systems.")] = 1000,
    seed: Annotated[int, typer.Option(help="For the test of several systems.")] = 1,
    csv: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the alignment, in F4DE's columns.")
    ] = None,
    plot: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Draw the DET curve and TWV against threshold: .png, .svg or .pdf."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a keyword search: ATWV, MTWV, OTWV and STWV, and each keyword's share."""
    from samescore.cli import kws_report
    from samescore.keywords.values import SearchSettings

    given: dict[str, object] = {
        "--duration": duration,
        "--max-distance": max_distance,
        "--time-unit": time_unit,
        "--csv": csv,
        "--word-gap": word_gap,
        "--hit-margin": hit_margin,
        "--by": by or None,
    }
    _check_files(files, ecf, kwlist, csv, plot)
    settings = SearchSettings(threshold, false_alarm_cost, correct_value, prior)
    with progress_bar("Scoring"):
        if plot is not None:
            from samescore.keywords.plot import plot_format, plot_kws

            plot_format(plot)
        if ecf is not None and kwlist is not None:
            from samescore.keywords.nist import NistJob, score_systems

            _check_options(given, NIST)
            gap = defaults.WORD_GAP if word_gap is None else word_gap
            margin = defaults.HIT_MARGIN if hit_margin is None else hit_margin
            job = NistJob(files[0], ecf, kwlist, gap, margin, by or ())
            results = list(score_systems(job, files[1:], settings, csv))
        else:
            results = list(
                _score_lists(files, duration, settings, max_distance, time_unit, csv, given)
            )
        if len(results) > 1:
            from samescore.keywords.ranking import rank_kws

            ranking = rank_kws(results, replications=replications, seed=seed)
            results = [system.result for system in ranking]
        if plot is not None:
            plot_kws(results, plot)
    kws_report.print_warnings(results)
    if len(results) > 1:
        kws_report.print_ranking(ranking, as_json)
    else:
        kws_report.print_result(results[0], as_json)


def _check_files(
    files: list[str], ecf: str | None, kwlist: str | None, csv: str | None, plot: str | None
) -> None:
    if (ecf is None) != (kwlist is None):
        raise SamescoreError("NIST's files need both --ecf and --kwlist")
    if ecf is not None and len(files) < 2:
        raise SamescoreError("give the RTTM, then one system list or more")
    if csv is not None and len(files) > 2:
        raise SamescoreError("--csv holds the alignment of one system; score each on its own")
    if csv and plot and os.path.realpath(csv) == os.path.realpath(plot):
        raise SamescoreError("--csv and --plot name the same file")
    check_files([*files, ecf, kwlist], csv, "--csv")
    check_files([*files, ecf, kwlist], plot, "--plot")


def _check_options(given: dict[str, object], kind: str) -> None:
    for option, kinds in KINDS.items():
        if given[option] is not None and kind not in kinds:
            raise SamescoreError(f"{option} is not for {kind}; {REASONS[kind]}")


def _score_lists(
    files: list[str],
    duration: float | None,
    settings: SearchSettings,
    max_distance: int | None,
    time_unit: str | None,
    csv: str | None,
    given: dict[str, object],
) -> Iterator[KwsResult]:
    """Hit lists or alignments: the first file says which."""
    from dataclasses import replace

    from kaldi_compat.formats.csv_reader import is_alignment_csv
    from samescore.inputs import read_input
    from samescore.keywords.scoring import score_alignment, score_hit_lists

    if duration is None:
        raise SamescoreError("give --duration, or for NIST's files --ecf and --kwlist")
    data = read_input(files[0])
    if len(files) == 1 or is_alignment_csv(data):
        _check_options(given, ALIGNMENTS)
        yield score_alignment(data, files[0], duration, settings)
        yield from (score_alignment(read_input(csv), csv, duration, settings) for csv in files[1:])
    else:
        _check_options(given, HIT_LISTS)
        if settings.threshold is None:
            settings = replace(settings, threshold=defaults.THRESHOLD)
        distance = defaults.MAX_DISTANCE if max_distance is None else max_distance
        references = data, files[0]
        yield from score_hit_lists(
            references, files[1:], duration, settings, distance, time_unit, csv
        )
