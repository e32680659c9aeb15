"""A test for each of HResults's rows in docs/compatibility.md that has no recorded case."""

import pytest

pytestmark = pytest.mark.every_build

USUAL = "-I ref.mlf list rec.mlf"


def mlf(**entries):
    return "#!MLF!#\n" + "".join(f'"{name}"\n{text}\n.\n' for name, text in entries.items())


REFERENCE = mlf(**{"*/x.lab": "a\nb"})
HYPOTHESIS = mlf(**{"*/x.rec": "a\nc"})
ONE_WRONG = (1, 0, 1, 0)
ALL_RIGHT = (2, 0, 0, 0)


def both(reference, hypothesis):
    return {"ref.mlf": reference, "rec.mlf": hypothesis}


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (USUAL, both(REFERENCE, mlf(**{"*/x.lab": "a\nc"}))),
        (USUAL, both(mlf(**{"*/x.*": "a\nb"}), mlf(**{"out/x.rec": "a\nc"}))),
        ("-I ref.mlf list x.lab", {"ref.mlf": REFERENCE, "x.lab": "a\nc\n"}),
        ("-I ref.mlf list x.rec", {"ref.mlf": mlf(**{"x*": "a\nb"}), "x.rec": "a\nc\n"}),
        ("-I ref.mlf list o/x.lab", {"ref.mlf": mlf(**{"*\\x.lab": "a\nb"}), "o/x.lab": "a\nc"}),
        ("-I ref.mlf list o\\x.lab", {"ref.mlf": REFERENCE, "o\\x.lab": "a\nc"}),
        ("-I ref.mlf list o\\x.lab", {"ref.mlf": REFERENCE, "o/x.lab": "a\nc"}),
        ("-I to list x.lab", {"to": '#!MLF!#\n"*" -> "r"', "r/x.lab": "a\nb", "x.lab": "a\nc"}),
        ("list rec.mlf", {"x.lab": "a\nb\n", "rec.mlf": mlf(**{"*/x.lab": "a\nc"})}),
    ],
)
def test_no_false_hundred_percent(hresults, command, files):
    run = hresults(command, files)
    assert run.counts == ONE_WRONG
    assert run.stderr.count("\n") == 1 and "false 100%" in run.stderr


def test_an_mlf_against_itself_is_perfect(hresults):
    run = hresults("-I a.mlf list a.mlf", {"a.mlf": REFERENCE})
    assert (run.counts, run.stderr) == (ALL_RIGHT, "")


def test_a_file_is_its_own_reference_only_without_an_mlf_of_references(hresults):
    run = hresults("list y.lab", {"y.lab": "a\nb\n", "ref.mlf": REFERENCE})
    assert run.counts == ALL_RIGHT
    assert "a file is its own reference" in run.stderr
    assert hresults("-I ref.mlf list y.lab").status == 110


def test_hypotheses_of_one_name_are_not_scored_against_each_other(hresults):
    files = {"r/x.lab": "a\nb\n", "h": mlf(**{"*/x.lab": "a\nc"})}
    assert hresults("-L r list h h", files).counts == (2, 0, 2, 0)


def test_a_rec_mlf_is_never_the_reference_of_another(hresults):
    run = hresults("list a.mlf b.mlf", {"a.mlf": REFERENCE, "b.mlf": REFERENCE})
    assert run.status == 110


@pytest.mark.parametrize(
    ("reference", "hypothesis"),
    [
        ("*\\x.lab", "*/x.rec"),
        ("*/x.lab", "*\\x.rec"),
        ("*/x.lab", "C:\\out\\x.rec"),
        ("*\\x.lab", "*\\x.rec"),
        ("data\\x.lab", "data/x.rec"),
        ("*/set/x.lab", "corpus/set/x.rec"),
        ("*/set/x.lab", "*/set/x.rec"),
    ],
)
def test_patterns_that_htk_cannot_match(hresults, reference, hypothesis):
    run = hresults(USUAL, both(mlf(**{reference: "a\nb"}), mlf(**{hypothesis: "a\nc"})))
    assert (run.counts, run.stderr) == (ONE_WRONG, "")


def test_a_tail_pattern_needs_whole_folder_names(hresults):
    files = both(mlf(**{"*/set/x.lab": "a"}), mlf(**{"subset/x.rec": "a"}))
    assert hresults(USUAL, files).status == 110


