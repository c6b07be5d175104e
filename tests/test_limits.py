"""Limits on steps and time, and the state that certify shares with the program around it."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

import certify
from certify.kernel.errors import Rejected
from certify.kernel.meter import (
    Budget,
    OutOfTime,
    check_time,
    counting_cpu_time,
    seconds_left,
    time_limit,
    time_share,
)
from certify.kernel.notation import parse
from certify.kernel.precision import working_bits


def test_a_budget_refuses_in_its_own_words():
    budget = Budget(1000, Rejected, "checking")
    budget.spend(1000)
    with pytest.raises(Rejected, match="checking takes more than the limit of 1,000 steps"):
        budget.spend()


def test_a_share_of_steps_ends_quietly_but_the_time_does_not():
    budget = Budget(100)
    with budget.share(10):
        budget.spend(11)
    assert budget.left == 89
    with budget.share(10):
        budget.spend(10**9)
    assert budget.left == 69
    with pytest.raises(OutOfTime), time_limit(0), budget.share(10):
        budget.spend()


def test_the_time_limit_reaches_the_kernel_in_any_thread():
    def late():
        with time_limit(0):
            parse("sqrt(987654321) + log(123456789)", {})

    with ThreadPoolExecutor() as pool, pytest.raises(OutOfTime):
        pool.submit(late).result()


def test_an_inner_limit_ends_with_the_outer_one():
    with time_limit(1000) as outer:
        with time_share(0):
            check_time()
        check_time()
        outer.interrupt()
        with pytest.raises(OutOfTime), time_share(1000) as inner:
            check_time()
        assert inner.interrupted


def test_waiting_uses_no_cpu_time():
    with counting_cpu_time(), time_limit(0.05):
        time.sleep(0.06)
        assert seconds_left() > 0


def test_threads_leave_the_precision_as_it_was():
    def seen(bits):
        with working_bits(bits):
            time.sleep(0.001)
            return ctx.prec

    before, wanted = ctx.prec, list(range(100, 140))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(seen, wanted)) == wanted
    assert ctx.prec == before


def test_check_returns_at_its_time_out_in_a_thread():
    claim = "abs(" * 22 + "x" + " - 1)" * 22 + " <= abs(x) + 22"
    with ThreadPoolExecutor() as pool:
        assert "time-out" in pool.submit(certify.check, claim, timeout="0.05").result().reason


def test_checks_in_several_threads_leave_the_precision_as_it_was():
    before, claims = ctx.prec, [f"log(x) <= x/{k}" for k in (1, 2, 3, 4)]
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda claim: certify.check(claim, "x > 0", timeout=60).verdict, claims))
    assert (verdicts, ctx.prec) == (["proved", "proved", "refuted", "refuted"], before)


@pytest.mark.parametrize("user_first", [True, False])
def test_the_users_own_solves_and_ours_do_not_disturb_each_other(user_first):
    import highspy

    def solve():
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 2)
        highs.addConstr(highs.addVariable(0, 1) <= 0.5)
        return highs.run() == highspy.HighsStatus.kOk

    def program():
        assert not user_first or solve()
        assert certify.check("x <= z", "x <= y <= z", timeout=60)
        assert solve()

    with ThreadPoolExecutor() as pool:  # a new thread has solved nothing yet
        pool.submit(program).result()


def _command(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "certify", *arguments], stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("arguments", [["--help"], ["check", "1 < 2"]])
def test_a_closed_pipe_is_no_verdict(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with _command(*arguments, stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="the platform has no full device")
def test_a_full_disk_gets_one_true_message():
    with open("/dev/full", "w") as full, _command("--version", stdout=full) as process:
        assert process.stderr.read() == "Error: cannot write the output: No space left on device\n"
        assert process.wait() == 2


@pytest.mark.parametrize("command", [["verify"], ["check", "--from"]])
def test_a_very_long_path_is_bad_input(run_certify, command):
    ran = run_certify(*command, "x" * 5000)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert "too long" in ran.err


@pytest.mark.parametrize(
    ("accident", "code", "verdicts"),
    [
        (lambda: signal.raise_signal(signal.SIGINT), 130, ["proved"]),
        (lambda: [][0], 70, ["proved", None, "refuted"]),
    ],
)
def test_an_accident_costs_no_finished_verdict(run_certify, tmp_path, monkeypatch, accident, code, verdicts):
    def check(claim, **options):
        return accident() if claim == "2 < 3" else certify.check(claim, **options)

    monkeypatch.setattr("certify.checking.batch.check", check)
    (file := tmp_path / "lines.jsonl").write_text('{"claim": "1 < 2"}\n{"claim": "2 < 3"}\n{"claim": "4 < 3"}')
    ran = run_certify("check", "--from", file, "--json", "--jobs", 1)
    assert (ran.code, len(ran.err.strip().splitlines())) == (code, 1)
    assert [claim["verdict"] for claim in ran.json["claims"]] == verdicts


def test_a_total_size_past_the_limit_is_named():
    decision = certify.check("norm1(3^500000*ones(100000)) <= 1", timeout=1000)
    assert (decision.verdict, "bits in all" in decision.reason) == ("unknown", True)
