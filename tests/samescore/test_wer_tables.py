"""Tables of results, and the same awkward text through every reader."""

import csv
import gzip
import io
import json
import random
from pathlib import Path

import numpy
import pandas
import pytest

from samescore import Counts, InputError, SamescoreError, TranscriptFile, wer, wer_each
from samescore.formats.registry import FORMATS
from tests.samescore.samples import samescore, saved

pytestmark = pytest.mark.every_build

AWKWARD = {
    "u_1": '"no," she said; NA null',
    "u_2": "",
    "u_3": "007 1.50 it's 你好 café =1+1 a|b",
    "u_4": "text",
}
ROWS = [{"id": key, "text": words} for key, words in AWKWARD.items()]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def lines(pattern, spell=str):
    return "".join(pattern.format(key, spell(words)) for key, words in AWKWARD.items())


def labels(words):
    return "".join(f'"{word.replace(chr(34), chr(92) + chr(34))}"\n' for word in words.split())


def timed(words, start=""):
    return "".join(f"{start}{n}.0 {n}.5 {word}\n" for n, word in enumerate(words.split()))


CELLS = [("id", "text"), *AWKWARD.items()]
SYMBOLS = {word: 1000 + at for at, word in enumerate(" ".join(AWKWARD.values()).split())}
# By format: the files that hold the awkward text.
WRITTEN = {
    "text": [{"text": lines("{} {}\n")}],
    "sentences": [{"plain": lines("{1}\n")}],
    "document": [{"plain": lines("{1}\n")}],
    "trn": [{"a.trn": lines("{1} ({0})\n")}],
    "stm": [{"a": "".join(f"f A al {n}.0 {n}.5 {s}\n" for n, s in enumerate(AWKWARD.values()))}],
    "ctm": [{"a": "".join(timed(words or "@", f"{key} 1 ") for key, words in AWKWARD.items())}],
    "integers": [
        {"a.tra": lines("{} {}\n", lambda s: " ".join(str(SYMBOLS[w]) for w in s.split()))}
    ],
    "mlf": [{"a.mlf": "#!MLF!#\n" + lines('"*/{}.lab"\n{}.\n', labels)}],
    "labels": [{f"d/{key}.lab": labels(words) for key, words in AWKWARD.items()}],
    "cslu": [{f"d/{key}.wrd": "END OF HEADER\n" + timed(words) for key, words in AWKWARD.items()}],
    "csv": [
        {"a.csv": written(CELLS)},
        {"a.txt": written(CELLS, ";", quoting=csv.QUOTE_ALL)},
        {"headless.csv": written(CELLS[1:])},
        {"titled.csv": "Run 7,\n,\n" + written(CELLS)},
        {"joined.csv": written(CELLS[:3]) + written([CELLS[0], *CELLS[3:]])},
    ],
    "tsv": [
        {"quoted.tsv": written(CELLS, "\t")},
        {"all-quoted.tsv": written(CELLS, "\t", quoting=csv.QUOTE_ALL)},
        {"raw.txt": "path\tsentence\n" + lines("{}\t{}\n")},
        {"headless.tsv": lines("{}\t{}\n").replace("\t\n", "\n")},
        {"unusual.txt": "clip\ttext\n" + lines("{}\t{}\n")},
        {"spreadsheet.txt": written(CELLS[1:], "\t")},
    ],
    "json": [
        {"lines": "".join(json.dumps(row) + "\n" for row in ROWS)},
        {"array": json.dumps(ROWS, indent=1, ensure_ascii=False)},
        {"by-id.json": json.dumps(AWKWARD)},
        {"columns.json": json.dumps({"id": list(AWKWARD), "text": list(AWKWARD.values())})},
    ],
    "icefall": [{"recogs.txt": lines("{0}:\tref={1}\n{0}:\thyp={1}\n", str.split)}],
}
SAVINGS = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig") + b"\x1a",
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "joined": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True)),
    "open end": lambda text: text.removesuffix("\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "gb18030": lambda text: text.encode("gb18030"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_every_reader_gives_back_the_same_awkward_text(name, saving):
    encoding = saving if saving in ("utf-16", "gb18030") else "utf-8"
    symbols = saved("words", SAVINGS[saving]("".join(f"{w} {n}\n" for w, n in SYMBOLS.items())))
    for files in WRITTEN[name]:
        paths = [saved(path, SAVINGS[saving](text)) for path, text in files.items()]
        path = paths[0] if len(paths) == 1 else "d"
        for stated in {name if name in ("sentences", "document") else "auto", name}:
            file = TranscriptFile(path, stated, symbols if name == "integers" else None)
            result = wer(file, {} if name == "stm" else file, encoding=encoding)
            read = [" ".join(step.reference for step in u.alignment) for u in result.utterances]
            whole = [" ".join(filter(None, AWKWARD.values()))]
            assert read == (whole if name == "document" else list(AWKWARD.values())), path
            assert result.reference_format.split(",")[0] == name
            assert name in ("sentences", "document", "stm") or [
                u.id for u in result.utterances
            ] == list(AWKWARD)


BOTH = Counts(2, 1, 1, 0, 2, 2)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "id,Reference,Prediction\nu,a b,a\nu,c d,c x\n", {}),
        ("a.csv", ",ref,transcription\n0,a b,a\n1,c d,c x\n", {}),
        ("a.csv", 'ref, hyp\n"a\nb", "a"\n\nc d, c x\n', {}),
        ("a.txt", "gold\tasr\na b\ta\nc d\tc x\n", {"ref_column": "gold", "hyp_column": "ASR"}),
        ("a.txt", "u1\tal\ta b\ta\nu2\tal\tc d\tc x\n", {"ref_column": "3", "hyp_column": "4"}),
        ("a.tsv", 'id\tref\thyp\nu1\t"a b\t"a\nu2\tc d"\tc x"\n', {}),
        ("a.csv", "Run 7, final;\nGT;pred_text\na b;a\nc d;c x\n", {}),
        ("a.csv", "ref,hyp\na b,['a']\nc d,\"['c', 'x']\"\n", {}),
        ("a", '{"ref": "a b", "hyp": ["a"]}\n{"ref": "c d", "hyp": ["c x"]}', {}),
        ("a", '{"refs": ["a b", "c d"], "hyps": ["a", "c x"], "wer": 0.5}', {}),
        ("a", '{"ref": {"0": "a b", "1": "c d"}, "hyp": {"0": "a", "1": "c x"}}', {}),
        ("a", '{"n": 2, "rows": [{"ref": "a b", "hyp": "a"}, {"ref": "c d", "hyp": "c x"}]}', {}),
        ("a", '{"text": "a 7", "pred_text": "a"}\n{"text": [1, 2], "pred_text": "1 x"}', {}),
        ("a", "u:\tref=a b\nu:\thyp=a\nu:\tref=['c', 'd']\nu:\ttimestamp_ref=[]\nu:\thyp=c x", {}),
    ],
)
def test_one_file_may_hold_both_sides(name, content, options):
    assert wer(saved(name, content), **options).counts == BOTH


