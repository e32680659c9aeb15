import pytest
from hypothesis import given
from hypothesis import strategies as st

from nist_compat.formats.decimals import finite_float

pytestmark = pytest.mark.every_build


@given(st.from_regex(r"-?([0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,18})(e-?[0-9])?", fullmatch=True))
def test_decimals_round_as_float_does(text):
    assert finite_float(text).hex() == float(text).hex()


@pytest.mark.parametrize("text", ["", ".", "1.2.3", "1,5", "nan", "-inf", "1e999"])
def test_what_is_not_a_finite_number(text):
    with pytest.raises(ValueError):
        finite_float(text)
