"""The HTML page, in headless Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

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
