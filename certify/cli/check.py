"""`certify check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from certify import files
from certify.faults import Accident
from certify.kernel.errors import InputError

if TYPE_CHECKING:
    from certify.checking.decision import Decision

EXIT_CODES = {"proved": 0, "refuted": 1, "ill-formed": 1, "vacuous": 1, "unknown": 3}


# A claim may begin with a minus sign, so what is not a known option is taken for the claim.
@click.command("check", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="[CLAIM]", nargs=-1)
@click.option("--given", metavar="HYPOTHESIS", multiple=True, help='Such as "0 < delta <= 1". Repeatable.')
@click.option("--let", metavar="DECLARATION", multiple=True, help='Such as "u, v: vector(d)". Repeatable.')
@click.option("--hint", "hints", metavar="TEXT", multiple=True, help="A step, or a lemma's name. Repeatable.")
@click.option("--macros", metavar="FILE", type=click.Path(path_type=Path), help="A LaTeX preamble or .sty file.")
@click.option("--from", "source", metavar="FILE", type=click.Path(path_type=Path), help="A JSON line for each claim.")
@click.option("--timeout", metavar="SECONDS", default="10", show_default=True, help="For each claim.")
@click.option("--jobs", metavar="N", type=int, help="Processes for --from.  [default: all cores]")
@click.option(
    "--certificate",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the certificate, for `certify verify`.",
)
@click.option("--verdict-only", is_flag=True, help="Look for no better constant and no repair.")
@click.option("--all-steps", is_flag=True, help="Also print the routine steps of the proof.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.pass_context
def command(
    context: click.Context,
    words: tuple[str, ...],
    given: tuple[str, ...],
    let: tuple[str, ...],
    hints: tuple[str, ...],
    macros: Path | None,
    source: Path | None,
    timeout: str,
    jobs: int | None,
    certificate: Path | None,
    verdict_only: bool,
    all_steps: bool,
    as_json: bool,
) -> None:
    """Prove or refute a claim, such as "log(1 + x) <= x" --given "x > -1". Any of these may be LaTeX.

    Exits with 0 if it is proved, 1 if it is refuted, ill-formed or vacuous, and 3 if it stays unknown.
    """
    if "-h" in words:
        click.echo(context.get_help())
        return
    for word in words:
        if word.startswith("--") and word[2:3].isalpha():
            options = [name for parameter in context.command.params for name in parameter.opts if name[0] == "-"]
            raise click.NoSuchOption(word.partition("=")[0], possibilities=options, ctx=context)
    from certify.latex.expansion import read_text

    preamble = read_text(macros) if macros else ""
    if source is not None:
        if words or given or let or hints or certificate:
            raise InputError("--from takes no claim, --given, --let, --hint or --certificate: each line holds its own")
        _check_file(source, preamble, timeout, jobs, verdict_only, as_json)
        return
    if len(words) != 1:
        raise InputError("put the claim, and each hypothesis, in quotes" if words else "give a claim, or --from FILE")
    files.check_outputs((certificate, files.CERTIFICATE))

    from certify.checking.decide import check

    decided: list[Decision] = []

    def at_once(decision: "Decision") -> None:
        decided.append(decision)
        if not as_json:
            from certify.views.decision import plain_console, show_verdict

            show_verdict(decision, plain_console())

    try:
        decision = check(
            words[0],
            given,
            let,
            hints=hints,
            macros=preamble,
            timeout=timeout,
            verdict_only=verdict_only,
            on_verdict=at_once,
        )
    finally:  # Ctrl-C during the advice does not lose the verdict
        for known in decided:
            _finish(known, certificate, all_steps, as_json)
    if decision.spoilt:
        raise Accident(decision.fault)
    raise SystemExit(EXIT_CODES[decision.verdict])


def _finish(decision: "Decision", certificate: Path | None, all_steps: bool, as_json: bool) -> None:
    import json

    if certificate is not None and decision.certificate is not None:
        decision.write_certificate(certificate)
    elif certificate is not None:
        click.echo("No certificate was written, since the verdict is unknown.", err=True)
    if as_json:
        click.echo(json.dumps(decision.to_json()))
        return
    from certify.views.decision import plain_console, show_rest

    show_rest(decision, plain_console(), all_steps)
    if certificate is not None and decision.certificate is not None:
        click.echo(f"Wrote {click.format_filename(certificate)}")


def _check_file(source: Path, macros: str, timeout: str, jobs: int | None, verdict_only: bool, as_json: bool) -> None:
    """Neither a bad line nor Ctrl-C costs the finished lines their verdicts."""
    import json

    from certify.checking.batch import Answer, complaint, decide_all, read_claims
    from certify.checking.question import read_timeout

    if not as_json:
        from certify.views.decision import show_line, show_tally

    seconds, lines = read_timeout(timeout), read_claims(source)
    width = max(len(str(line.id)) for line in lines)
    answers: list[Answer] = []
    early: dict[int, Answer] = {}

    def release(answer: Answer) -> None:
        answers.append(answer)
        if answer.record["verdict"] and not as_json:
            show_line(answer.record, width)

    try:
        for answer in decide_all(lines, jobs, macros, timeout=seconds, verdict_only=verdict_only):
            early[answer.line.number] = answer
            while early and (due := early.pop(lines[len(answers)].number, None)):
                release(due)
    finally:
        for number in sorted(early):
            release(early[number])
        if answers and as_json:
            click.echo(json.dumps({"claims": [answer.record for answer in answers]}))
        elif answers:
            show_tally([answer.record["verdict"] for answer in answers if answer.record["verdict"]])
    if message := complaint(source, answers):
        raise (Accident if any(answer.accident for answer in answers) else InputError)(message)