def test_tables_in_memory():
    rows = [
        {"speaker": "al", "reference": "a b", "prediction": "a"},
        {"speaker": "al", "reference": "c d", "prediction": "c x"},
    ]
    frame = pandas.DataFrame(rows)
    for sides in (
        [rows],
        [frame],
        [frame.to_dict("list")],
        [dict(frame)],
        [{name: column.to_numpy() for name, column in frame.items()}],
        [frame.assign(prediction=[numpy.array(["a"]), numpy.array(["c x"])])],
        [iter(rows)],
        [frame.assign(id=[1, None], wav=[[0.0], [0.0]]).convert_dtypes()],
        [frame, frame],
        [frame[["speaker", "reference"]], frame.prediction],
    ):
        assert wer(*sides).speakers == {"al": BOTH}
    with pytest.raises(SamescoreError, match="differ in their pandas index"):
        wer(frame.reference, frame.prediction[::-1])
    with pytest.raises(InputError, match="na_filter=False"):
        wer(pandas.read_csv(io.StringIO("ref,hyp\nnull,null\n")))


@pytest.mark.parametrize("names", [("references", "predictions"), ("ref", "hyp")])
def test_columns_of_sentences_without_spaces_are_not_joined(names):
    table = dict(zip(names, (["今天很好", "好的谢谢"], ["今天很好好的", "谢谢"]), strict=True))
    for given in (table, saved("a.json", json.dumps(table))):
        assert wer(given, characters=True).counts == Counts(6, 0, 2, 2, 2, 2)


