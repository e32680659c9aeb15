import pytest

from tests.recorded import cases, replay

# What they record is large or runs many times, which is slow uncompiled.
LARGE = {"nist-20000-sentences", "confusion-past-32767", "aligned-1500-words"}
NOTED = {"empty hypothesis", "name of an earlier one", "more than once", "in a -S file"}


@pytest.mark.parametrize(
    "case",
    [
        case if case.name in LARGE else pytest.param(case, marks=pytest.mark.every_build)
        for case in cases("hresults")
    ],
    ids=str,
)
def test_recorded_run(case, tmp_path):
    stderr = replay(case, tmp_path).stderr.decode(errors="replace")
    if case.kind == "same":
        assert all(any(reason in line for reason in NOTED) for line in stderr.splitlines())
