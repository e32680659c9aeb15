"""The keyword list: what was searched for."""

from nist_compat.formats.xml_walker import NO_PARENT, XmlWalker, quoted

PARENTS = {
    "kwlist": NO_PARENT,
    "kw": "kwlist",
    "kwtext": "kw",
    "kwinfo": "kw",
    "attr": "kwinfo",
    "name": "attr",
    "value": "attr",
}


class KeywordList:
    """`numbers` gives each kwid's place in `texts` and in `attributes`."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        self.language = ""
        self.lowercase = False
        self.numbers: dict[str, int] = {}
        self.texts: list[str] = []
        self.attributes: list[dict[str, str]] = []
        self._pair: dict[str, str] = {}
        self._walker = XmlWalker(source, PARENTS)
        self._walker.walk(data, self._start, self._end)

    def _start(self, name: str) -> None:
        if name == "kwlist":
            self.language = self._walker.optional("language") or ""
            normalising = self._walker.optional("compareNormalize") or ""
            if normalising not in ("", "lowercase"):
                problem = f"compareNormalize is {quoted(normalising)}, not 'lowercase' or ''"
                raise self._walker.fault(problem)
            self.lowercase = bool(normalising)
        elif name == "kw":
            kwid = self._walker.attribute("kwid")
            if kwid in self.numbers:
                raise self._walker.fault(f"keyword {quoted(kwid)} is listed twice")
            self.numbers[kwid] = len(self.texts)
            self.texts.append("")
            self.attributes.append({})
        elif name == "kwtext" and self.texts[-1]:
            raise self._walker.fault("this keyword has a second <kwtext>")

    def _end(self, name: str, text: str) -> None:
        if name == "kwtext":
            self.texts[-1] = " ".join(text.split())
        elif name in ("name", "value"):
            self._pair[name] = text
        elif name == "attr":
            if len(self._pair) < 2:
                raise self._walker.fault("an <attr> needs a <name> and a <value>")
            self.attributes[-1][self._pair["name"]] = self._pair["value"]
            self._pair = {}
        elif name == "kw" and not self.texts[-1]:
            raise self._walker.fault("this keyword has no words in a <kwtext>")
