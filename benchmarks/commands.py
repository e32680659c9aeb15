"""Times our commands beside the legacy programs, as whole processes taken in turn."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import sysconfig
import time
from itertools import zip_longest
from pathlib import Path

from benchmarks.jobs import ANALYSES, MOST_START_UP_MS, SHAPES, START_UPS, TARGETS, Job

OURS = Path(sysconfig.get_path("scripts"))
DATE = re.compile(rb"\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}")
WRAPPED_COUNT = re.compile(rb"^.{5}[ \d]*-\d{2,5} ")
# A child inherits its parent's peak memory, so a bare interpreter starts it.
PEAK_PROBE = (
    "import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
    "os.write(2, b'\\n%d' % os.wait4(child, 0)[2].ru_maxrss)"
)


class Command:
    def __init__(self, programs: Path, line: str, folder: Path) -> None:
        program, *arguments = line.split()
        self.stdin = folder / arguments.pop()[1:] if arguments[-1][0] == "<" else Path(os.devnull)
        self.argv = [str(programs / program), *arguments]
        self.folder = folder
        self.seconds: list[float] = []

    def _run(self, argv: list[str]) -> tuple[float, bytes]:
        (self.folder / "ali.csv").unlink(missing_ok=True)
        with self.stdin.open("rb") as stdin, (self.folder / "stdout").open("wb") as stdout:
            start = time.perf_counter()
            done = subprocess.run(
                argv,
                cwd=self.folder,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
            seconds = time.perf_counter() - start
        if done.returncode not in (0, 1 if "diff" in argv else 0):
            sys.exit(f"{' '.join(argv)} failed:\n{done.stderr.decode(errors='replace')}")
        return seconds, done.stderr

    def time(self) -> None:
        self.seconds.append(self._run(self.argv)[0])

    def median_ms(self) -> float:
        return 1000 * statistics.median(self.seconds)

    def peak_megabytes(self) -> float:
        stderr = self._run([sys.executable, "-S", "-c", PEAK_PROBE, *self.argv])[1]
        return int(stderr.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)

    def output(self) -> bytes:
        """Of the latest run in the folder."""
        csv = self.folder / "ali.csv"
        stdout = DATE.sub(b"", (self.folder / "stdout").read_bytes())
        return stdout + csv.read_bytes() if csv.exists() else stdout


def same_output(theirs: bytes, ours: bytes) -> bool:
    """HTK wraps a confusion count past 32767, so it may differ in a row where it shows one."""
    if theirs == ours or b"Confusion Matrix" not in theirs:
        return theirs == ours
    return all(
        their_row == our_row or WRAPPED_COUNT.search(their_row or b"")
        for their_row, our_row in zip_longest(theirs.splitlines(), ours.splitlines())
    )


def workload(root: Path, name: str, seed: int, scale: float) -> Path:
    """A folder that is there already is used as it is."""
    folder = root / name
    if not folder.exists():
        draft = root / f"{name}.part"
        arguments = [str(draft), name, str(seed), str(scale)]
        subprocess.run([sys.executable, "-m", "benchmarks.workloads", *arguments], check=True)
        draft.rename(folder)
    return folder


def take_turns(ours: Command, other: Command | None, seconds: float) -> bool:
    """At least three turns for each. Returns whether the outputs were equal."""
    outputs = []
    while len(ours.seconds) < 3 or sum(ours.seconds + (other.seconds if other else [])) < seconds:
        for command in [other, ours] if other else [ours]:
            command.time()
            if len(command.seconds) == 1:
                outputs.append(command.output())
    return same_output(outputs[0], outputs[-1])


def measure(job: Job, folder: Path, legacy: Path | None, seconds: float) -> tuple[str, bool]:
    for name, line in job.saved:
        Command(OURS, line, folder).time()
        (folder / "stdout").replace(folder / name)
    ours = Command(OURS, job.command, folder)
    other = None
    if job in START_UPS:
        other = Command(Path(sys.executable).parent, f"{Path(sys.executable).name} -c pass", folder)
    elif job.baseline:
        other = Command(OURS, job.baseline, folder)
    elif legacy and job not in ANALYSES:
        other = Command(legacy, job.command, folder)
    equal = take_turns(ours, other, seconds)
    megabytes = ours.peak_megabytes()
    row = f"{job.name:26}{ours.median_ms():9.1f}{megabytes:6.0f}"
    if other is None:
        return row, True
    row += f"{other.median_ms():10.1f}{other.peak_megabytes():6.0f}"
    if job in START_UPS:
        extra = ours.median_ms() - other.median_ms()
        return f"{row}{extra:+7.1f} ms  at most +{MOST_START_UP_MS} ms", extra <= MOST_START_UP_MS
    ratio = other.median_ms() / ours.median_ms()
    row += f"{ratio:9.2f}x  {job.least_ratio:.3g}x"
    row += f", {job.most_megabytes:g} MB" if job.most_megabytes else ""
    if not (equal or job.baseline):
        return row + "  OUTPUTS DIFFER", False
    return row, ratio >= job.least_ratio and megabytes <= (job.most_megabytes or megabytes)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.commands", description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="run only the jobs whose names start so")
    parser.add_argument("--legacy", type=Path, help="folder of the legacy programs")
    parser.add_argument("--workloads", type=Path, help="folder of inputs; missing ones are made")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--seconds", type=float, default=3, help="least time to spend on a job")
    options = parser.parse_intermixed_args()
    root = options.workloads or Path(f"build/workloads-{options.seed}-{options.scale:g}")
    legacy = options.legacy and options.legacy.resolve()
    print(f"{'job':26}{'our ms':>9}{'MB':>6}{'their ms':>10}{'MB':>6}{'ratio':>10}  target")
    all_met = True
    for job in TARGETS + START_UPS + SHAPES + ANALYSES:
        if job.name.startswith(tuple(options.prefixes) or ""):
            folder = workload(root, job.workload, options.seed, options.scale)
            row, met = measure(job, folder.resolve(), legacy, options.seconds)
            print(row + ("" if met else "  MISSED"), flush=True)
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
