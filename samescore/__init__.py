"""Speech-recognition scoring: the Python API.

Each name is imported when it is first used, so `import samescore` costs almost nothing.
To add one, list it both under `TYPE_CHECKING` and in `_EXPORTS`.
"""

from scoring_core import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from samescore.diff.commands import compare_with_legacy as compare_with_legacy
    from samescore.diff.commands import compare_with_saved as compare_with_saved
    from samescore.diff.findings import Call as Call
    from samescore.diff.findings import Comparison as Comparison
    from samescore.diff.findings import Difference as Difference
    from samescore.diff.findings import DiffOptions as DiffOptions
    from samescore.diff.outputs import compare_files as compare_files
    from samescore.diff.recipes import compare_recipe as compare_recipe
    from samescore.diff.trees import compare_trees as compare_trees
    from samescore.formats.reading import TranscriptFile as TranscriptFile
    from samescore.keywords.nist import kws_nist as kws_nist
    from samescore.keywords.plot import plot_kws as plot_kws
    from samescore.keywords.ranking import RankedSearch as RankedSearch
    from samescore.keywords.ranking import rank_kws as rank_kws
    from samescore.keywords.results import DetectionCurve as DetectionCurve
    from samescore.keywords.results import KeywordGroup as KeywordGroup
    from samescore.keywords.results import KeywordResult as KeywordResult
    from samescore.keywords.results import KwsResult as KwsResult
    from samescore.keywords.scoring import kws as kws
    from samescore.keywords.scoring import kws_alignment as kws_alignment
    from samescore.reports.align_text import AlignTextReport as AlignTextReport
    from samescore.reports.alignment_csv import AlignmentCsvReport as AlignmentCsvReport
    from samescore.reports.hmmscore import HmmscoreReport as HmmscoreReport
    from samescore.reports.hresults import HResultsReport as HResultsReport
    from samescore.reports.hresults import KeywordLine as KeywordLine
    from samescore.reports.hresults import ScoreLine as ScoreLine
    from samescore.reports.kaldi import AtwvReport as AtwvReport
    from samescore.reports.kaldi import BootciReport as BootciReport
    from samescore.reports.kaldi import IntervalLine as IntervalLine
    from samescore.reports.kaldi import WerReport as WerReport
    from samescore.reports.own import OwnReport as OwnReport
    from samescore.reports.report import Report as Report
    from samescore.reports.saved import parse_reports as parse_reports
    from samescore.reports.saved import read_reports as read_reports
    from samescore.reports.sclite import ScliteReport as ScliteReport
    from samescore.table import Condition as Condition
    from samescore.table import EvaluationTable as EvaluationTable
    from samescore.table import evaluation_table as evaluation_table
    from samescore.words.page import write_html as write_html
    from samescore.words.ranking import PairedTest as PairedTest
    from samescore.words.ranking import RankedSystem as RankedSystem
    from samescore.words.ranking import paired_test as paired_test
    from samescore.words.ranking import rank_systems as rank_systems
    from samescore.words.results import Confusion as Confusion
    from samescore.words.results import Step as Step
    from samescore.words.results import Utterance as Utterance
    from samescore.words.results import WerResult as WerResult
    from samescore.words.scoring import cer as cer
    from samescore.words.scoring import wer as wer
    from samescore.words.scoring import wer_each as wer_each
    from scoring_core.counts import Counts as Counts
    from scoring_core.errors import InputError as InputError
    from scoring_core.errors import LimitError as LimitError
    from scoring_core.errors import SamescoreError as SamescoreError

_EXPORTS = {
    "samescore.diff.commands": ["compare_with_legacy", "compare_with_saved"],
    "samescore.diff.outputs": ["compare_files"],
    "samescore.diff.findings": ["Call", "Comparison", "Difference", "DiffOptions"],
    "samescore.diff.recipes": ["compare_recipe"],
    "samescore.diff.trees": ["compare_trees"],
    "samescore.keywords.nist": ["kws_nist"],
    "samescore.keywords.plot": ["plot_kws"],
    "samescore.keywords.ranking": ["RankedSearch", "rank_kws"],
    "samescore.keywords.results": ["DetectionCurve", "KeywordGroup", "KeywordResult", "KwsResult"],
    "samescore.keywords.scoring": ["kws", "kws_alignment"],
    "samescore.reports.align_text": ["AlignTextReport"],
    "samescore.reports.alignment_csv": ["AlignmentCsvReport"],
    "samescore.reports.hmmscore": ["HmmscoreReport"],
    "samescore.reports.hresults": ["HResultsReport", "KeywordLine", "ScoreLine"],
    "samescore.reports.kaldi": ["AtwvReport", "BootciReport", "IntervalLine", "WerReport"],
    "samescore.reports.own": ["OwnReport"],
    "samescore.reports.report": ["Report"],
    "samescore.reports.saved": ["parse_reports", "read_reports"],
    "samescore.reports.sclite": ["ScliteReport"],
    "samescore.table": ["Condition", "EvaluationTable", "evaluation_table"],
    "samescore.words.page": ["write_html"],
    "samescore.words.ranking": ["PairedTest", "RankedSystem", "paired_test", "rank_systems"],
    "samescore.words.results": ["Confusion", "Step", "Utterance", "WerResult"],
    "samescore.words.scoring": ["cer", "wer", "wer_each"],
    "samescore.formats.reading": ["TranscriptFile"],
    "scoring_core.counts": ["Counts"],
    "scoring_core.errors": ["InputError", "LimitError", "SamescoreError"],
}

if not TYPE_CHECKING:  # A type checker that saw __getattr__ would accept any misspelt name.
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from scoring_core.runtime.compiled import SLOW_INSTALL

        if SLOW_INSTALL:
            import warnings

            warnings.warn(SLOW_INSTALL, RuntimeWarning, stacklevel=1)  # One place, so shown once.
        value = globals()[name] = getattr(__import__(_HOMES[name], fromlist=[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
