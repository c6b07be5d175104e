"""Rademacher and Gaussian variables are sub-Gaussian."""

from certify.search.library.lemma import Shelf

lemma = Shelf()
LEMMAS = lemma.lemmas
