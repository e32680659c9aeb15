import pytest

from kaldi_compat.log import quoted
from kaldi_compat.options import parse_float, parse_options, positional_indices
from scoring_core.errors import SamescoreError
from scoring_core.runtime.c_numbers import f32

DEFAULTS = {"flag": False, "a-count": 1, "rate": 0.5, "name": "x"}


def parsed(*arguments):
    return parse_options(["tool", *arguments], DEFAULTS)


@pytest.mark.parametrize(
    ("argument", "name", "value"),
    [
        ("--flag", "flag", True),
        ("--FLAG= T ", "flag", True),
        ("--print_args=0", "print-args", False),
        ("--A_Count=+010", "a-count", 10),
        ("--a-count=-2147483648", "a-count", -(2**31)),
        ("--rate=.1", "rate", f32(0.1)),
        ("--rate=1.#INF", "rate", float("inf")),
        ("--name=", "name", ""),
        ("--name= 'a=b' ", "name", "'a=b'"),
    ],
)
def test_values(argument, name, value):
    assert parsed(argument)[name] == value


@pytest.mark.parametrize(
    "argument",
    [
        *("--flag=", "--flag=yes", "--name", "--other=1", "--=1", "--name =a", "--rate="),
        *("--a-count=0x10", "--a-count=1.0", "--a-count=2147483648", "--a-count=1_0"),
    ],
)
def test_refused_options_are_named(argument):
    with pytest.raises(SamescoreError, match=f"Invalid option {argument}"):
        parsed(argument)


@pytest.mark.parametrize("text", ["", "5x", "0x10", "1e40", "1_0", "1 2", "\u0661", "1,5"])
def test_what_is_not_a_number(text):
    assert parse_float(text) is None


def test_options_end_at_the_first_other_argument():
    assert positional_indices(["tool", "--flag", "a", "--name=b"]) == [2, 3]
    assert positional_indices(["tool", "--flag", "--", "--name=b", "--"]) == [3, 4]
    assert parsed("a", "--name=b")["name"] == "x"
    assert parsed("a", "--help")["help"]
    assert not parsed("--", "--help")["help"]


def test_the_command_line_beats_a_config_file_saved_on_windows(tmp_path):
    (tmp_path / "conf").write_bytes(b"\xef\xbb\xbf--name=a # why\r\n\r\n\t--a_count=3")
    options = parsed("--name=b", f"--config={tmp_path / 'conf'}")
    assert (options["name"], options["a-count"]) == ("b", 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\nname=a", "conf:2: a config line must look like"),
        (b"--flag\n--rate=x", "conf:2: Invalid option --rate=x"),
        ("--flag".encode("utf-16"), "UTF-16"),
    ],
)
def test_config_faults_name_the_line(data, message, tmp_path):
    (tmp_path / "conf").write_bytes(data)
    with pytest.raises(SamescoreError, match=message):
        parsed(f"--config={tmp_path / 'conf'}")


@pytest.mark.parametrize(
    ("argument", "echo"),
    [
        ("ark,t:a/b_[1]~#^-+=.", "ark,t:a/b_[1]~#^-+=."),
        ("", "''"),
        ("é", "'é'"),
        ("it's", '"it\'s"'),
        ("it's $1", "'it'\\''s $1'"),
    ],
)
def test_echo(argument, echo):
    assert quoted(argument) == echo
