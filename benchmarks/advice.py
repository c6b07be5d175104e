"""How often `check` pins a hidden constant, and repairs a false line, in CPU time.

    python benchmarks/advice.py FILE.jsonl [--only ID,...]

A line with `least` is pinned if both its constants are within 1% of that, and of each other. Where `least` is null it
must be refuted. A line whose `truth` is false is listed with its repairs, since only reading them shows their worth.
"""

import argparse
from collections import Counter
from fractions import Fraction
from pathlib import Path

from score import Line, read

import certify
from certify.checking.decision import Decision
from certify.kernel.meter import counting_cpu_time
from certify.memory import collect_rarely


def _constant(line: Line, decision: Decision) -> tuple[str, str]:
    if line["least"] is None:
        return {"refuted": "pinned", "proved": "WRONG"}.get(decision.verdict, "not pinned"), decision.verdict
    upper, lower = float(Fraction(decision.constant or 10**100)), float(Fraction(decision.lower or 0))
    wrong = decision.verdict == "refuted" or not lower * 0.9999 <= line["least"] <= upper * 1.0001
    form = decision.pinned and decision.pinned.closed_form
    remark = f"{decision.lower} < {line['least']} <= {decision.constant}" + f" = {form}" * bool(form)
    return "WRONG" if wrong else "pinned" if upper <= 1.01 * lower else "not pinned", remark


def _repairs(decision: Decision) -> tuple[str, str]:
    changes = "".join(f"\n    {repair['change']}" for repair in decision.repairs)
    return "repaired" if changes else "not repaired", f"{decision.verdict}: {decision.claim}{changes}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="ids or patterns, separated by commas")
    parser.add_argument("--seconds", type=float, default=10, help="of CPU time for each line")
    options = parser.parse_args()
    collect_rarely()
    outcomes: Counter[str] = Counter()
    for line in read(options.files, options.only):
        if "least" in line or not line["truth"]:
            try:
                with counting_cpu_time():
                    decision = certify.check(line["claim"], line["given"], line["let"], timeout=options.seconds)
            except certify.InputError:
                outcomes["unread"] += 1
                continue
            outcome, remark = _constant(line, decision) if "least" in line else _repairs(decision)
            outcomes[outcome] += 1
            print(f"{line['id']:18}{outcome:13}{decision.seconds:5.1f} s  {remark} {decision.fault}", flush=True)
    print(dict(outcomes))


if __name__ == "__main__":
    main()
