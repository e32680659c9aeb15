"""What is timed, and the targets."""

from typing import NamedTuple


class Job(NamedTuple):
    name: str
    workload: str
    command: str  # Split at spaces. `<file` is stdin.
    least_ratio: float = 1
    most_megabytes: float | None = None
    # For a command with no legacy twin: the one of ours that it is measured against.
    baseline: str | None = None
    # Files that the command reads, each the stdout of another of ours.
    saved: tuple[tuple[str, str], ...] = ()


MLFS = "-I ref.mlf list rec.mlf"
FOLDING = " ".join(f"-e w{n} w{n + 39}" for n in range(21)) + " -e ??? w60"
TEXTS = "ark:ref.txt ark:hyp.txt"
RECIPE_WER = "compute-wer --text --mode=present ark:ref.txt ark,p:hyp.txt"
HITS = "ark,t:ref ark,t:hyp"
TRN = "sclite -r ref.trn trn -h hyp.trn trn -i rm"
STM = "sclite -r ref.stm stm -h hyp.ctm ctm -F -D"
STM_REPORTS = f"{STM} -o sum rsum lur dtl pra stdout"

TARGETS = [
    Job("hresults-digits", "digits", f"HResults {MLFS}", 2, 30),
    Job("hresults-phones", "phones", f"HResults -p {FOLDING} {MLFS}", 12, 50),
    Job("hresults-words", "words", f"HResults {MLFS}", 25, 60),
    Job("hresults-words-detail", "words", f"HResults -f -t -k %%%%%%%_* {MLFS}", 16, 60),
    Job("hresults-corpus", "corpus", f"HResults {MLFS}", 150, 160),
    Job("hresults-longform", "longform", f"HResults {MLFS}", 300, 50),
    Job("wer-words", "words", RECIPE_WER, 3, 40),
    Job("wer-corpus", "corpus", RECIPE_WER, 5, 80),
    Job("wer-longform", "longform", f"compute-wer {TEXTS}", 120, 50),
    Job("align-corpus", "corpus", f"align-text {TEXTS} ark,t:-", 6, 80),
    Job("align-longform", "longform", f"align-text {TEXTS} ark,t:-", 140, 50),
    Job("bootci-words", "words", f"compute-wer-bootci {TEXTS}", 9, 40),
    Job("atwv-dev", "kws-dev", f"compute-atwv 36000 {HITS} ali.csv", 11, 50),
    Job("atwv-dev-sweep", "kws-dev", f"compute-atwv --sweep-step=0.005 36000 {HITS}", 9, 50),
    Job("atwv-eval", "kws-eval", f"compute-atwv 270000 {HITS} ali.csv", 17, 200),
    Job("sclite-digits", "digits", f"{TRN} -o all stdout", 3, 30),
    Job("sclite-words", "words", f"{TRN} -o all stdout", 35, 80),
    Job("sclite-words-detail", "words", f"{TRN} -o dtl stdout", 30, 80),
    Job("sclite-characters", "words", f"{TRN} -c -o all stdout", 70, 120),
    Job("sclite-corpus", "corpus", f"{TRN} -o sum stdout", 120, 160),
    Job("sclite-lectures", "lectures", f"{TRN} -o all stdout", 300, 50),
    Job("sclite-calls", "calls", STM_REPORTS, 10, 50),
    Job("sclite-talks", "talks", STM_REPORTS, 100, 100),
    *(
        Job(
            f"hmmscore-{name}",
            name,
            "hmmscore.tcl ref.txt hyp.txt",
            1 / 1.5,
            None,
            f"compute-wer {TEXTS}",
        )
        for name in ("words", "corpus", "longform")
    ),
]

# Other shapes of job. None may be slower than the legacy program.
SHAPES = [
    Job("shape-label-files", "words+files", "HResults -L lab -S rec.scp list"),
    Job("shape-timit-files", "phones+timit", "HResults -G TIMIT -g HTK -L lab -S rec.scp list"),
    Job("shape-short-label-files", "commands+files", "HResults -L lab -S rec.scp list"),
    Job("shape-spotting-phones", "phones+forms", "HResults -w -I timed.mlf list rec.mlf"),
    Job("shape-spotting", "words+forms", "HResults -w -f -I timed.mlf keywords rec.mlf"),
    Job("shape-n-best", "words+forms", "HResults -d 5 -I ref.mlf list nbest.mlf"),
    Job("shape-case-strip", "words", f"HResults -c -s {MLFS}"),
    Job("shape-nist", "words", f"HResults -n -h -f {MLFS}"),
    Job("shape-octal", "cjk", f"HResults {MLFS}"),
    Job("shape-crlf", "words+forms", "HResults -I crlf-ref.mlf list crlf-rec.mlf"),
    Job("shape-wildcards", "words+forms", "HResults -I wild.mlf list rec.mlf"),
    Job("shape-noisy-hresults", "noisy", f"HResults {MLFS}"),
    Job("shape-noisy-wer", "noisy", f"compute-wer {TEXTS}"),
    Job("shape-cjk-wer", "cjk", f"compute-wer {TEXTS}"),
    Job("shape-stdin", "corpus", "compute-wer ark:ref.txt ark:- <hyp.txt"),
    Job("shape-binary-hits", "kws-dev", "compute-atwv 36000 ark:ref ark:hyp.bin"),
    Job("shape-sclite-hubscr", "calls", f"{STM} -o sgml prf stdout -C det sbhist hist"),
    Job("shape-sclite-speakers", "calls", f"{STM} -o snt spk stdout"),
    Job("shape-sclite-marked-characters", "calls", f"{STM} -c -o sum prf stdout"),
    Job("shape-sclite-cjk", "cjk", f"{TRN} -e utf-8 -c NOASCII DH -o all dtl stdout"),
]

# The samescore command has no legacy twin.
ANALYSES = [
    Job("samescore-wer-tiny", "tiny", "samescore wer ref.txt hyp.txt"),
    Job("samescore-wer", "corpus", "samescore wer ref.txt hyp.txt"),
    Job("samescore-wer-html", "corpus", "samescore wer ref.txt hyp.txt --html page.html"),
    Job("samescore-wer-characters", "cjk", "samescore wer ref.txt hyp.txt --characters"),
    Job("samescore-kws", "kws-eval", "samescore kws ref hyp --duration 270000"),
    Job(
        "samescore-diff",
        "corpus",
        "samescore diff old.txt new.txt",
        saved=(
            ("old.txt", f"HResults -f -t {MLFS}"),
            ("new.txt", f"HResults -f -t -e w9 w999 {MLFS}"),
        ),
    ),
]

MOST_START_UP_MS = 8
START_UPS = [
    Job("start-HResults", "tiny", f"HResults {MLFS}"),
    Job("start-hmmscore.tcl", "tiny", "hmmscore.tcl ref.txt hyp.txt"),
    Job("start-compute-wer", "tiny", f"compute-wer {TEXTS}"),
    Job("start-align-text", "tiny", f"align-text {TEXTS} ark,t:-"),
    Job("start-compute-wer-bootci", "tiny", f"compute-wer-bootci {TEXTS}"),
    Job("start-compute-atwv", "kws-tiny", f"compute-atwv 3600 {HITS}"),
    Job("start-sclite", "tiny", f"{TRN} -o all stdout"),
]
