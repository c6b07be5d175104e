"""Checkers for certificates that a fit is optimal."""
