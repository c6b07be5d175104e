"""Every view of one small suite, whose words are as hostile as text can be."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from rich.console import Console

from certify.audit.export import export
from certify.audit.runner import Run, audit
from certify.audit.suite import select
from certify.kernel.certificates import Library
from certify.kernel.statement import Statement
from certify.views import as_json, junit, markdown, mathml, terminal, words
from certify.views.explanation import Explanation
from certify.views.page import page
from certify.workers import Workers

HOSTILE = '<script>document.title="ran"</script> [bold red]x[/] [a](b) \x1b[2J "&'
NORMS = f"""
from certify import Result, Witness, slip, use
result = Result("norms", {HOSTILE!r}, document="slides", let=["u, v: vector(d)"], given=["norm1(v) <= R"])
line = result.step("holder", "dot(u, v) <= norminf(u)*norm2(v)", line=7, where={HOSTILE!r},
                   fails=slip({HOSTILE!r}, Witness(d=2, u=[1, 1], v=[1, 1], R=2)))
line.repair("dot(u, v) <= norminf(u)*norm1(v)")
bound = result.statement("bound", "dot(u, v) <~ norminf(u)*R", constant="1", proof=[use("holder_repaired")])
bound.yields("1", [use("holder_repaired")])
bound.false_below("0.999", Witness(d=1, u=[1], v=[1], R=1))
result.cited("quoted", {HOSTILE!r})
result.editorial(9, {HOSTILE!r})
"""
TAILS = """
from certify import Result, Witness, error, use
result = Result("tails", "Tails", let=["Z: random real", "u, v: vector(d)"],
                given=["subgaussian(Z, sigma^2)", "sigma > 0", "0 < delta < 1"])
line = result.statement("tail", "P(Z <= sigma*sqrt(log(1/delta))) >= 1 - delta",
                        fails=error("A 2 is lost.", Witness(law={"z": "gaussian"}, sigma=1, Z="z", delta="1/100")))
line.repair("P(Z <= sigma*sqrt(2*log(1/delta))) >= 1 - delta", unproved="left to simulation")
result.remark("grows", "P(Z^2 <~ sigma^2) >= 1 - delta", fails=error("It grows.", evidence=[
    Witness(law={"z": "gaussian"}, sigma=1, Z="z", delta=delta) for delta in ("0.1", "0.001")]))
result.apart("norm1(v) <= 2").check("user", "dot(u, v) <= 2*norminf(u)", proof=[use("norms.bound", R="2")])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("suite")
    (made / "norms.py").write_text(NORMS)
    (made / "tails.py").write_text(TAILS)
    return made


@pytest.fixture(scope="module")
def found(folder):
    return audit(select([str(folder)]))


@pytest.fixture(scope="module")
def html_page(found):
    return page(found, Run())


def claim_named(found, name):
    return next(judged.claim for judged in found.claims if judged.claim.id == name)


def printed(draw):
    console = Console(width=80, force_terminal=False)
    with console.capture() as capture:
        draw(console)
    return capture.get()


def test_json(found):
    report = json.loads(json.dumps(as_json.report(found), allow_nan=False))
    claims = {claim["id"]: claim for result in report["results"] for claim in result["claims"]}
    assert report["counts"] == {"refuted": 2, "unknown": 1, "tested": 1, "proved": 4, "cited": 1}
    assert (claims["norms.holder"]["line"], claims["norms.holder_repaired"]["repairs"]) == (7, "norms.holder")
    assert claims["norms.holder"]["touches"] == ["norms.bound", "norms.bound_printed", "tails.user"]
    assert claims["norms.bound"]["examples"] >= 50
    assert set() < set(claims["norms.holder_repaired"]["axioms"]) <= set(claims["tails.user"]["axioms"])
    # Φ(√log 100) = 0.98406, and the quantiles of χ² with one degree of freedom are 2.706 and 10.828.
    assert claims["tails.tail"]["witness"]["reason"] == "0.9841 < 99/100"
    assert [one["ratio"] for one in claims["tails.grows"]["evidence"]] == ["2.7", "10.8"]


def test_the_terminal_fits_and_reads_no_markup(found):
    text = printed(lambda console: terminal.show(found, console))
    assert max(map(len, text.splitlines())) <= 80
    assert ("[bold red]x[/]" in text, "\x1b" in text) == (True, False)
    assert text.index("\ntails ") < text.index("\nnorms ") < text.index("\nFindings")
    assert ("z is standard normal" in text, "Touches     norms.bound" in text) == (True, True)
    assert "2 > 1.414" in text


