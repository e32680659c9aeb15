import pytest

from tests.recorded import cases, replay


@pytest.mark.every_build
@pytest.mark.parametrize("case", cases("atwv", "wer"), ids=str)
def test_recorded_run(case, tmp_path, build):
    if build == "uncompiled" and "bootci" in case.command and "replications" not in case.command:
        pytest.skip("millions of draws are too slow uncompiled")
    replay(case, tmp_path)
