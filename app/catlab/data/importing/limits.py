"""How much an import takes on. The limits of a single picture are in `pictures`."""

from catlab.errors import TooLargeError

MAX_PICTURES = 30_000
MAX_FILES = 150_000  # of any kind: macOS adds a hidden twin to every file in a zip
MAX_TOTAL_BYTES = 4_000_000_000  # an upload, or a zip once unpacked
MAX_H5_BYTES = 500_000_000  # one file; MAX_PICTURES pictures take 369 MB
MAX_TABLE_BYTES = 20_000_000
MAX_TABLES = 50  # of one extension; more are notes on single pictures, and are not read
MAX_ZIP_INDEX_BYTES = 32_000_000
MAX_CLASS_NAME = 255


def check_pictures(count: int) -> None:
    if count > MAX_PICTURES:
        raise TooLargeError(
            "Too many pictures: {count}. The limit is {limit}.", count=count, limit=MAX_PICTURES
        )


def check_files(count: int) -> None:
    if count > MAX_FILES:
        raise TooLargeError(
            "There are more than {files} files. The limit for pictures is {limit}.",
            files=MAX_FILES,
            limit=MAX_PICTURES,
        )


def check_total_bytes(count: int) -> None:
    if count > MAX_TOTAL_BYTES:
        raise TooLargeError(
            "The files are too large: unpacked, they pass the limit of {limit} GB.",
            limit=f"{MAX_TOTAL_BYTES / 1e9:g}",
        )
