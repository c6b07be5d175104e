"""Scores `check` on files of labelled lines, in CPU time: python benchmarks/score.py FILE.jsonl [--only ID,...]

A line has `claim`, `given`, `let` and `truth`. A false line is decided if it is refuted or ill-formed.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

import certify
from certify.kernel.meter import counting_cpu_time
from certify.memory import collect_rarely

SECONDS = 5
Line = dict[str, Any]


class Score(NamedTuple):
    id: str
    outcome: str  # right, WRONG, unknown, FAULT or unread
    verdict: str
    seconds: float
    remark: str


def read(paths: Iterable[Path], only: str = "") -> list[Line]:
    lines = [json.loads(text) for path in paths for text in path.read_text("utf-8").splitlines() if text.strip()]
    return [line for line in lines if any(fnmatch(str(line["id"]), name) for name in (only or "*").split(","))]


def score(line: Line, seconds: float = SECONDS) -> Score:
    check, started = certify.check, time.thread_time()
    try:
        with counting_cpu_time():
            decision = check(line["claim"], line.get("given"), line.get("let"), timeout=seconds, verdict_only=True)
    except certify.InputError as error:
        return Score(line["id"], "unread", "", 0, str(error).partition("\n")[0])
    if decision.verdict == "unknown":
        outcome = "FAULT" if decision.fault else "unknown"
    else:
        outcome = (
            "right" if decision.verdict in (["proved"] if line["truth"] else ["refuted", "ill-formed"]) else "WRONG"
        )
    remark = f"({str(line['truth']).lower()}) {decision.fault or decision.reason}"
    return Score(line["id"], outcome, decision.verdict, time.thread_time() - started, remark)


def summary(scores: list[Score]) -> str:
    counts = Counter(one.outcome for one in scores)
    readable, times = len(scores) - counts["unread"], sorted(one.seconds for one in scores if one.outcome == "right")
    text = f"{counts['right']} of {readable} readable lines ({counts['right'] / max(readable, 1):.1%}): {dict(counts)}"
    if times:
        text += f"\nmedian {statistics.median(times):.2f} s, and 90% within {times[len(times) * 9 // 10]:.2f} s"
    return text + "\nleft: " + ",".join(one.id for one in scores if one.outcome not in ("right", "unread"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="ids or patterns such as 'ma-*', separated by commas")
    parser.add_argument("--truth", choices=["true", "false"], help="only the lines with this label")
    parser.add_argument("--seconds", type=float, default=SECONDS, help="of CPU time for each line")
    parser.add_argument("--all", action="store_true", help="also list the lines that are decided, or cannot be read")
    options = parser.parse_args()
    collect_rarely()
    scores = []
    for line in read(options.files, options.only):
        if options.truth in (None, str(line["truth"]).lower()):
            scores.append(one := score(line, options.seconds))
            if options.all or one.outcome not in ("right", "unread") or "a fault in" in one.remark:
                print(f"{one.id:12} {one.outcome:8} {one.verdict:10} {one.seconds:5.2f} s  {one.remark}", flush=True)
    print(summary(scores))


if __name__ == "__main__":
    main()
