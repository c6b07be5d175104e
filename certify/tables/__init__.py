"""Reading a user's files and arrays as tables of exact numbers."""
