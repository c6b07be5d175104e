"""Writing an output."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from certify import InputError, files

EXAMPLE = Path(__file__).parent.parent / "examples" / "example.csv"
CLAIM = {"claim": "x^2 >= 0", "kind": "claim", "format": 1}
WRITERS = {
    "check": ("check", "x^2 >= 0", "--certificate"),
    "fit": ("fit", EXAMPLE, "--response", "y", "--lasso", "1", "--certificate"),
    "design": ("design", EXAMPLE, "--response", "y", "--jobs", "1", "--json", "--html"),
    **{option: ("report", "m.py", "--jobs", "1", f"--{option}") for option in ("html", "markdown", "junit")},
}
MODULE = 'result.statement("square", "x^2 >= 0")'
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and special files")


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_a_command_replaces_its_own_output_and_nothing_else(run_certify, write_module, command):
    write_module("m", MODULE)
    for name, text in {"keep.py": "x = 1\n", "keep.json": '{"format": 1}', "keep.html": "<!doctype html>"}.items():
        Path(name).write_text(text)
        ran = run_certify(*command, name)
        assert (ran.code, "that certify wrote" in ran.err, Path(name).read_text()) == (2, True, text)
    assert run_certify(*command, "out").code == 0
    files.check_outputs(("out", {"--html": files.PAGE, "--markdown": files.ERRATA, "--junit": files.JUNIT}.get(
        command[-1], files.CERTIFICATE
    )))  # fmt: skip


@pytest.mark.parametrize("body", [MODULE, ""])
@pytest.mark.parametrize("foreign", ['{"mine": 1}', '{"format":1,"kind":"claim"}'])
def test_prove_neither_replaces_nor_deletes_a_foreign_file(run_certify, write_module, body, foreign):
    module, stored = write_module("m", body), Path("certificates/m.json")
    stored.parent.mkdir()
    stored.write_text(foreign)
    run_certify("prove", module)
    assert stored.read_text() == foreign


@posix
def test_permissions_and_links_are_kept(tmp_path):
    path, link = tmp_path / "private.json", tmp_path / "link.json"
    path.touch(0o600)
    link.symlink_to(path)
    for _ in range(2):
        files.write_certificate(link, CLAIM)
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode), json.loads(path.read_text())) == (True, 0o600, CLAIM)
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        files.write_certificate(path, CLAIM)


@posix
def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        files.write_certificate(pipe, CLAIM)
    assert (json.loads(received.result()), pipe.is_fifo()) == (CLAIM, True)


@posix
def test_standard_output_keeps_what_else_is_printed(tmp_path):
    code = "from certify import files; print(1); files.write('/dev/stdout', '2\\n', files.PAGE); print(3)"
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert (tmp_path / "log").read_text().split() == ["1", "2", "3"]


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    files.write_certificate(path := tmp_path / "old.json", CLAIM)
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(InputError, match="No space left"):
        files.write_certificate(path, CLAIM | {"claim": "new"})
    assert (list(tmp_path.iterdir()), json.loads(path.read_text())) == ([path], CLAIM)


@posix
def test_a_long_name_is_written_and_a_longer_one_is_explained(tmp_path, run_certify):
    files.write_certificate(tmp_path / ("a" * 255), CLAIM)
    for name in ("a" * 256, "a/" * 3000 + "b"):
        ran = run_certify(*WRITERS["check"], tmp_path / name)
        assert (ran.code, "too long" in ran.err, len(ran.err) < 400) == (2, True, True)


def test_nothing_is_written_that_is_too_large_to_verify(tmp_path):
    with pytest.raises(InputError, match="`verify` reads"):
        files.write(tmp_path / "large.json", "x" * 11, files.CERTIFICATE._replace(most_bytes=10))
    assert not list(tmp_path.iterdir())


def test_two_outputs_cannot_share_a_file(tmp_path):
    with pytest.raises(InputError, match="a file of its own"):
        files.check_outputs((tmp_path / "a", files.PAGE), (tmp_path / "b" / ".." / "a", files.JUNIT))