@pytest.mark.parametrize(
    "row",
    [
        {"id": "u1", "ref": ["a", "b"], "hyp": ["b", "c"]},
        {"id": "u1", "ref": ["a b"], "hyp": ["b", "c"]},
        {"ref": ["a", "b"], "hyp": ["b"]},
    ],
)
def test_one_row_of_tokens_is_one_utterance(row):
    counts = wer(saved("a.jsonl", json.dumps(row))).counts
    assert (counts.utterances, counts.words, counts.errors) == (1, 2, len(row["hyp"]))


def test_pairs_of_an_id_and_a_sentence_are_not_scored_as_two_words():
    sentences = ["turn left", "go on"]
    for pairs in (enumerate(sentences), numpy.array([["u1", "turn left"], ["u2", "go on"]])):
        with pytest.raises(InputError, match=r"pass dict\(pairs\)"):
            wer(pairs, sentences)
    assert wer([("turn", "left"), ("go", "on")], sentences).counts.errors == 0


def test_a_lazy_table_and_one_of_splits_are_told_the_cure():
    class Lazy:
        columns = ("ref", "hyp")
        collect = None

    class Splits(dict):
        column_names = ("ref", "hyp")

    with pytest.raises(InputError, match=r"collect\(\)"):
        wer(Lazy())
    with pytest.raises(InputError, match="pass one of them: dev, test"):
        wer(Splits(dev=[], test=[]))


def test_an_id_before_a_tab_may_have_spaces():
    said = saved("said", "one.wav\ta b\nmy call.wav\tc d\n")
    assert wer(said, saved("heard", "my call.wav\tc x\none.wav\ta\n")).counts == BOTH
    said = saved("said", "2024-03-01 am\ta b\n2024-03-02 am\tc d\n")
    heard = saved("heard", "2024-03-01 am\ta\n2024-03-02 am\tc x\n")
    with pytest.raises(InputError, match="the id could be '2024-03-01 am'"):
        wer(said, heard)
    assert wer(TranscriptFile(said, "tsv"), heard).counts == BOTH


def test_a_named_column_of_sentences_with_digits_is_no_id():
    said, heard = saved("a.csv", "a 1,.9\nc 2,.8\n"), saved("b.csv", "a,.7\nc 3,.5\n")
    assert wer(said, heard, ref_column="1", hyp_column="1").counts == BOTH


def test_rows_out_of_order_are_seen_however_their_offsets_are_spelt():
    said = saved("a.csv", "path,offset,text\na.wav,0,one\na.wav,20,two\n")
    heard = saved("b.csv", "path,offset,hyp\na.wav,20.0,two\na.wav,0.0,one\n")
    with pytest.raises(InputError, match="by its column 'offset'"):
        wer(said, heard)


def test_audio_paths_pair_with_plain_ids():
    heard = saved("a.jsonl", '{"audio_filepath": "/data/u2.wav", "pred_text": null}\n')
    result = wer({"u1": "a", "u2": "b"}, heard)
    assert (result.absent, result.empty) == (("u1",), ("u2",))


def test_two_result_files_with_repeated_ids_pair_by_row():
    old = saved("old.csv", "id,ref,hyp\nu,a b,\nu,c d,\n")
    new = saved("new.csv", "id,ref,hyp\nu,a b,a\nu,c d,c x\n")
    assert [r.counts.errors for r in wer_each(old, {"old": old, "new": new})] == [4, 2]
    with pytest.raises(InputError, match="by its column 'ref', the rows are not in the order"):
        wer(old, saved("sorted.csv", "id,ref,hyp\nu,c d,c x\nu,a b,a\n"))


