"""Means and tails of maxima and norms of sub-Gaussian variables."""

from certify.search.library.lemma import Shelf

lemma = Shelf()
LEMMAS = lemma.lemmas
