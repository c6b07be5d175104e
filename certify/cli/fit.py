"""`certify fit`."""

from pathlib import Path
from typing import Any

import click

from certify import files
from certify.cli.table_options import finish, table_options


@click.command("fit")
@click.option("--least-squares", is_flag=True, help="Minimise the loss (1/n)|y − Xθ|².")
@click.option("--lasso", metavar="TAU", help="Minimise the loss + 2τ|θ|₁. τ is scikit-learn's alpha.")
@click.option("--l1-ball", metavar="R", help="Minimise the loss over |θ|₁ ≤ R.")
@click.option("--subset", metavar="K", help="Minimise the loss with at most K predictors.")
@click.option("--bic", metavar="TAU", help="Minimise the loss + τ²|θ|₀.")
@click.option("--coefficients", metavar="FILE", type=click.Path(path_type=Path), help="Judge another solver's answer.")
@table_options
def command(certificate: Path | None, as_json: bool, **options: Any) -> None:
    """Fit an estimator exactly, and certify that it is optimal."""
    from rich.console import Console

    from certify.fitting.fit import fit
    from certify.views.fit import show

    files.check_outputs((certificate, files.CERTIFICATE), inputs=[options["table"], options["coefficients"]])
    with Console(stderr=True).status("Fitting and checking"):
        result = fit(**options)
    finish(result, lambda: show(result, Console()), certificate, as_json)
