"""The trusted kernel. It imports the standard library and python-flint, and nothing else."""

from certify.kernel import printing as printing  # gives terms their text
from certify.kernel import theories as theories  # declares the operations and the facts
