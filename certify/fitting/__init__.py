"""`certify.fit`: certified fits to a user's table."""
