"""The problem that a fitted scikit-learn estimator solves. scikit-learn itself is never imported."""

from typing import Any

import numpy as np

from certify.kernel.errors import InputError

_LASSOS = {"Lasso", "LassoCV", "LassoLars", "LassoLarsCV", "LassoLarsIC", "ElasticNet", "ElasticNetCV"}


def options_of(model: Any, has_names: bool) -> dict[str, Any]:
    """The keywords of `fit` that pose the estimator's problem and give its answer."""
    model = getattr(model, "best_estimator_", model)
    *steps, last = [step for _, step in model.steps] if hasattr(model, "steps") else [model]
    name = type(last).__name__
    if name not in {*_LASSOS, "LinearRegression", "OrthogonalMatchingPursuit", "OrthogonalMatchingPursuitCV"}:
        raise InputError(f"model: {name} is not a Lasso, least squares or matching pursuit of scikit-learn")
    if not hasattr(last, "coef_"):
        raise InputError(f"model: the {name} has not been fitted")
    if getattr(last, "positive", False) or getattr(last, "l1_ratio_", getattr(last, "l1_ratio", 1)) != 1:
        raise InputError("model: fit has no problem with positive=True, or with an l1_ratio other than 1")
    scalers = [type(step).__name__ == "StandardScaler" and step.with_mean and step.with_std for step in steps]
    if steps and (scalers != [True] or not last.fit_intercept):
        raise InputError("model: a pipeline must be one StandardScaler, and then an estimator with an intercept")
    if np.size(last.intercept_) != 1:
        raise InputError("model: it was fitted to several responses")
    slopes, intercept = np.ravel(last.coef_), np.ravel(last.intercept_)[0]
    answer: Any = [intercept, *slopes]
    if has_names and hasattr(model, "feature_names_in_"):
        answer = {"(Intercept)": intercept, **dict(zip(model.feature_names_in_, slopes, strict=True))}
    options = {"intercept": bool(last.fit_intercept), "standardize": bool(steps), "coefficients": answer}
    if name in _LASSOS:
        return options | {"lasso": last.alpha_ if hasattr(last, "alpha_") else last.alpha}
    if name == "LinearRegression":
        return options | {"least_squares": True}
    return options | {"subset": last.n_nonzero_coefs_ or np.count_nonzero(slopes)}
