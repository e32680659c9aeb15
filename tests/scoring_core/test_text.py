import pytest

from scoring_core.runtime.text import LONG_TEXT_BYTES, with_line_feeds


@pytest.mark.parametrize("start", [b"", b"x" * LONG_TEXT_BYTES], ids=["short", "long"])
@pytest.mark.parametrize("lines", [b"a\r\nb\r\n", b"a\rb\r\n", b"a\r\nb\r", b"a\nb\r\n"])
def test_every_kind_of_line_end_becomes_a_line_feed(start, lines):
    assert with_line_feeds(start + lines) == start + b"a\nb\n"
