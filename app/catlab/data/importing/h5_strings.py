"""Variable-length strings of an .h5 file, read in a process of their own.

They lie in a heap on which HDF5, if it is damaged, loops for ever or allocates gigabytes.
"""

import json
import os
import subprocess
import sys

TIMEOUT = 10  # seconds
MEMORY = 500_000_000


def read_strings(path: str, key: str, longest: int) -> list[str]:
    """Raises a SubprocessError if the file is damaged."""
    output = subprocess.check_output(
        [sys.executable, "-P", __file__, path, key, str(longest)],
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread's buffer counts as memory
        timeout=TIMEOUT,
    )
    strings: list[str] = json.loads(output)
    return strings


def _main(path: str, key: str, longest: str) -> None:
    import h5py

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    with h5py.File(path, "r", locking=False) as file:
        strings = file[key].asstr("utf-8", "replace")[()]
    print(json.dumps([string[: int(longest)] for string in strings]))


if __name__ == "__main__":
    _main(*sys.argv[1:])