def test_several_columns_are_ranked():
    saved("a.csv", "ref,small,large\na b,x y,a b\n")
    done = samescore("wer", "a.csv", "--hyp-column", "small", "--hyp-column", "large", "--json")
    systems = json.loads(done.stdout)["systems"]
    assert [(s["name"], s["errors"]) for s in systems] == [("a.csv:large", 0), ("a.csv:small", 2)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "clip,gold,asr\nu1,a,b\n", "--ref-column; the columns are clip, gold, asr"),
        ("a.csv", "id,text\nu1,a\n", "--ref-column and --hyp-column, or give the other"),
        ("a.csv", "text,sentence,hyp\na,a,a\n", "several columns could hold the references"),
        ("a.csv", "ref,hyp\na,b\nwell, no,no\n", r"a.csv:3: this row has 3 cells.*quotes"),
        ("a.csv", 'ref,hyp\na,b\n"a,b\nc,d\n', "a.csv:3: the quotes"),
        ("a.csv", "name,words\nal,a b\nbo,c d\n", "name, words, if the first row is a heading"),
        ("a.jsonl", "", "this table is empty"),
        ("a.xlsx", b"PK\3\4\0", "save it as CSV"),
        ("a.tsv", "u1\tal\ta b\nu2\tal\tc\n", "if not, numbers from 1 to 3"),
        ("a.txt", "u1\tal\t你好\nu2\tal\t好\n", "--ref-format tsv or --ref-format text"),
        ("a.txt", "clip\tgold\nu1\ta b\n", "the columns are clip, gold"),
        ("a.txt", "LJ001-0001|the cat\n", "--ref-format csv or --ref-format text"),
        ("a.txt", "id text\nu1 a\n", "a.txt:1: if this line is a heading"),
        (
            "a.json",
            '{"ref": "a", "hyp": "b"}\n{"ref": "a"}\n',
            "a.json:2: in 'hyp', this row has no value",
        ),
        ("a.json", '[{"ref": "a", "hyp": true}]', "a.json, row 1: in 'hyp', a sentence is"),
        ("a.json", '{"ref": "a", "hyp": "b"}\n{"ref": "a', "a.json:2: this is not JSON"),
        ("a.json", '{"refs": ["a", "b"], "hyps": ["a"]}', "2 in 'refs', 1 in 'hyps'"),
        ("a.json", '{"ref": ["a b", "c"], "hyp": ["a b"]}', "differ in their number of rows"),
        ("a.txt", "a1.wav | the cat\n", "--ref-format csv or --ref-format text"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a", "u1:\tref=['a']\nu2:\thyp=['a']\n", "a:2: expected"),
        ("a", "u1:\tref=['a']\nu1:\thyp=['a', 'b\n", "a:2: this list of words is broken"),
        ("a.csv", "ref,hyp\n".encode("utf-16"), "--encoding utf-16"),
    ],
)
def test_faults_are_named(name, content, message):
    with pytest.raises(InputError, match=message):
        wer(saved(name, content))


@pytest.mark.parametrize(
    ("said", "rows"), [("A b c.", "u1,a b c,a b x\n"), ("今天天气", "u1,今天天气,今天天汽\n")]
)
def test_references_are_not_taken_for_hypotheses(said, rows):
    with pytest.raises(InputError, match="'text' and 'whisper' could each hold the hypotheses"):
        wer({"u1": said}, saved("b.csv", "id,text,whisper\n" + rows))
    assert (
        wer({"u1": "go on"}, saved("b.csv", "id,text,note\nu1,go on,a bad mic\n")).counts.hits == 2
    )


@pytest.mark.parametrize(
    ("said", "heard", "options"),
    [
        (
            "audio\ttext\na.wav\ta b\nb.wav\tc d\n",
            "clip\tpred\ts\nx/b.wav\tc x\t1\nx/a.wav\ta\t1\n",
            {},
        ),
        (
            "id\tpath\ttext\n1\ta.wav\ta b\n2\tb.wav\tc d\n",
            "path\ttext\nb.wav\tc x\na.wav\ta\n",
            {},
        ),
        (
            "7\ta.wav\ta b\n7\tb.wav\tc d\n",
            "b.wav\tc x\na.wav\ta\n",
            {"ref_column": "3", "id_column": "2"},
        ),
        ("intro\ta b\t\nu2\tc d\n", "u2 c x\nintro a\n", {}),
        ("0\t1\nu1\ta b\nu2\tc d\n", "0\t1\nu1\ta\nu2\tc x\n", {}),
    ],
)
def test_two_tables_pair_by_the_ids_that_they_share(said, heard, options):
    assert wer(saved("a.tsv", said), saved("b.tsv", heard), **options).counts == BOTH


def test_kaldi_text_is_not_taken_for_a_table():
    text = saved("a.txt", "u1 turn left, reference, text\nu2 go, on, now\n")
    assert wer(text, text).counts.hits == 7
    assert wer({"u1": "a", "u2": "b"}, saved("a.tsv", "u1\nu2\tb\n")).empty == ("u1",)


