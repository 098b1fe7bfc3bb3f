import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import Server

NO_PHOTOS = "CATLAB_TEST_DATA does not name the folder of test photos"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of photos that are not ours to redistribute."""
    folder = Path(os.environ.get("CATLAB_TEST_DATA", "unset"))
    if not folder.is_dir():
        pytest.skip(NO_PHOTOS)
    return folder.resolve()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A default server with the drawn set only. Tests that add datasets start their own."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """A server started with --share."""
    with Server(tmp_path_factory.mktemp("home"), "--share") as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CATLAB_NO_SKIPS, as in CI, only the absent test photos excuse a test."""
    report = yield
    if report.skipped and os.environ.get("CATLAB_NO_SKIPS") and NO_PHOTOS not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"No test may skip here. {report.longrepr[2]}"
    return report
