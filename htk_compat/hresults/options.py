"""From a command line and configuration files to the options of a run."""

import os
from collections.abc import Callable

from htk_compat.arguments import Arguments, read_script
from htk_compat.errors import HtkError, warning
from htk_compat.formats.config import Config, ConfigReader
from scoring_core.runtime.files import os_string

Write = Callable[[bytes], object]
Note = Callable[[str], None]

LARGEST_INTEGER = 2**31 - 1
# In HTK's order, since an error names a format by its number.
FORMATS = (
    *("NOHEAD", "HAUDIO", "HTK", "TIMIT", "NIST", "SCRIBE", "AIFF", "SDES1"),
    *("SUNAU8", "OGI", "ESPS", "ESIG", "WAV", "UNUSED", "ALIEN"),
)
# Bits of -T.
TRACE_ALTERNATIVES, TRACE_SPEAKERS, TRACE_NON_KEYWORDS, TRACE_SPOTS = 2, 4, 8, 16

FLAGS = {
    "c": "ignore_case",
    "f": "per_file",
    "h": "nist_format",
    "n": "nist_rule",
    "p": "confusion",
    "s": "strip_contexts",
    "t": "aligned",
    "w": "spotting",
}
# The option that a switch sets, HTK's complaint if its argument is missing, and ours.
STRINGS = {
    "a": ("sentence_name", "New PHRASE name expected", "a name"),
    "b": ("word_name", "New PHONE name expected", "a name"),
    "k": ("speaker_mask", "Speaker mask expected", "a mask"),
    "z": ("null_label", "New Null Class Name Expected", "a label"),
    "L": ("reference_folder", "Label file directory expected", "a folder"),
    "X": ("reference_extension", "Label file extension expected", "an extension"),
}
# What HTK's errors call the file, and the function that reads it.
FILE_SWITCHES = {b"-C": ("Config", "ReadConfigFile"), b"-S": ("Script", "SetScriptFile")}


class Shell:
    """The standard switches, which count wherever they stand."""

    def __init__(self) -> None:
        self.config = Config()
        self.words: list[bytes] = []
        self.script: list[bytes] = []
        self.echoed = self.show_config = self.show_version = False

    def read(self, arguments: list[bytes], write: Write) -> None:
        if "HCONFIG" in os.environ:
            self._read_file(b"-C", os.fsencode(os.environ["HCONFIG"]))
        remaining = iter(arguments)
        for argument in remaining:
            if argument == b"-A":
                self.echoed = True
                write(b" ".join([b"HResults", *arguments, b"\n"]))
            elif argument == b"-D":
                self.show_config = True
            elif argument == b"-V":
                self.show_version = True
            elif argument in FILE_SWITCHES:
                self._read_file(argument, next(remaining, None))
            else:
                self.words.append(argument)

    def _read_file(self, switch: bytes, path: bytes | None) -> None:
        kind, reader = FILE_SWITCHES[switch]
        failed = (3300, "HResults: InitShell failed")
        if path is None:
            report = f"InitShell: {kind} file name expected"
            raise HtkError(f"{switch.decode()} needs a file", (5020, report), failed)
        try:
            if switch == b"-C":
                ConfigReader(path, self.config).read()
            else:
                self.script += read_script(path)
        except HtkError as error:
            if error.reports[-1][0] in (5013, 5051):  # HTK stops at once on an unclosed quote.
                raise
            report = f"InitShell: {reader} failed on file {os_string(path)}"
            raise error.then((5020, report), failed) from None


def format_named(name: bytes) -> str:
    text = name.decode("latin-1")
    return text if text in FORMATS else "ALIEN"


