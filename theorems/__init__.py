"""The audited results of the two sets of lecture notes, one module for each."""
