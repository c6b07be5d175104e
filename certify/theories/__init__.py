"""The untrusted side of each operation, law and estimator: floats, typesetting, samplers and solvers."""
