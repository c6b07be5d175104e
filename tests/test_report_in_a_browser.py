"""The page of Theorems 9, 16 and 19, as a reader uses it."""

import shutil

import pytest

from certify.audit.runner import Run, audit
from certify.audit.suite import select
from certify.views.page import page

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

FALSE, TRUE = "theorem_19.expected_mse", "theorem_19.cone"
SHOWN = "[...document.querySelectorAll('article')].filter((card) => card.checkVisibility()).map((card) => card.id)"
CUT_OFF = """async () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  while (document.querySelector("noscript")) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  const boxes = [document.documentElement, ...document.querySelectorAll(".formula, dd")];
  return boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "report.html"
    found = audit(select(["theorem_09", "theorem_16", "theorem_19"]), Run(checkers=False))
    file.write_text(page(found, Run()), encoding="utf-8")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(address="", width=1280):
            for context in browser.contexts:
                context.close()
            tab = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
            tab.set_default_timeout(120_000)
            tab.goto(file.as_uri() + address)
            return tab

        yield opened


def at_the_top(tab, claim):
    """Whether the card starts just under the sticky bar."""
    bar = tab.locator("#filter").bounding_box()
    return 0 <= tab.locator(f'[id="{claim}"]').bounding_box()["y"] - bar["y"] - bar["height"] < 40


def test_the_filter_outlives_a_link_a_reload_and_back(visit):
    tab = visit()
    tab.check("[name=verdict][value=refuted]")
    refuted = tab.evaluate(SHOWN)
    assert (FALSE in refuted, TRUE in refuted) == (True, False)
    tab.click(f'[id="erratum-{FALSE}"] header a')
    tab.reload()
    assert (tab.evaluate(SHOWN), at_the_top(tab, FALSE)) == (refuted, True)
    tab.click(f'[id="erratum-{FALSE}"] a[href="#{FALSE}_repaired"]')
    tab.wait_for_url(lambda address: "verdict" not in address)
    assert at_the_top(tab, f"{FALSE}_repaired")
    tab.go_back()
    assert (tab.evaluate(SHOWN), tab.is_checked("[value=refuted]")) == (refuted, True)


def test_an_address_of_a_hidden_claim_shows_it(visit):
    assert at_the_top(visit(f"?verdict=refuted#{TRUE}"), TRUE)


def test_a_result_is_found_by_its_name(visit):
    tab = visit()
    for sought, results in [("Theorem 19", {"theorem_19"}), ("theorem_09.level", {"theorem_09"}), ("Theorem 1", set())]:
        tab.fill("[name=find]", sought)
        assert {card.removeprefix("erratum-").partition(".")[0] for card in tab.evaluate(SHOWN)} == results


def test_the_focus_is_never_under_the_bar(visit):
    tab = visit(f"#{TRUE}")
    tab.focus(f'[id="{TRUE}"] a')
    for _ in range(12):
        tab.keyboard.press("Shift+Tab")
        assert tab.locator(":focus").bounding_box()["y"] >= tab.locator("#filter").bounding_box()["height"]


@pytest.mark.parametrize("width", [390, 1280])
def test_no_formula_is_cut_off(visit, width):
    assert visit(width=width).evaluate(CUT_OFF) == []


def test_a_counterexample_is_mathematics_whose_symbols_are_defined(visit):
    tab = visit()
    text = tab.inner_text("#section-errata ~ .group >> nth=0")
    assert ("with chance" in text, "arg min" in text) == (True, True)
    assert [word for word in ("printed_tau", "two_point", "lasso(", "signal_l") if word in text] == []
    assert "W=" in "".join(tab.text_content(f'[id="{TRUE}"] > dl').split())
