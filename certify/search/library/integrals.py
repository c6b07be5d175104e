"""Integrals of tails."""

from certify.search.library.lemma import Shelf

lemma = Shelf()
LEMMAS = lemma.lemmas
