"""Writing the files that users ask for."""

import os
from pathlib import Path

from certify.kernel.errors import InputError


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    """Replace `path` with `text` in one step, so that a failure never leaves half a file."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()
