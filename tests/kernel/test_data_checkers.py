"""Claims about data that the checkers of `fit` and `design` must not let through."""

import pytest

import certify
from certify.kernel.errors import Rejected
from certify.kernel.optimality import check_fit
from certify.kernel.spectrum import check_design


def test_weights_do_not_make_a_best_subset_the_shortest():
    # (1, 0) and (0, 1/2) tie, and both lie in the range of the Gram matrix.
    certificate = certify.fit([[1, 0], [0, 2]], [1, 1], subset=1).certificate
    longer = certificate | {"coefficients": ["1", "0"], "another": ["0", "1/2"]}
    assert "one of several" in check_fit(longer)
    with pytest.raises(Rejected, match="different supports"):
        check_fit(longer | {"weights": ["1", "0"]})


def test_a_gram_matrix_has_no_more_rank_than_rows():
    ends = {"lower": "1", "upper": "1", "witness": {"at": "0", "values": "1"}}
    facts = {"format": 1, "kind": "design", "k": 1, "rank": 2, "incoherence": "0", "largest_squared_norm": "1"}
    facts |= dict.fromkeys(("lambda_min", "restricted_eigenvalue", "compatibility"), ends)

    def identity(n):
        return facts | {"matrix": {"n": n, "units": ["1", "1"], "gram": [f"{n}", f"0 {n}"]}}

    assert "rank 2" in check_design(identity(2))
    with pytest.raises(Rejected, match="number of rows"):
        check_design(identity(1))
