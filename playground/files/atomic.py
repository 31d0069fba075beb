"""Writing a file so that it is always either the whole old one or the whole new one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playground.core.errors import InputError, cause


def write_atomically(path: str | Path, data: bytes | Iterable[bytes]) -> None:
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if _is_device(Path(path)):
            with Path(path).open("wb") as file:
                file.writelines(chunks)
        else:
            target = Path(os.path.realpath(path))
            with _beside(target, chunks) as draft:
                draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} could not be written: {cause(error, path)}.") from None


def require_writable(path: str | Path, source: str | Path | None) -> None:
    """Refuse, before any long work, a place that will not do or that holds what the work starts from."""
    try:
        target = Path(path)
        if target.is_dir() or str(path).endswith(("/", os.sep)):
            raise InputError(f"'{path}' is a folder. Give the name of a file.")
        if not target.parent.is_dir():
            raise InputError(f"{path} cannot be written, as there is no folder {target.parent}.")
        if source and target.is_file() and Path(source).is_file() and target.samefile(source):
            raise InputError(f"Writing {path} would replace the file that is being read. Give another name.")
        if not _is_device(target):
            # Only trying tells of permissions, read-only mounts and full disks.
            real = Path(os.path.realpath(path))
            with _beside(real, [b"\n"]):
                # And, on Windows, of a name that is too long or has a character such as *.
                if not real.exists():
                    real.touch(exist_ok=False)
                    real.unlink()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {cause(error, path)}.") from None


def _is_device(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must not be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _beside(target: Path, chunks: Iterable[bytes]) -> Iterator[Path]:
    """A passing file with these contents, which is ready to take the target's place."""
    existed = target.exists()
    if existed:
        # Renaming alone would also replace a file that is protected against writing.
        target.open("ab").close()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if existed:
                # Some file systems have no permissions to copy.
                with suppress(OSError):
                    shutil.copymode(target, draft)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
