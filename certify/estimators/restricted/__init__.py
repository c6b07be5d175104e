"""Untrusted search for enclosures of λ_min, the restricted eigenvalue and the compatibility constant.

`certify.kernel.spectrum` defines the quantities, explains the proofs, and decides whether they hold.
"""
