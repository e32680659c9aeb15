import random
import shutil
import subprocess

import pytest

from htk_compat.formats.tcl_lists import TclError, join_list, split_list, to_bytes
from htk_compat.formats.tcl_settings import MOST_DEPTH, MOST_SCRIPT_BYTES, TclVariables
from scoring_core.errors import InputError

PIECES = [
    *"ab 0#é",
    *' \t\n;"{}[]$()\\',
    *["$a", "${b}", "$c(k)", "$c($k)", "${c(k)}", "$::a", "$a:", "[list ", "[set a]", "{*}", "[]"],
    *["\\\n", "\\\n  ", "\\\\", "\\{", "\\}", '\\"', "\\$", "\\[", "\\ ", "\\n", "\\t", "\\q"],
    *["\\x41", "\\xe9f", "\\xg", "\\101", "\\777", "\\8", "\\u4e2d", "\\u41", "\\U000000e9"],
    *["\r\n", "\r", "\f", "\v"],
]
NAMES = ["a", "b", "d", "::b", "c(k)", "c(x,y)", "{c(x y)}", "c($k)", "c", "a(k)", "e()", "n::a"]
PRELUDE = "set a {x y}; set b {}; set k k; set c(k) \\{\n"
# Prints, for each script, `error` or each variable with its value and that value's elements.
TCL_DRIVER = r"""
proc hex {text} {return x[binary encode hex [encoding convertto utf-8 $text]]}
proc show {name value} {
    if {[catch {lmap element $value {hex $element}} elements]} {set elements bad}
    return [hex $name]=[hex $value]=[join $elements ,]
}
set child [interp create -safe]
foreach command {source info array unset set list} {catch {interp hide $child $command}}
$child eval {namespace delete ::oo}
foreach command [$child invokehidden info commands] {interp hide $child $command}
foreach command {set list} {interp expose $child $command}
for {set n 0} {[file exists $n.tcl]} {incr n} {
    foreach name [$child invokehidden info globals] {$child invokehidden unset -- $name}
    if {[catch {$child invokehidden source -encoding utf-8 $n.tcl}]} {puts error; continue}
    set found {}
    foreach name [$child invokehidden info globals] {
        if {[$child invokehidden array exists $name]} {
            foreach {index value} [$child invokehidden array get $name] {
                lappend found [show ${name}($index) $value]
            }
        } else {
            lappend found [show $name [$child eval [list set $name]]]
        }
    }
    puts [join [lsort $found]]
}
"""


def random_word(rng, depth=0):
    text = "".join(rng.choices(PIECES, k=rng.randrange(5)))
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind >= 4:
        words = [random_word(rng, depth + 1) for _ in range(rng.randrange(4))]
        return rng.choice(["", "", "{*}", "x"]) + f"[list {' '.join(words)}]"
    escaped = "".join("\\" + c for c in rng.choices(' #"{}[]$;\\\n', k=rng.randrange(1, 4)))
    return [text, f'"{text}"', f"{{{text}}}", escaped][kind]


def random_script(rng):
    commands = [
        rng.choice(["set {} {}", "set {} {}", " set\t{} \\\n  {} ", "# {} {}"]).format(
            rng.choice(NAMES), random_word(rng)
        )
        + rng.choice(["\n", ";", " ;# note\n", "\r\n\r\n"])
        for _ in range(rng.randint(1, 2))
    ]
    return (PRELUDE + "".join(commands))[: rng.choice([None, -1])].encode()


def read(script):
    settings = TclVariables()
    settings.parse(script, "script")
    return {name: setting.value for name, setting in settings.variables.items()}


def described(script):
    def hexadecimal(text):
        return "x" + to_bytes(text).hex()

    def elements(value):
        try:
            return ",".join(map(hexadecimal, split_list(value)))
        except TclError:
            return "bad"

    try:
        found = read(script).items()
    except InputError:
        return "error"
    return " ".join(sorted(f"{hexadecimal(n)}={hexadecimal(v)}={elements(v)}" for n, v in found))


@pytest.mark.skipif(not shutil.which("tclsh"), reason="tclsh is not installed")
def test_generated_scripts_agree_with_tclsh(tmp_path):
    rng = random.Random(4)
    scripts = [random_script(rng) for _ in range(4000)]
    for number, script in enumerate(scripts):
        (tmp_path / f"{number}.tcl").write_bytes(script)
    (tmp_path / "driver").write_text(TCL_DRIVER)
    done = subprocess.run(["tclsh", "driver"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    answers = done.stdout.splitlines()
    assert 0.2 < answers.count("error") / len(scripts) < 0.7
    for script, answer in zip(scripts, answers, strict=True):
        assert described(script) == answer, script


def test_values():
    script = b'set n 7;# note\nset p(a,$n) "x\\ty"\nset l [list a {b c} \\\n  $n]\nset r {$n [x]}'
    assert read(script) == {"n": "7", "p(a,7)": "x\ty", "l": "a {b c} 7", "r": "$n [x]"}


def test_the_environment_is_read(monkeypatch):
    monkeypatch.setenv("CORPUS", "/data")
    assert read(b"set a $env(CORPUS)/ref") == {"a": "/data/ref"}


def test_bytes_that_are_not_utf_8_are_kept():
    assert to_bytes(read(b"set a caf\xe9")["a"]) == b"caf\xe9"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (b"\n\nif {1} {\n}", "script:3: the command 'if' is not run"),
        (b"set a [list \\\n [pwd]]", "script:2: the command 'pwd' is not run"),
        (b"set c exec\r$c ls", "script:2: the command 'exec' is not run"),
        (b'set a {\n}\nset b "x\n\n', 'script:3: a " is never closed'),
        (b"\nset a [list\nlist", "script:2: a [ is never closed"),
        (b"set a $b", "script:1: the variable 'b' is not set"),
        (b"set a sil .pau", "script:1: set takes a name and one value"),
        (b"set a \\ud83d", "script:1: \\ud83d is half a character"),
        ("set a 1".encode("utf-16"), "script:1: this is UTF-16"),
        (b"set a " + b"[list " * 50_000, "script:1: substitutions may nest up to 100 deep"),
        (b"set a " + b"$a(" * 50_000, "script:1: substitutions may nest up to 100 deep"),
        (b"set a x\n" + b"set a $a$a\n" * 99, "script:22: substitutions may yield up to 4,000,000"),
        (b" " * (MOST_SCRIPT_BYTES + 1), "script: a script may have up to 1,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults(script, message):
    with pytest.raises(InputError) as caught:
        read(script)
    assert str(caught.value).startswith(message)


def test_the_deepest_nesting_allowed():
    assert read(b"set a " + b'"[list ' * MOST_DEPTH + b"x" + b']"' * MOST_DEPTH) == {"a": "x"}


def test_any_list_splits_into_what_was_joined():
    rng = random.Random(5)
    for _ in range(2000):
        elements = ["".join(rng.choices(PIECES, k=rng.randrange(4))) for _ in range(3)]
        assert split_list(join_list(elements)) == elements


def test_damaged_scripts_are_read_or_refused_in_one_line():
    rng = random.Random(6)
    messages = []
    for _ in range(3000):
        script = bytearray(random_script(rng))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(script))
            script[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        try:
            list(map(to_bytes, read(bytes(script)).values()))
        except InputError as error:
            messages.append(str(error))
    assert 1000 < len(messages) < 3000
    assert all(text.startswith("script:") and text.isprintable() for text in messages)
