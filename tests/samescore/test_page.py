"""The HTML page, in headless Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from samescore import LimitError, wer, wer_each, write_html
from samescore.words import page as page_module
from tests.recorded import FIXTURES
from tests.samescore.browser import start_chromium

EXAMPLES = FIXTURES / "analysis"
GAP = "\N{EN DASH}"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(node => node.checkVisibility()).map(node => node.textContent)",
            selector,
        )

    def search(self, query):
        self.find("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, query)
        return self.texts("h3")

    def choose(self, menu, value):
        """Unlike a click, this does not scroll to the menu."""
        self.run(
            "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))",
            self.find(menu),
            value,
        )

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect()", self.find(selector))

    def rows(self):
        """The first utterance's reference and hypotheses."""
        rows = (f"article:first-child .step > :nth-child({row})" for row in (1, 2, 3))
        return [self.texts(row) for row in rows]

    def wait_for(self, condition):
        WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition())

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, text):
        for _ in range(80):
            self.press(Keys.TAB)
            if text in self.browser.switch_to.active_element.accessible_name:
                return
        pytest.fail(f"the Tab key never reaches {text}")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("profile")) as chromium:
        yield chromium


@pytest.fixture
def show(browser, tmp_path):
    def load(results):
        write_html(results, tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        return Page(browser)

    yield load
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.fixture
def old(show):
    return show(wer(EXAMPLES / "ref.txt", EXAMPLES / "old.txt", speakers=EXAMPLES / "utt2spk"))


def test_summary_speakers_and_confusions(old):
    assert old.texts(".figure") == ["35.82%", "11", "11", "2", "11"]
    assert "1 (cho_04)" in old.texts(".notice")[0]
    assert old.texts("#speaker-table td")[:7] == ["cho", "4", "20", "3", "9", "1", "65.00%"]
    assert old.texts("#substitution td")[:2] == ["the\u200e → a", "4"]


def test_errors_are_marked_by_letter_as_well_as_colour(old):
    assert old.search("ben_0") == ["ben_04", "ben_01", "ben_02", "ben_03"]
    for letter, words in (("S", ["the", "a"]), ("D", ["the", GAP]), ("I", [GAP, "uh"])):
        assert old.texts(f".step.{letter} span")[:2] == words
        mark = "return getComputedStyle(arguments[0], '::after').content"
        assert old.browser.execute_script(mark, old.find(f".step.{letter}")) == f'"{letter}"'


def test_search(old):
    assert old.search("TO AIRPORT") == ["ben_02"]  # In the hypothesis, across a deletion.
    assert old.texts(".match span:first-child") == ["to", "airport"]
    assert old.search("the airport") == ["ben_02"]
    assert old.search("airport to") == []
    assert old.search("off") == ["cho_03", "ana_02"]
    old.find("#whole").click()
    assert old.texts("h3") == ["cho_03"]


def test_everything_works_by_keyboard(old):
    old.tab_to("WER")
    old.press(Keys.ENTER)
    assert old.texts("#speaker-table td:first-child") == ["ben", "ana", "cho"]
    old.tab_to("ana")
    old.press(Keys.ENTER)
    assert old.texts("h3") == ["ana_01", "ana_03", "ana_04", "ana_02"]
    old.press(Keys.TAB, Keys.ENTER)
    assert old.texts("#found") == ["12 of 12 utterances"]
    old.tab_to("uh")
    old.press(Keys.SPACE)
    assert old.texts("h3") == ["cho_02", "ben_01"]
    old.press(Keys.TAB, Keys.ENTER)
    old.tab_to("Sort")
    old.press(Keys.DOWN)
    assert old.texts("h3")[:3] == ["cho_03", "cho_04", "cho_01"]
    old.press(Keys.DOWN)
    assert old.texts("h3")[0] == "ana_02"
    old.tab_to("Only with errors")
    old.press(Keys.SPACE)
    assert "ana_02" not in old.texts("h3")


@pytest.mark.parametrize("together", [True, False])
def test_several_systems(show, together):
    said, systems = ["a b", "c"], {"worse": ["x y", "c"], "better": ["a b", "z"]}
    if together:
        page = show(wer_each(said, systems))
    else:
        page = show([wer_each(said, {name: heard})[0] for name, heard in systems.items()])
    assert page.texts("#ranking td:nth-child(2)") == ["better", "worse"]
    assert (page.texts(".lead .figure"), page.texts(".step.S")) == (["33.33%"], ["cz"])
    page.find("#system").send_keys(Keys.DOWN)
    assert (page.texts(".lead .figure"), page.texts(".step.S")) == (["66.67%"], ["ax", "by"])


def test_users_text_stays_text(show):
    words = ["<s>", "<script>", "</script><img>", "<!--", "&amp;", "{{7*7}}", "'\"", "__proto__"]
    name = "</title></option><img>"
    systems = {name: {name: ["\udce9\x1b"]}, "other": {name: []}}
    page = show(wer_each({name: words}, systems, speakers=[name], ignore=["<img>"]))
    assert page.texts(".step span:first-child") == words
    assert r"\xe9\x1b" in page.texts(".step span")
    for place in ("h3", "#speaker-table td:first-child", ".system-summary b", "#ranking td + td"):
        assert page.texts(place)[0] == name
    assert page.browser.title.endswith(name)
    assert not page.browser.find_elements(By.CSS_SELECTOR, "img, s")


def test_rates_round_as_the_command_s_do(show):
    page = show(wer("a " * 32, "a " * 31))
    assert page.texts(".lead .figure") == page.texts(".tally b") == ["3.12%"]


def test_characters_are_searched_without_spaces(show):
    page = show(wer(EXAMPLES / "ref.zh", EXAMPLES / "hyp.zh", characters=True))
    assert page.search("开窗") == ["zh_2"]


def test_20_000_utterances_are_drawn_a_page_at_a_time(show):
    said = [f"w{n} " + "a b c d e " * 4 for n in range(20_000)]
    page = show(wer(said, [*said[:-1], "lost"]))
    assert page.texts("h3") == ["20000", *map(str, range(1, 25))]
    page.find("#next").send_keys(Keys.ENTER)
    assert page.texts("h3")[0] == "25"
    page.find("#page").send_keys(Keys.CONTROL, "a", Keys.NULL, "9999", Keys.ENTER)
    assert page.texts("h3")[-1] == "19999"
    assert page.search("w12345") == ["12346"]


def test_a_long_utterance_is_drawn_around_what_is_sought(show):
    words = [f"w{n}" for n in range(9000)]
    words[5000] = words[8000] = "needle"
    page = show(wer([words], [words]))
    assert len(page.texts(".step")) < 500
    page.search("needle")
    assert page.texts(".match + .step span")[0] == "w5001"
    page.tab_to("next match")
    page.press(Keys.ENTER)
    assert page.texts(".match + .step span")[0] == "w8001"
    page.browser.refresh()
    assert page.texts(".match + .step span")[0] == "w8001"
    while buttons := [
        button
        for button in page.browser.find_elements(By.CSS_SELECTOR, "article button")
        if button.is_displayed()
    ]:
        buttons[0].send_keys(Keys.ENTER)
    assert page.texts(".step :first-child") == words


def test_a_page_too_big_for_a_browser_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(page_module, "MOST_STEPS", 2)
    with pytest.raises(LimitError, match="would have 3"):
        write_html(wer("a b", "a b c"), tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_only_the_ends_of_a_phrase_may_fall_inside_words(show):
    said = ["w161 w983", "w16 w98", "xw16 w983", "w16 aw98", "a w161 b", "Straße cafe\u0301"]
    page = show(wer(said, said))
    assert page.search("w16 w98") == ["2", "3"]
    assert page.search("a w16 b") == []
    assert page.search("STRASSE caf\xe9") == ["6"]
    page.find("#whole").click()
    assert page.search("w16 w98") == ["2"]


@pytest.mark.parametrize("together", [True, False])
def test_two_systems_are_read_under_one_reference(show, together):
    said = ["a b c d", "same", "wrong", "x y"]
    systems = {
        "one": ["a c d e", "same", "twice", "x y"],
        "two": ["uh a b k d", "same", "twice", ""],
    }
    results = wer_each(said, systems)
    if not together:
        results = [wer_each(said, {name: heard})[0] for name, heard in systems.items()]
    page = show(results)
    Select(page.find("#other")).select_by_visible_text("2. two")
    assert page.rows() == [
        [GAP, "a", "b", "c", "d", GAP],
        ["", "a", GAP, "c", "d", "e"],
        ["uh", "a", "b", "k", "d", ""],
    ]
    assert page.texts("article:first-child .differ > :first-child") == [GAP, "b", "c", GAP]
    assert page.texts("#legend bdi") == ["one", "two"]
    page.find("#differ").click()
    assert page.texts("h3") == ["1", "4"]
    page.choose("#order", "ahead")
    assert page.texts("h3") == ["4", "1"]
    assert page.search("b k") == ["1"]
    page.choose("#system", "1")
    assert page.texts("#legend bdi") == ["two", "one"]


def test_systems_that_chose_different_alternatives_line_up_again(show, tmp_path):
    (tmp_path / "ref.trn").write_text("it is { all right / alright } then (u1)\n")
    heard = "it is all right then", "it is alright then"
    page = show([wer(tmp_path / "ref.trn", {"u1": words}) for words in heard])
    page.choose("#other", "1")
    assert page.rows() == [
        ["it", "is", "all", "right", "alright", "then"],
        ["it", "is", "all", "right", "", "then"],
        ["it", "is", "", "", "alright", "then"],
    ]


@pytest.fixture
def many(show):
    """Two systems with long names, whose errors put 200 utterances in different orders."""
    said = ["a b c d e f g h i j"] * 200
    folder = "/data/experiments/librispeech/exp/{}/decode_test_clean/scoring/hypotheses.txt"
    systems = {
        folder.format(name): [f"{'x ' * (n % period)}{said[n]}" for n in range(200)]
        for name, period in (("tdnn", 3), ("conformer", 7))
    }
    return show(wer_each(said, systems, speakers=[f"speaker{n % 30}" for n in range(200)]))


def test_changing_system_keeps_the_place_and_names_it(many):
    labels = [option.text for option in Select(many.find("#system")).options]
    assert labels == ["1. …tdnn…", "2. …conformer…"]
    many.find("#next").click()
    many.run("document.querySelector('article:nth-child(4)').scrollIntoView()")
    place = (
        f"[data-utterance='{many.find('article:nth-child(4)').get_attribute('data-utterance')}']"
    )
    many.run("scrollBy(0, 8)")  # Past the edge of the one before.
    top = many.box(place)["top"]
    many.run("document.getElementById('system').focus()")
    many.press(Keys.DOWN)
    assert many.box(place)["top"] == pytest.approx(top, abs=1)
    assert "/exp/conformer/" in many.texts("header #chosen")[0]
    assert many.texts("#rate") == ["WER 29.70%"]


def test_back_and_reload_keep_the_view(many):
    def view():
        return many.texts("h3, #found, #filter, #rate, #speaker-table td"), many.run(
            "return scrollY"
        )

    many.choose("#system", "1")
    many.choose("#other", "0")
    many.find("#speaker-table > button").click()
    many.find("#speaker-table th button").click()
    many.search("x a")
    many.find("#next").click()
    many.run("scrollBy(0, 500)")
    before = view()
    many.browser.refresh()
    many.wait_for(lambda: view() == before)
    assert many.find("#search").get_attribute("value") == "x a"
    many.run("document.querySelector('#speaker-table td button').click()")
    assert many.texts("#filter") == ["Speaker speaker0 ✕"]
    many.browser.back()
    many.wait_for(lambda: view() == before)
    many.browser.back()
    many.browser.back()  # Over all the keys of the search at once.
    many.wait_for(lambda: many.texts("#found") == ["200 of 200 utterances, page 1"])


def test_an_address_that_makes_no_sense_shows_the_page(many):
    nonsense = "#system=9&other=x&order=behind&page=99&speaker=99&search=<img>&tables=1"
    many.browser.get(many.browser.current_url.partition("#")[0] + nonsense)
    many.wait_for(lambda: many.texts("#found") == ["0 of 200 utterances"])
    assert len(many.search("")) == 25


def test_rates_are_in_sight_on_a_phone(many):
    screen = {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": True}
    many.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    try:
        many.choose("#other", "1")
        assert many.run("return document.documentElement.scrollWidth") == 390
        rates = "#rate", "#ranking [data-title=WER]", "#speaker-table td:last-child", ".tally b"
        for rate in rates:
            assert 0 < many.box(rate)["left"] < many.box(rate)["right"] <= 390
        assert many.box(".lead .figure")["bottom"] < 844
    finally:
        many.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_each_utterance_has_its_own_direction(show):
    said = ["<unk> \u0645\u0631\u062d\u0628\u0627 \u0628\u0643\u0645", "say \u0628\u0643\u0645 now"]
    page = show(wer(said, said))
    for article, sign in ((1, -1), (2, 1)):
        steps = (f"article:nth-child({article}) .step:nth-child({step})" for step in (1, 2))
        first, second = (page.box(step)["left"] for step in steps)
        assert sign * (second - first) > 0


def test_earlier_words_leave_the_match_where_it_is(show):
    words = [f"w{n}" for n in range(9000)]
    page = show(wer([words], [words]))
    page.search("w5000")
    page.run("document.getElementById('alignments').scrollIntoView()")
    top = page.box(".match")["top"]
    for _ in range(6):
        page.run("document.querySelector('article button').click()")
        assert page.box(".match")["top"] == pytest.approx(top, abs=1)
    assert len(page.texts(".step")) > 4000


def test_a_long_utterance_opens_where_two_systems_differ(show):
    words = [f"w{n}" for n in range(900)]
    page = show(wer_each([words], {"one": [words], "two": [[*words[:700], "x", *words[701:]]]}))
    page.choose("#other", "1")
    page.find("#differ").click()
    assert page.texts(".differ > *") == ["w700", "w700", "x"]


def test_a_forgiven_word_is_not_marked_as_an_error(show, tmp_path):
    (tmp_path / "ref.trn").write_text("a th- (uh) b (u1)\n")
    page = show(wer(tmp_path / "ref.trn", {"u1": "a the c"}, optional_words=True))
    assert page.texts(".step:not(.hit)") == ["bc"]
