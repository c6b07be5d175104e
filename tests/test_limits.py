"""Limits on steps and time, and the state that certify shares with the program around it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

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