def long_table(heading="id,model,ref,hyp", ids="u{}", without=()):
    heard = {"small": "a", "large": "a b"}
    rows = [(n, model) for n in range(3) for model in heard if (n, model) not in without]
    body = "".join(f"{ids.format(n)},{model},a b,{heard[model]}\n" for n, model in rows)
    return saved("a.csv", f"{heading}\n{body}")


@pytest.mark.parametrize(("first", "ids"), [("id", "u{}"), ("id", "same"), ("seconds", "1.5")])
def test_a_table_with_rows_of_several_systems_ranks_them(first, ids):
    table = long_table(f"{first},model,ref,hyp", ids)
    small, large = wer_each(table)
    assert (small.name, small.counts) == ("small", Counts(3, 0, 3, 0, 3, 3))
    assert (large.name, large.counts) == ("large", Counts(6, 0, 0, 0, 3, 0))
    assert wer_each(pandas.read_csv(table))[0].counts == small.counts
    systems = json.loads(samescore("wer", str(table), "--json").stdout)["systems"]
    assert [(it["name"], it["errors"]) for it in systems] == [("large", 0), ("small", 3)]
    with pytest.raises(SamescoreError, match=r"2 systems, which wer_each\(table\)"):
        wer(table)
    assert wer(table, speaker_column="model").counts == small.counts + large.counts


@pytest.mark.parametrize("column", ["speaker", "noise"])
def test_the_rows_of_systems_pair_by_what_tells_them_apart_and_not_by_order(column):
    rows = "A,ann,yes,yes\nA,bob,yes,no\nB,bob,yes,no\nB,ann,yes,yes\n"
    for result in wer_each(saved("a.csv", f"model,{column},ref,hyp\n{rows}")):
        assert [utterance.counts.errors for utterance in result.utterances] == [0, 1]


def test_the_ids_of_a_table_of_systems_stay_as_written():
    results = wer_each(long_table(ids="u7"), speaker_pattern=r"(\d)$")
    assert [list(result.speakers) for result in results] == [["7"], ["7"]]
    rows = "1,A,a,a\n2,A,b,b\n3,B,a,x\n4,B,b,x\n"
    numbered = wer_each(saved("b.csv", f"id,model,ref,hyp\n{rows}"))
    assert [result.error_rate for result in numbered] == [0, 1]


def test_a_row_that_one_system_lacks_is_an_absent_hypothesis():
    small, large = wer_each(long_table(without=[(0, "large")]))
    assert (small.absent, large.absent, large.counts.deletions) == ((), ("u0",), 2)


def test_rows_that_recur_for_another_reason_are_pooled_with_advice():
    table = long_table("id,noise,ref,hyp")
    assert "--speaker-column noise" in wer(table).advice[0]
    assert wer(table, speaker_column="noise").advice == ()
    unlike = wer(long_table("seconds,model,ref,hyp", "1.5", [(0, "large")]))
    assert unlike.counts.utterances == 5 and "--speaker-column model" in unlike.advice[0]


def test_a_column_of_file_names_is_not_scored_as_words():
    with pytest.raises(InputError, match=r"a.csv:2: in 'truth', these are the names of files"):
        wer(saved("a.csv", "pred,truth\nh/1.txt,r/1.txt\n"))


def test_a_column_named_for_the_references_is_no_rival_to_the_hypotheses():
    table = saved("a.csv", "reference,transcript,ref_normalized\nA b c.,a b d,a b c\n")
    assert wer(table).counts.hits == 1