def test_windows_paths_in_a_script(hresults):
    files = {"labs/x.lab": "a\nb\n", "out/x.rec": "a\nc\n", "script": "out\\x.rec\r\n"}
    assert hresults("-L labs -S script list", files).counts == ONE_WRONG


@pytest.mark.parametrize("ending", [".", ". \n", "\t.\n", ".\r\r\n", '. \n\n"*/y.lab"\nz\n.\n'])
def test_loose_closing_dot(hresults, ending):
    run = hresults(USUAL, both(REFERENCE.removesuffix(".\n") + ending, HYPOTHESIS))
    assert run.counts == ONE_WRONG
    assert "note: ref.mlf:5: HTK counts a final ." in run.stderr


def test_a_spaced_dot_before_a_label_is_a_word(hresults):
    run = hresults(USUAL, both(mlf(**{"*/x.lab": "a\n. \nb"}), mlf(**{"*/x.rec": "a\nb"})))
    assert (run.counts, run.stderr) == ((2, 1, 0, 0), "")


def test_loose_separator_of_alternatives(hresults):
    run = hresults("-d 2 " + USUAL, both(REFERENCE, mlf(**{"*/x.rec": "c\n /// \na\nb"})))
    assert run.counts == ALL_RIGHT
    assert "note: rec.mlf:4: HTK counts a ///" in run.stderr


@pytest.mark.parametrize("line", ["42", "0 100 42", "0 100 42 -3.5", "0 100 42 -3.5 7"])
def test_numbers_as_labels(hresults, line):
    files = both(mlf(**{"*/x.lab": '"42"\nb'}), mlf(**{"*/x.rec": line + "\nb"}))
    assert hresults(USUAL, files).counts == ALL_RIGHT


@pytest.mark.parametrize(
    "lines",
    ["0 100 a -2.5\n10", "0 100 a\n100\n.\n", "0 1 a 1 2 b\n", "1 0 100 a\n", "0 1 a\n1 2 -12.5\n"],
)
def test_misplaced_times_and_scores_are_not_labels(hresults, lines):
    run = hresults(
        USUAL, both(REFERENCE, '#!MLF!#\n"*/x.rec"\n' + lines + "\n" * 9 * lines.endswith("\n"))
    )
    assert (run.status, run.stdout) == (150, "")


def test_unclosed_quote(hresults):
    run = hresults(USUAL, both(mlf(**{"*/x.lab": "'em\nit's"}), mlf(**{"*/x.rec": "\\'em\nit's"})))
    assert run.counts == ALL_RIGHT
    assert "note: ref.mlf:3: HTK reads an unclosed quote" in run.stderr


def test_numbers_and_brackets_as_arguments(hresults):
    files = both(mlf(**{"*/x.lab": "one\n[noise]\nb"}), mlf(**{"*/x.rec": "1\nb"}))
    assert hresults("-e 1 one -e ??? [noise] " + USUAL, files).counts == ALL_RIGHT


def test_a_speaker_named_like_a_label(hresults):
    run = hresults("-k %* " + USUAL, both(mlf(**{"*/a.lab": "a"}), mlf(**{"*/a.rec": "a"})))
    assert "\na: 100.00(100.00)" in run.stdout


def test_a_transcription_without_the_level_is_empty(hresults):
    files = both(
        mlf(**{"*/x.lab": "A", "*/y.lab": "B"}), mlf(**{"*/x.rec": "a A", "*/y.rec": "sil"})
    )
    run = hresults("-C c " + USUAL, {"c": "TESTLEVEL = 1", **files})
    assert run.counts == (1, 1, 0, 0)
    assert "note: rec.mlf:5: a transcription without the level" in run.stderr


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("TIMIT", "0 1 a\n\n1 2 b\n", "x.rec:3: HTK drops the labels after a blank line"),
        ("ESPS", "#\n1 121 a\n\n2 121 b\n", "x.rec:4: HTK drops the labels after a blank line"),
        ("ESPS", "\ufeff#\r\n1 121 a\r\n2 121 b", ""),
        ("SCRIBE", "LBB: 0, , 1, a\nLBB: 1, , 2, b", ""),
    ],
)
def test_other_formats_as_editors_save_them(hresults, name, text, note):
    run = hresults(f"-g {name} list x.rec", {"x.lab": "a\nb\n", "x.rec": text})
    assert run.counts == ALL_RIGHT
    assert note in run.stderr and bool(note) == bool(run.stderr)