class Options:
    """Filled in the order in which HTK reads its settings, since -D shows which were read."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.abort_on_error = False
        self.per_file = self.aligned = self.confusion = self.spotting = False
        self.alternatives = 1
        self.most_files = LARGEST_INTEGER
        self.false_alarm_hours = 1.0
        self.equivalences: list[tuple[bytes, bytes]] = []
        self.null_label = b"???"
        self.reference_format: str | None = None
        self.hypothesis_format: str | None = None
        self.reference_folder: bytes | None = None
        self.reference_extension = b"lab"
        self.reference_mlf: bytes | None = None
        self.lost_in_script: dict[str, bool] = {}  # By switch: whether HTK loses its string.

    def read_library_settings(self) -> None:
        get = self.config.get
        for name in ("NONUMESCAPES", "NATURALREADORDER", "NATURALWRITEORDER"):
            get("HSHELL", name, False)
        self.abort_on_error = get("HSHELL", "ABORTONERR", False)
        self.extended_names = get("HSHELL", "EXTENDFILENAMES", True)
        get("HSHELL", "MAXTRYOPEN", 1)
        for module in ("HSHELL", "HMEM", "HMATH", "HWAVE", "HLABEL"):
            get(module, "TRACE", 0)
        get("HMEM", "PROTECTSTAKS", False)
        get("HWAVE", "NATURALREADORDER", False)
        get("HWAVE", "NATURALWRITEORDER", False)
        get("HLABEL", "LABELSQUOTE", b"")
        self.strip_contexts = get("HLABEL", "STRIPTRIPHONES", False)
        self.version_one = get("HLABEL", "V1COMPAT", False)
        self.only_alternative = get("HLABEL", "TRANSALT", 0)
        self.only_level = get("HLABEL", "TRANSLEV", 0)
        self.time_scale = get("HLABEL", "HTKLABELTIMESCALE", 1.0)

    def read_own_settings(self) -> None:
        get = self.config.get
        self.trace = get("HRESULTS", "TRACE", 0)
        self.reference_level = get("HRESULTS", "REFLEVEL", 0)
        self.hypothesis_level = get("HRESULTS", "TESTLEVEL", 0)
        self.strip_contexts |= get("HRESULTS", "STRIPCONTEXT", False)
        self.ignore_case = get("HRESULTS", "IGNORECASE", False)
        self.nist_format = self.nist_rule = get("HRESULTS", "NISTSCORE", False)
        self.sentence_name = get("HRESULTS", "PHRASELABEL", b"SENT")
        self.word_name = get("HRESULTS", "PHONELABEL", b"WORD")
        self.speaker_mask = get("HRESULTS", "SPEAKERMASK", b"")
        self.heading_rows = get("HRESULTS", "MAXWORDLEN", 5)

    def read_switches(
        self, arguments: Arguments, load_mlf: Callable[[bytes], None], write: Write
    ) -> None:
        while switch := arguments.switch():
            if switch in FLAGS:
                setattr(self, FLAGS[switch], True)
            elif switch in STRINGS:
                option, report, need = STRINGS[switch]
                setattr(self, option, arguments.string(report, f"-{switch} needs {need}"))
                self.lost_in_script[switch] = arguments.will_be_lost
                if switch == "k" and b"%" not in self.speaker_mask:
                    raise HtkError(
                        "-k: put a % in the mask for each character of the speaker's name",
                        (3319, "HResults: Speaker mask missing speaker"),
                    )
            elif switch == "e":
                new = arguments.string("Eq Class Name Expected", "-e needs two labels")
                lost = self.lost_in_script[switch] = arguments.will_be_lost
                old = arguments.string("Eq Label Name Expected", "-e needs two labels")
                self.equivalences.append((arguments.latest if lost else new, old))
            elif switch in "gG":
                name = arguments.string("Label File format expected", f"-{switch} needs a format")
                self._set_format(switch, format_named(name), write)
            elif switch == "I":
                self.reference_mlf = arguments.string("MLF file name expected", "-I needs a file")
                load_mlf(self.reference_mlf)
            elif switch == "d":
                self.alternatives = arguments.integer(switch, 1, LARGEST_INTEGER)
            elif switch in "mj":
                self.most_files = arguments.integer(switch, 1, LARGEST_INTEGER)
            elif switch == "T":
                self.trace = arguments.integer(switch, 0, 63)
            elif switch == "u":
                self.false_alarm_hours = arguments.real(switch, 0.001, 100)
            else:
                raise HtkError(
                    f"there is no switch -{switch}; run HResults alone for the list",
                    (3319, f"HResults: Unknown switch {switch}"),
                )

    def overwrite(self, switches: str, word: bytes) -> None:
        """HTK reuses the buffer of a -S file's strings, so these switches end up with `word`."""
        for switch in filter(self.lost_in_script.get, switches):
            setattr(self, STRINGS[switch][0], word)

    def _set_format(self, switch: str, name: str, write: Write) -> None:
        if name == "ALIEN":
            write(warning(3389, b"HResults: Warning ALIEN Label file format set"))
        if switch == "G":
            self.reference_format = name
        if switch == "g" or self.hypothesis_format is None:
            self.hypothesis_format = name
