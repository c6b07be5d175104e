import pytest


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A file stays on one worker, since the claims of a result share their instances and solves."""
    from xdist.scheduler import LoadFileScheduling

    return LoadFileScheduling(config, log)
