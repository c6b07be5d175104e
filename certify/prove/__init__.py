"""Untrusted: it looks for proofs, counterexamples and constants, and the kernel judges what it finds."""