def test_many_results_are_summed_up(found, monkeypatch):
    monkeypatch.setattr(terminal, "MOST_RESULTS_IN_FULL", 1)
    text = printed(lambda console: terminal.show(found, console))
    assert text.index("Audited slides") < text.index("Tails, tail: A 2 is lost.") < text.index("\nConstants")
    assert ("norms.holder" in text, "--all" in text) == (False, True)
    assert "norms.holder" in printed(lambda console: terminal.show(found, console, everything=True))


def test_marks_are_shown_wherever_a_claim_is(write_module, run_certify):
    body = "result.step('a', implied('x > 1', 'Not in print.'), fails=slip('', Witness(x=1))).repair('x > 0')"
    module = write_module("m", body, "given=[restored('x > 0.5', 'Cut off.')]")
    report = run_certify("report", module, "--html", "page.html", "--markdown", "errata.md").out
    files = [
        (module.parent / name).read_text().partition("What the words mean</h2>")[0]
        for name in ("page.html", "errata.md")
    ]
    others = [run_certify("explain", "m.a", module).out, run_certify("report", module, "--json").out]
    for text in (report, *files, *others):
        assert all(part in text.lower() for part in ("implied", "not in print.", "restored", "cut off."))
        assert "as printed" not in text.lower()


def test_explain_numbers_the_steps_and_goes_down_to_the_axioms(found):
    claim = claim_named(found, "tails.user")
    steps = Explanation(found, claim).as_json()["steps"]
    assert "norms.bound" in steps[0]["reason"]
    assert steps[-1]["text"] == "dot(u, v) <= 2*norminf(u)"
    assert all(int(cited) < step["number"] for step in steps for cited in re.findall(r"\((\d+)\)", step["reason"]))
    text = printed(Explanation(found, claim, to_axioms=True).show)
    assert text.index("Lemma norms.bound") < text.index("Lemma holder_repaired") < text.rindex("Hölder's inequality")
    for judged in found.claims:
        assert judged.verdict in printed(Explanation(found, judged.claim, all_steps=True).show)


def test_markdown_holds_no_tag_or_link(found):
    text = markdown.errata(found)
    assert not re.search(r"<script|(?<!\\)\[a\]|\x1b", text)
    assert "`dot(u, v) <= norminf(u)*norm1(v)`" in text
    assert text.index("`tails.tail`") < text.index("`norms.holder`")
    assert text.count("**Touches:**") == 3
    assert "| `norms.bound` | – | 1 | 1 | 0.999 |" in markdown.constants(found)


def test_junit(found):
    root = ElementTree.fromstring(junit.report(found))
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["9", "0", "0"]
    assert sum(int(suite.get("skipped")) for suite in root) == 2
    # What the junit-10 schema allows.
    assert set(root.attrib) <= {"name", "time", "tests", "failures", "errors"}
    assert {name for case in root.iter("testcase") for name in case.attrib} == {"classname", "name"}


def test_an_exported_certificate_stands_alone(found, tmp_path):
    assert export(found, tmp_path / "out") == 7
    certificate = json.loads((tmp_path / "out" / "tails.user.json").read_text())
    assert Library().check(certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a - (b - c) <= (a + b)*c", "a−(b−c)≤(a+b)c"),
        ("(-a)^2 >= -(a + b)", "(−a)2≥−(a+b)"),
        ("2*3*a < a*(-b)", "2⋅3a<a(−b)"),
        ("0 < delta <= 1", "0<δ≤1"),
        ("implies(a <= b, norm1(u[~S]) <~ card(S))", "a≤b⟹‖uSc‖1≲|S|"),
        ("sum(u[j] + 1 for j in S)*a == 0", "(∑j∈S(uj+1))a=0"),
        ("least_squares(2*u, eye(d), u)", "2u∈argminv∈ℝd‖u−Idv‖22"),
        ("not (a == 1 or b == 1)", "a≠1andb≠1"),
    ],
)
def test_typesetting_keeps_the_brackets_that_matter(text, shown):
    statement = Statement.read(text, (), ["u: vector(d)", "S: subset(d)"])
    markup = mathml.typeset(statement.conclusion, statement.names, text).replace("<wbr>", "")
    assert "".join("".join(ElementTree.fromstring(f"<p>{markup}</p>").itertext()).split()) == shown


