"""hmmscore.tcl's seven lines."""

from scoring_core.counts import Counts


def percent(part: int, whole: int) -> str:
    """As Tcl prints a double with its precision at 12 digits."""
    text = f"{100 * part / whole:.12g}"
    return text if "." in text or "e" in text else text + ".0"


def report(counts: Counts) -> str:
    words = counts.words
    return (
        f"# words        : {words}\n"
        f"# insertions   : {counts.insertions} ({percent(counts.insertions, words)})\n"
        f"# deletions    : {counts.deletions} ({percent(counts.deletions, words)})\n"
        f"# substitutions: {counts.substitutions} ({percent(counts.substitutions, words)})\n"
        f"Word Correct    : {percent(counts.hits, words)}\n"
        f"Sentence Correct: {percent(counts.correct_utterances, counts.utterances)}\n"
        f"Accuracy        : {percent(counts.hits - counts.insertions, words)}\n"
    )
