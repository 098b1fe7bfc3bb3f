import gc
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from catlab.store.datasets import DRAWN
from catlab.store.encoder import FILE, EncoderStore
from catlab.store.home import Home
from catlab.web.server import GIL_SECONDS
from tests import support
from tests.support import App

NO_PHOTOS = "CATLAB_TEST_DATA does not name the folder of test photos"
# The longest tests go first, so that neither worker is left alone with one at the end.
SLOW_FIRST = ("test_openapi.py", "test_install.py", "tests/browser/", "test_durability.py")

sys.setswitchinterval(GIL_SECONDS)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each child process compiles catlab anew
# Only a test's own server may be asked for the pretrained network: without one, this is refused.
os.environ["HF_ENDPOINT"] = "none"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [part not in item.nodeid for part in SLOW_FIRST])
    gc.freeze()  # what is imported by now lives for good, so scanning it only wastes time


@pytest.fixture(scope="session", autouse=True)
def ready_home(tmp_path_factory):
    with closing(Home(folder := tmp_path_factory.mktemp("ready"))) as home:
        home.datasets.add_built_in(DRAWN, support.drawn())
    support.ready_home = folder


@pytest.fixture(scope="session")
def shared_data():
    """The folder of photos that are not ours to redistribute."""
    folder = Path(os.environ.get("CATLAB_TEST_DATA", "unset"))
    if not folder.is_dir():
        pytest.skip(NO_PHOTOS)
    return folder.resolve()


@pytest.fixture(scope="session")
def encoder_file():
    """The real pretrained network, which is too large to keep with the source."""
    path = Path(os.environ.get("CATLAB_TEST_ENCODER", "unset"), FILE)
    if not path.is_file():
        pytest.skip(f"CATLAB_TEST_ENCODER does not name a folder with the encoder's {FILE}")
    return path.resolve()


@pytest.fixture
def encoder_home(tmp_path, encoder_file):
    """A data folder with the drawn set and the pretrained network, for `App` or `catlab`."""
    support.furnish(home := tmp_path / "home")
    EncoderStore(home).copy_from(encoder_file)
    return home


@pytest.fixture(scope="session")
def encoder(tmp_path_factory, encoder_file):
    store = EncoderStore(tmp_path_factory.mktemp("encoder"))
    store.copy_from(encoder_file)
    return store.load()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A default server with the drawn set only. Tests that add datasets start their own."""
    with App(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """A server started with --share."""
    with App(tmp_path_factory.mktemp("home"), share=True) as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CATLAB_NO_SKIPS, as in CI, only the absent test photos excuse a test."""
    report = yield
    if report.skipped and os.environ.get("CATLAB_NO_SKIPS") and NO_PHOTOS not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"No test may skip here. {report.longrepr[2]}"
    return report
