"""The trusted code. It imports the standard library and python-flint, and nothing else."""