def test_a_scribe_entry_ends_at_its_dot(hresults):
    rows = {"*/x.rec": "LBB: 0, , 1, a", "*/y.rec": "LBB: 0, , 1, b"}
    run = hresults("-g SCRIBE " + USUAL, both(mlf(**{"*/x.lab": "a", "*/y.lab": "b"}), mlf(**rows)))
    assert run.counts == ALL_RIGHT
    assert "HTK reads SCRIBE labels on" in run.stderr


def test_an_empty_esps_entry_stays_empty(hresults):
    rows = {"*/x.rec": "#", "*/y.rec": "#\n1 121 b"}
    run = hresults("-g ESPS " + USUAL, both(mlf(**{"*/x.lab": "a", "*/y.lab": "b"}), mlf(**rows)))
    assert run.counts == (1, 0, 0, 0)
    assert "HTK fills an ESPS entry" in run.stderr


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_every_file_with_a_byte_order_mark(hresults, line_end):
    files = {"c": "# Case\nIGNORECASE = T\n", "s": "rec.mlf\n", "list": "A\nB\nC\n"}
    files |= both(REFERENCE, HYPOTHESIS)
    saved = {name: "\ufeff" + text.replace("\n", line_end) for name, text in files.items()}
    assert hresults("-p -C c -S s -I ref.mlf list", saved).counts == ONE_WRONG


@pytest.mark.parametrize("ending", ["\x1a", "\x1a\n", "\x1a\r\n"])
def test_every_file_with_a_dos_end_of_file_byte(hresults, ending):
    files = {"c": '#include "d"\n', "d": "IGNORECASE = T\n", "s": "rec.mlf\n", "list": "A\nB\nC\n"}
    files |= both(REFERENCE, HYPOTHESIS)
    command = "-p -C c -S s -I ref.mlf list"
    clean = hresults(command, files)
    run = hresults(command, {name: text + ending for name, text in files.items()})
    assert run.stdout.split("Rec :")[1] == clean.stdout.split("Rec :")[1]
    assert (run.counts, run.stderr) == (ONE_WRONG, "")


@pytest.mark.parametrize(
    ("switches", "text", "noted"),
    [
        ("", "a\nb\n\x1a", True),
        ("", "a\r\nb\r\n\x1a\r\n", True),
        ("", "a\nb\x1a", True),
        ("", '#!MLF!#\n"x.rec"\na\nb\n\x1a', True),
        pytest.param("", f'#!MLF!#\n{" " * (1 << 20)}\n"x.rec"\na\nb\n\x1a', True, id="large"),
        ("-g TIMIT", "0 1 a\n1 2 b\n\x1a", False),
        ("-g ESPS", "#\n1 121 a\n2 121 b\n\x1a", False),
        ("-g SCRIBE", "LBB: 0, , 1, a\nLBB: 1, , 2, b\n\x1a", False),
    ],
)
def test_a_dos_end_of_file_byte_is_no_label(hresults, switches, text, noted):
    run = hresults(f"{switches} list x.rec", {"x.lab": "a\nb\n", "x.rec": text})
    assert run.counts == ALL_RIGHT
    assert ("HTK takes a DOS end-of-file byte" in run.stderr) == noted == bool(run.stderr)


@pytest.mark.parametrize(
    ("config", "counts", "name"),
    [
        ("HNET: A = a\nHNET: A += b\nHPARM: TARGETKIND ~\nIGNORECASE = T", ALL_RIGHT, "WORD"),
        ("IGNORECASE = T\nIGNORECASE ~", ONE_WRONG, "WORD"),
        ("IGNORECASE = T\nHRESULTS: IGNORECASE = F\nHRESULTS:IGNORECASE~", ALL_RIGHT, "WORD"),
        ("IGNORECASE += T\nPHONELABEL = PH\nPHONELABEL+=ONE", ALL_RIGHT, "PHONE"),
    ],
)
def test_htk_3_5_configuration(hresults, config, counts, name):
    run = hresults("-C c list x.rec", {"c": config, "x.lab": "a\nb\n", "x.rec": "a\nB\n"})
    assert run.counts == counts
    assert f"\n{name}: %Corr=" in run.stdout


