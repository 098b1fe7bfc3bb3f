"""Files that are safe to write through a crash or a full disk, and to delete while open."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

UNFINISHED = f".{'[0-9a-f]' * 12}.part"  # matches the drafts of `replacing`, and no user's file


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A failure leaves the old file, never half of the new."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()  # through a link, not over it
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def open_deletable(path: Path) -> BinaryIO:
    """For reading. On Windows, Python's own `open` forbids deleting the file until it is closed."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        create.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
        create.restype = HANDLE
        generic_read, share_read_write_delete, open_existing = 0x8000_0000, 7, 3
        handle = create(
            str(path), generic_read, share_read_write_delete, None, open_existing, 0, None
        )
        if handle == HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb")
    return path.open("rb")
