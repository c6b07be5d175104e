"""Binomial coefficients and sums over subsets."""

from certify.search.library.lemma import Shelf

lemma = Shelf()
LEMMAS = lemma.lemmas
