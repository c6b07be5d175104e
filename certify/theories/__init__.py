"""The untrusted side of each operation, law and estimator: floats, typesetting, samplers and solvers.

There is one file for each subject, as in `certify.kernel.theories`. `floats`, `margins` and `solving` are driven by
the records that those files declare.
"""

from certify.theories import estimators, matrices, probability, scalars, vectors  # noqa: F401
