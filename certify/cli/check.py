"""`certify check`."""

from pathlib import Path

import click

from certify import files
from certify.kernel.errors import InputError

EXIT_CODES = {"proved": 0, "refuted": 1, "ill-formed": 1, "vacuous": 1, "unknown": 3}


# A claim may begin with a minus sign, so what is not a known option is taken for the claim.
@click.command("check", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="[CLAIM]", nargs=-1)
@click.option("--given", metavar="HYPOTHESIS", multiple=True, help='Such as "0 < delta <= 1". Repeatable.')
@click.option("--let", metavar="DECLARATION", multiple=True, help='Such as "u, v: vector(d)". Repeatable.')
@click.option("--from", "source", metavar="FILE", type=click.Path(path_type=Path), help="A JSON line for each claim.")
@click.option("--timeout", metavar="SECONDS", default="10", show_default=True, help="For each claim.")
@click.option(
    "--certificate",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the certificate, for `certify verify`.",
)
@click.option("--all-steps", is_flag=True, help="Also print the routine steps of the proof.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(
    context: click.Context,
    words: tuple[str, ...],
    given: tuple[str, ...],
    let: tuple[str, ...],
    source: Path | None,
    timeout: str,
    certificate: Path | None,
    all_steps: bool,
    as_json: bool,
) -> None:
    """Prove or refute a claim, such as "log(1 + x) <= x" --given "x > -1".

    Exits with 0 if it is proved, 1 if it is refuted, ill-formed or vacuous, and 3 if it stays unknown.
    """
    if "-h" in words:
        click.echo(context.get_help())
        return
    for word in words:
        if word.startswith("--") and word[2:3].isalpha():
            options = [name for parameter in context.command.params for name in parameter.opts if name[0] == "-"]
            raise click.NoSuchOption(word.partition("=")[0], possibilities=options, ctx=context)
    if source is not None:
        if words or given or let or certificate:
            raise InputError("--from takes no claim, --given, --let or --certificate: each line holds its own claim")
        _check_file(source, timeout, as_json)
        return
    if len(words) != 1:
        raise InputError("put the claim, and each hypothesis, in quotes" if words else "give a claim, or --from FILE")
    files.check_outputs((certificate, files.CERTIFICATE))

    import json

    from certify.checking.decide import check

    decision = check(words[0], given, let, timeout=timeout)
    if certificate is not None and decision.certificate is not None:
        decision.write_certificate(certificate)
    elif certificate is not None:
        click.echo("No certificate was written, since the verdict is unknown.", err=True)
    if as_json:
        click.echo(json.dumps(decision.to_json()))
    else:
        from certify.views.decision import show_decision

        show_decision(decision, certificate, all_steps)
    raise SystemExit(EXIT_CODES[decision.verdict])


def _check_file(source: Path, timeout: str, as_json: bool) -> None:
    """A line that cannot be read does not cost the others their verdicts, but the exit code is then 2."""
    import json

    from certify.checking.batch import fault_message, read_claims
    from certify.checking.decide import check, read_timeout

    read_timeout(timeout)
    lines, records = read_claims(source), []
    if not as_json:
        from certify.views.decision import show_line, show_tally
    for line in lines:
        if line.fault:
            records.append({"id": line.id, "verdict": None, "error": line.fault})
            continue
        decision = check(line.claim, line.given, line.let, timeout=timeout)
        records.append({"id": line.id, **decision.to_json()})
        if not as_json:
            show_line(str(line.id), max(len(str(other.id)) for other in lines[:1000]), decision)
    if as_json:
        click.echo(json.dumps({"claims": records}))
    else:
        show_tally([record["verdict"] for record in records if record["verdict"]])
    if message := fault_message(source, lines):
        raise InputError(message)
