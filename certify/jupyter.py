"""How a result shows itself in a notebook."""

from importlib import import_module


class Displayed:
    def _repr_html_(self) -> str:
        """Jupyter asks the result itself, so this is the one call up into the views. They go by the class's name."""
        return str(getattr(import_module("certify.views.notebook"), type(self).__name__.lower())(self))
