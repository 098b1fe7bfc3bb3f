"""A dataset whose given split has copies in it."""

import io
import zipfile

from tests.support import picture_file


def copies_zip():
    """Test pictures 0, 1 and 5 are training pictures too, and picture 1 is in both classes."""
    seeds = {
        "train/cat": range(5),
        "train/dog": range(5, 10),
        "test/cat": [0, 10],
        "test/dog": [1, 5],
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for folder, numbers in seeds.items():
            for seed in numbers:
                archive.writestr(f"{folder}/{seed}.png", picture_file(seed=seed))
    return file.getvalue()
