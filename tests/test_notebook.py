"""What Jupyter is given for a fit, a design and a claim."""

import re

import certify
from theorems.theorem_19_lasso_fast_rate import result

X, Y = [[1, 1], [1, -1], [1, 1], [1, -1]], [3, 1, 4, 1]


def text_of(shown):
    html = shown._repr_html_()
    assert ("<math" in html, "<table>" in html) == (True, True)
    return re.sub("<[^>]*>", "", html)


def test_a_fit_shows_its_problem_and_its_coefficients():
    for options in ({"least_squares": True}, {"lasso": 0.25}, {"subset": 1}, {"bic": 0.25}, {"l1_ball": 1}):
        assert "arg min" in text_of(certify.fit(X, Y, **options))
    assert "2.25" in text_of(certify.fit(X, Y, least_squares=True))


def test_a_design_shows_its_conditions_and_its_bounds():
    text = text_of(certify.design(X, Y, k=1, sigma=1))
    assert ("Incoherence" in text, "Theorem 19" in text) == (True, True)


def test_a_claim_shows_its_hypotheses_and_its_stored_verdict():
    text = text_of(result["cone"])
    assert [part for part in ("Theorem 19, cone", "arg min", "implied", "proved") if part not in text] == []
    assert "none is stored" in text_of(certify.Result("mine", "t").step("a", "x > 0"))


def test_a_users_words_are_escaped():
    claim = certify.Result("mine", "<script>").step("a", certify.implied("x > 0", "<script>"))
    assert "<script>" not in claim._repr_html_()
