import pytest

from tests.recorded import cases, replay


@pytest.mark.every_build
@pytest.mark.parametrize("case", cases("sclite"), ids=str)
def test_recorded_run(case, tmp_path, build):
    if build == "uncompiled" and case.name == "long":
        pytest.skip("millions of cells are too slow uncompiled")
    replay(case, tmp_path)
