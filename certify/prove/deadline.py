"""A time limit that also holds while one long step is running."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RETRY_SECONDS = 0.05  # Python drops an exception that is raised inside a finaliser


class TimeIsUp(BaseException):
    """Not an Exception, so that no search mistakes it for the failure of one attempt."""


@contextmanager
def interrupted_after(seconds: float) -> Iterator[None]:
    """Raise TimeIsUp in the body. This needs the process's alarm, so it does nothing where that is not free."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    if signal.getitimer(signal.ITIMER_REAL)[0] or signal.getsignal(signal.SIGALRM) is None:
        yield
        return

    def interrupt(*_: object) -> None:
        raise TimeIsUp

    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _RETRY_SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
