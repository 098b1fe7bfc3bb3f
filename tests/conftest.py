import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of photos that are not ours to redistribute."""
    folder = Path(os.environ.get("CATLAB_TEST_DATA", "unset"))
    if not folder.is_dir():
        pytest.skip("CATLAB_TEST_DATA does not name the folder of test photos")
    return folder.resolve()