@pytest.mark.parametrize(
    ("heading", "rows", "left_out"),
    [
        ("id,ref,hyp,wer", "TOTAL,,,0.25", 1),
        ("id,ref,hyp,wer", "Average WER:,,25 %", 1),
        ("id,ref,hyp,wer", "mean,,,0.25\nstd,nan,,0.1", 2),
        ("id,ref,hyp,wer", ",,,0.25", 1),
        ("id,ref,hyp,wer", "AVERAGE,-,N/A,0.25", 1),
        ("id,ref,hyp,wer", "OVERALL,ALL,ALL,0.25", 1),
        ("id,ref,hyp,wer", "Corpus WER (%),25,,", 1),
        ("id,ref,hyp,wer", "TOTAL,,,0.25\nSamples,2,,", 2),
        ("id,ref,hyp,wer", ",,,\n字数,2,,\n错误,1,,", 2),
        ("id,ref,hyp,wer", "\n字数,2", 1),
        ("id,ref,hyp,wer", ",,,\nu9,42,42,0", 0),
        ("id,ref,hyp,wer", "mean_7.wav,42,,1", 0),
        ("ref,hyp,wer,seconds", "The total is too high,,1.0,2", 0),
        ("id,ref,hyp,wer", "u9,total,,1.0", 0),
        ("id,ref,hyp,wer", "sum,5,5,0", 0),
        ("id,ref,hyp,wer", "u9,,,0", 0),
        ("ref,hyp,wer,seconds", "Total,,0.25,9", 1),
        ("ref,hyp,wer,seconds", "Total,,,", 0),
        ("ref,hyp,wer,seconds", "sum,,1.0,0.6", 0),
        ("said,heard,wer,seconds", "total,,1.0,0.6", 0),
        ("said,heard,wer,seconds", "Total,,0.25,9", 1),
        ("ref,hyp,wer,seconds", "total,10,1.0,9", 0),
        ("ref,hyp,wer,seconds", ",,0,9", 0),
    ],
)
def test_rows_of_totals_below_a_table_are_no_utterances(heading, rows, left_out):
    first = "u1,a b,a,0.5" if heading.startswith("id") else "a b,a,0.5,2"
    named = {"ref_column": "said", "hyp_column": "heard"} if "said" in heading else {}
    result = wer(saved("a.csv", f"{heading}\n{first}\n{rows}\n"), **named)
    assert result.counts.utterances == 1 + len(rows.strip(",\n").split("\n")) - left_out
    assert result.advice == (f"Rows of totals in a.csv, left out: {left_out}",) * bool(left_out)


@pytest.mark.parametrize("options", [{}, {"ignore_case": True}, {"characters": True}])
def test_marks_that_never_show_make_no_difference(options):
    said = {"\u200eu1": "\u202bsil\xadben\u202c \u200f cafe\u200b\u0301"}
    assert wer(said, {"u1": "silben café"}, **options).counts.errors == 0
    assert wer("sil\xadben", "silben", normalize="none", **options).counts.errors == 1
    assert wer("\u0645\u200c\u0631", "\u0645\u0631", **options).counts.errors == 1


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_files_in_two_encodings_are_refused(encoding):
    said = saved("a", "u1 café\n".encode("utf-16" if encoding == "utf-16" else "cp1252"))
    with pytest.raises(InputError, match="save all the files in one encoding"):
        wer(said, saved("b", "u1 café\n"), encoding=encoding)


def test_plain_files_may_differ_in_their_wrapping_and_last_lines():
    said, heard = saved("a", "a b\nc d\n\n\n"), saved("b", "a\nc x\n")
    assert wer(TranscriptFile(said, "sentences"), heard).counts == BOTH
    assert wer(TranscriptFile(said, "document"), saved("b", "a\nb c\nd")).counts.hits == 4


def test_phrases_on_the_command_line():
    saved("a.csv", "ref,hyp\nall right you know,alright\n")
    done = samescore("wer", "a.csv", "--equal", '"all right" alright', "--ignore", '"you know" "')
    assert "0 errors in 2 words" in done.stdout


@pytest.mark.parametrize("name", ["csv", "tsv", "json", "icefall"])
def test_damaged_tables_give_a_score_or_our_error(name):
    rng = random.Random(name)
    pieces = ["", *"\"'\\,;|\t\n []{}:=1", "null", "1e5", "\\ud800", "\xa0", "text"]
    outcomes = set()
    for _ in range(300):
        [(path, text)] = rng.choice(WRITTEN[name]).items()
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 9, 999]) :]
        try:
            wer(saved(path, text), *rng.choice([[], [Path(path)], [AWKWARD]]))
            outcomes.add("score")
        except SamescoreError:
            outcomes.add("error")
    assert outcomes == {"score", "error"}


def test_quotes_that_no_spreadsheet_added_are_kept():
    path = saved("both", 'u1\t"well, no"\nu2\tyes, sir\n')
    assert wer(path, path).counts.hits == 4
