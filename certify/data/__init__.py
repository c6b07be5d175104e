"""A user's tables, and the certificates of `design` and `fit` for them."""
