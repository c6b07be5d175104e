import os
import socket
import subprocess
import sys
import time
from functools import partial

import pytest

from certify.faults import Accident
from certify.kernel.errors import InputError
from certify.kernel.meter import OutOfTime, time_limit
from certify.workers import Workers


def results(workers, function, tasks):
    with workers:
        return [result for _, result in sorted(workers.run(function, tasks))]


def test_tiny_work_stays_in_this_process():
    assert results(Workers(), lambda _: os.getpid(), range(5)) == [os.getpid()] * 5


def test_processes_give_each_result_once_with_one_blas_thread():
    def describe(task):
        return task**2, os.getpid() != parent, os.environ["OPENBLAS_NUM_THREADS"]

    parent = os.getpid()
    assert results(Workers(2, alone_seconds=0), describe, range(9)) == [(i**2, True, "1") for i in range(9)]


def test_a_failing_task_raises_its_own_error():
    with pytest.raises(ValueError, match="seven"):
        results(Workers(2, alone_seconds=0), int, ["1", "seven"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_nothing_is_yielded_past_the_deadline(jobs):
    with Workers(jobs, alone_seconds=0) as workers, time_limit(0), pytest.raises(OutOfTime):
        next(workers.run(time.sleep, [600, 600]))


def test_a_lost_process_is_replaced_and_a_fatal_task_costs_no_other(tmp_path):
    def square(marker, task):
        if task == 5 or (task == 2 and not marker.exists()):
            marker.touch()
            os._exit(1)
        return task**2

    with Workers(2, alone_seconds=0) as workers:
        found = sorted(workers.run(partial(square, tmp_path / "died"), range(8), if_lost=str))
    assert [result for _, result in found] == [0, 1, 4, 9, 16, "5", 36, 49]
    with pytest.raises(Accident):
        results(Workers(2, alone_seconds=0), os._exit, [1, 1])


def test_nothing_is_imported_from_the_working_directory(tmp_path):
    for name in ("random", "signal", "tempfile", "click", "loky", "json"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    (tmp_path / "lines.jsonl").write_text('{"claim": "1 < 2"}\n{"claim": "2 < 3"}')
    command = [sys.executable, "-m", "certify", "check", "--from", "lines.jsonl", "--jobs", "2"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (run.returncode, run.stderr, (tmp_path / "ran").exists()) == (0, "", False)


def test_leaving_early_stops_the_processes():
    with Workers(2, alone_seconds=0) as workers:
        assert next(workers.run(time.sleep, [0, 600, 600])) == (0, None)


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from certify.workers import Workers\n"
        "with Workers(2, alone_seconds=0) as workers:\n"
        "    print(sorted(workers.run(abs, [-1, -2])))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100)
    assert (run.stdout, run.stderr) == ("[(0, 1), (1, 2)]\n", "")


@pytest.mark.parametrize("jobs", [0, -1, 1.5, 10**6])
def test_bad_jobs_are_refused(jobs):
    with pytest.raises(InputError, match="--jobs"):
        Workers(jobs)


def test_missing_dask_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="needs Dask"):
        results(Workers(scheduler="a cluster"), abs, [1])


def test_a_closed_port_is_named():
    pytest.importorskip("distributed")
    with socket.socket() as reserved:  # bound and never listening, so the port is ours and closed
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match="cannot reach"):
            results(Workers(scheduler=address, patience_seconds=0.3), abs, [1])


def local_cluster(workers):
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=60
    )


def test_a_cluster_without_workers_is_named():
    with local_cluster(0) as cluster, pytest.raises(InputError, match="no workers"):
        results(Workers(scheduler=cluster.scheduler_address, patience_seconds=1), abs, [1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: setattr(__import__("certify"), "__version__", "0.0.1"), "worker at .* has certify 0.0.1"),
        (lambda: __import__("sys").modules.update(certify=None), "worker at .* cannot import certify"),
    ],
)
def test_a_worker_without_this_certify_is_named(change, cause):
    with local_cluster(1) as cluster:
        with cluster.get_client() as client:
            client.run(change)
        with pytest.raises(InputError, match=cause):
            results(Workers(scheduler=cluster.scheduler_address, patience_seconds=60), abs, [1])


def test_a_worker_lost_midway_loses_no_result(tmp_path):
    def square(marker, task):
        if task == 6 and not marker.exists():
            marker.touch()
            os._exit(1)
        return task**2

    marker = tmp_path / "died"
    with local_cluster(2) as cluster:
        workers = Workers(scheduler=cluster.scheduler_address, patience_seconds=60)
        assert results(workers, partial(square, marker), range(12)) == [task**2 for task in range(12)]
    assert marker.exists()