@pytest.mark.parametrize("switches", ['-e "-pau-" b', "-e b '-pau-'", "-z b"])
def test_a_rule_in_a_script_has_no_effect(hresults, switches):
    files = {"s": switches + " list x.rec", "x.lab": "a\n-pau-\n", "x.rec": "a\nb\n"}
    run = hresults("-S s", files)
    assert run.counts == ONE_WRONG
    assert f"note: as in HTK, {switches[:2]} has no effect in a -S file" in run.stderr


def test_other_strings_in_a_script(hresults):
    files = {"s": "-L r -X w -k %* list x.rec", "r/x.w": "a\nb\n", "x.rec": "a\nc\n"}
    run = hresults("-S s", files)
    assert run.counts == ONE_WRONG and "\nx:  50.00" in run.stdout


def test_a_quoted_number_in_a_script(hresults):
    files = {"s": '-d "2" list x.rec', "x.lab": "a\nb\n", "x.rec": "c\n///\na\nb\n"}
    assert hresults("-S s", files).counts == ALL_RIGHT


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["c", "s", "list", "ref.mlf", "rec.mlf"])
def test_utf16_is_refused_by_name(hresults, name, encoding):
    files = {"c": "IGNORECASE = T\n", "s": "rec.mlf\n", "list": "A\n"} | both(REFERENCE, HYPOTHESIS)
    run = hresults("-p -C c -S s -I ref.mlf list", files | {name: files[name].encode(encoding)})
    assert run.status and not run.stdout
    assert f"HResults: {name}:1: this is UTF-16" in run.stderr


def test_an_unused_label_list_may_hold_anything(hresults):
    files = {"list": "a".encode("utf-16")} | both(REFERENCE, HYPOTHESIS)
    assert hresults(USUAL, files).counts == ONE_WRONG


def test_a_label_file_with_a_byte_order_mark(hresults):
    run = hresults("list x.rec", {"x.lab": "a\nb\n", "x.rec": "\ufeff0 1 a\nb\n"})
    assert run.counts == ALL_RIGHT
    assert "note: x.rec:1: HTK takes a byte-order mark" in run.stderr


def test_a_keyword_list_without_its_final_newline(hresults):
    run = hresults("-w list x.rec", {"x.lab": "0 9 a\n", "x.rec": "0 9 a\n", "list": "a"})
    assert "a:        1        0        1   100.00" in run.stdout
    assert "note: list: HTK loses a keyword" in run.stderr


def test_a_pattern_without_its_closing_quote_is_noted(hresults):
    run = hresults(USUAL, both(REFERENCE, HYPOTHESIS + '"*/y.rec\na\n.\n'))
    assert run.counts == ONE_WRONG
    assert "note: rec.mlf:6: a pattern without its closing quote" in run.stderr


def test_large_files_are_read_like_small_ones(hresults):
    padding = "# " + "x" * (1 << 20) + "\n"
    files = both("\ufeff" + REFERENCE + padding, HYPOTHESIS + padding)
    assert hresults(USUAL, files).counts == ONE_WRONG


def test_left_out_and_repeated_utterances_are_counted(hresults):
    empty = '"*/y.rec"\n.\n"*/x.rec"\nz\n.\n'
    run = hresults(USUAL, both(REFERENCE + '"*/y.lab"\na\n.\n', HYPOTHESIS + empty))
    assert run.counts == (2, 0, 2, 0)
    assert "rec.mlf:6: an empty hypothesis is left out of every count (1 of 3" in run.stderr
    assert "the name of an earlier one, which is scored in its place (1 of 3" in run.stderr


def test_the_list_filter_does_not_run_the_name(hresults, monkeypatch, tmp_path):
    monkeypatch.setenv("HMMLISTFILTER", "cat $")
    files = {"a;touch b": "a\nb\nc\n", **both(REFERENCE, HYPOTHESIS)}
    assert hresults(["-p", "-I", "ref.mlf", "a;touch b", "rec.mlf"], files).counts == ONE_WRONG
    assert not (tmp_path / "b").exists()
