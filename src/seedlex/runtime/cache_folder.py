"""Where seedlex keeps what it can work out again. Only the user may read it: it holds words of their texts."""

import os
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600


def cache_folder() -> Path:
    """SEEDLEX_CACHE, else the user's cache folder, else (as in a container without a home) a temporary one.

    It exists afterwards, or OSError says why not.
    """
    if chosen := os.environ.get("SEEDLEX_CACHE"):
        Path(chosen).mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        return Path(chosen)
    try:
        return _private(user_cache_path("seedlex"))
    except (OSError, RuntimeError):  # pathlib raises the second where a user has no home
        return _temporary_folder()


def _private(folder: Path) -> Path:
    if not folder.is_absolute():
        raise FileNotFoundError(f"{folder} is in no home folder")
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    folder.chmod(PRIVATE_FOLDER)
    return folder


@cache
def _temporary_folder() -> Path:
    """Compiled code is loaded from here, so the folder is reused only if nobody else could have written to it."""
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"seedlex-{os.getuid()}")
        with suppress(FileExistsError):
            folder.mkdir(PRIVATE_FOLDER)
        status = folder.lstat()
        if status.st_uid == os.getuid() and status.st_mode == stat.S_IFDIR | PRIVATE_FOLDER:
            return folder
    return Path(tempfile.mkdtemp(prefix="seedlex-"))
