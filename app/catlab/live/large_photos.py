"""A guest's full-size photo, read in a process of its own.

A 50-megapixel HEIC takes seconds on every core, and hundreds of megabytes. A process can give way
to the host's work, be stopped, and hand all its memory back; a thread can do none of these.
"""

import base64
import json
import os
import subprocess
import sys
from typing import BinaryIO

import numpy as np

from catlab.core.examples import LARGE_SHAPE, PICTURE_SHAPE, Bytes, Picture
from catlab.data.pictures.reader import read_both
from catlab.errors import BusyError, CatlabError, InputError, TooLargeError

MAX_BYTES = 25_000_000
MAX_PIXELS = 65_000_000  # a "64-megapixel" camera gives a little more than its name
MAX_SECONDS = 40
NICENESS = 10


def read_large_photo(file: BinaryIO) -> Picture:
    file.seek(0)
    try:
        reader = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=file.read(MAX_BYTES + 1),
            capture_output=True,
            timeout=MAX_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
    except (subprocess.SubprocessError, OSError) as error:
        raise BusyError(
            "The server could not finish reading this photo. Try again, or send a smaller one."
        ) from error
    answer = json.loads(reader.stdout)
    if "pixels" not in answer:
        refusal = TooLargeError if answer["status"] == TooLargeError.status else InputError
        raise refusal(answer["template"], **answer["values"])
    large = _unpacked(answer["large"], LARGE_SHAPE) if "large" in answer else None
    return Picture(_unpacked(answer["pixels"], PICTURE_SHAPE), large)


def _unpacked(text: str, shape: tuple[int, ...]) -> Bytes:
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(shape).copy()


def _answer() -> dict[str, object]:
    try:
        picture = read_both(sys.stdin.buffer, max_bytes=MAX_BYTES, max_pixels=MAX_PIXELS)
    except CatlabError as error:
        return {"status": error.status, "template": error.template, "values": error.values}
    sizes = vars(picture).items()
    return {key: base64.b64encode(size).decode() for key, size in sizes if size is not None}


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    print(json.dumps(_answer(), default=str))