def test_the_page_is_self_contained_and_links_every_claim(found, html_page):
    assert not re.search(r"src=|url\(|@import|href=\"(?!#|data:)|\x1b", html_page)
    assert html_page.count("<script") == 1
    ids = re.findall(r' id="([^"]+)"', html_page)
    assert len(ids) == len(set(ids))
    assert {judged.claim.id for judged in found.claims} <= set(re.findall(r'href="#([^"]+)"', html_page)) <= set(ids)
    assert 'class="arc repaired" data-source="norms" data-user="tails"' in html_page
    assert "as delta varies" in html_page
    assert html_page.count("rotate(-90)") == html_page.count(" varies")


def timeless(found):
    return as_json.report(found) | {"seconds": 0}


def test_the_report_is_the_same_on_two_processes(folder, found):
    with Workers(2, alone_seconds=0) as workers:
        assert timeless(audit(select([str(folder)]), Run(workers=workers))) == timeless(found)
    assert timeless(audit(select([str(folder)]), Run(seed=1)))["results"] != timeless(found)["results"]


def test_the_report_is_the_same_on_a_cluster(folder, found, run_certify):
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with pytest.importorskip("distributed").LocalCluster(n_workers=2, **settings) as cluster:
        ran = run_certify("report", folder, "--json", "--scheduler", cluster.scheduler_address)
    assert ran.json | {"seconds": 0} == timeless(found)


def run_pytest(*arguments):
    return subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True)


def test_pytest_runs_each_claim_under_its_id(write_module):
    write_module("broken", "1/0")
    lines = ["step('holds', 'x^2 >= 0')", "step('fails', '2 < 1')", "step('noted', '2 < 1', fails=slip('', Witness()))"]
    write_module("m", "\n".join(f"result.{line}" for line in [*lines, "cited('quoted', 'words')"]))
    out = run_pytest("-v").stdout
    outcomes = dict(re.findall(r"^\w+\.py::(\S+) ([A-Z]+)", out, re.MULTILINE))
    assert outcomes == {
        "import": "FAILED",
        "m.holds": "PASSED",
        "m.fails": "FAILED",
        "m.noted": "PASSED",
        "m.quoted": "SKIPPED",
    }
    assert "broken.py:3: ZeroDivisionError" in out


def test_the_plugin_costs_other_projects_nothing(tmp_path):
    (tmp_path / "other.py").write_text("outcome = Result(1)")
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test(): assert sum(name.startswith(('certify', 'flint')) for name in sys.modules) <= 4"
    )
    assert "1 passed" in run_pytest("-q", str(tmp_path)).stdout
    (tmp_path / "beside.py").write_text("from certify import Result\nresult = Result('beside', 'A title')")
    assert "1 passed" in run_pytest("-q", str(tmp_path / "test_other.py")).stdout


@pytest.mark.parametrize("name", ["taken", "../up", "random", "numpy", "test_it", "class", "2nd"])
def test_new_replaces_and_hides_nothing(write_module, run_certify, tmp_path, name):
    before = write_module("taken", "").read_text()
    assert run_certify("new", name).code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("options", [("--html", "m.py"), ("--html", "no/page.html"), ("--html", "a", "--junit", "a")])
def test_a_bad_output_path_is_refused(write_module, run_certify, tmp_path, options):
    before = write_module("m", "").read_text()
    assert run_certify("report", "m.py", *options).code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_the_counts_of_results_add_up(found):
    assert words.documents(found) == ["slides (1 result)", "claims that no document prints (1 result)"]


def test_a_lemma_of_the_kernel_is_not_counted_as_an_axiom(write_module, run_certify):
    module = write_module("m", "result.check('a', 'dot(u, v) <= norm1(u)*norminf(v)', let=['u, v: vector(d)'])")
    assert "0 axioms, 0 definitions and 1 lemma of the kernel" in " ".join(run_certify("report", module).out.split())


def test_the_constant_of_a_repair_is_not_shown_as_the_false_statements(write_module, run_certify):
    false = "result.statement('a', 'x <~ x^2', given=['x > 0'], fails=slip('', Witness(x='1/(2*C)')))"
    module = write_module("m", f"{false}.repair('x <~ 1 + x^2', constant='1/2')")
    run_certify("report", module, "--html", "page.html")
    constants = (module.parent / "page.html").read_text().partition('id="section-constants"')[2]
    assert (", a repaired<" in constants, ", a<" in constants) == (True, False)


def test_a_cited_result_that_is_not_on_the_page_has_its_name(folder):
    graph = page(audit(select([str(folder), "tails"]), Run(checkers=False)), Run()).partition("Dependencies</h2>")[2]
    assert "Tails rests on a repaired line of &lt;script&gt;" in graph
