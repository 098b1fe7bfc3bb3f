import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import h5py
import numpy as np
import pytest

from catlab.data.builtin import classic
from catlab.errors import InputError


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


class QuietServer(ThreadingHTTPServer):
    def handle_error(self, *args):
        pass  # a cancelled download hangs up in mid-file


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Two mirrors on loopback, the folders `first` and `second`."""
    handler = partial(QuietHandler, directory=tmp_path)
    with QuietServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(classic, "MIRRORS", (f"{base}/first/", f"{base}/second/"))
        monkeypatch.setenv("no_proxy", "*")
        yield server
        server.shutdown()


@pytest.fixture
def pair(tmp_path, monkeypatch):
    """Stand-ins for the course's files, on the second mirror only."""
    folder, files = tmp_path / "second", []
    folder.mkdir()
    for side, count in (("train", 12), ("test", 4)):
        path = folder / f"{side}_catvnoncat.h5"
        with h5py.File(path, "w") as file:
            file[f"{side}_set_x"] = np.full((count, 64, 64, 3), count, np.uint8)
            file[f"{side}_set_y"] = np.arange(count) % 2
        data = path.read_bytes()
        files.append(classic.File(side, len(data), hashlib.sha256(data).hexdigest()))
    monkeypatch.setattr(classic, "FILES", tuple(files))
    return folder


def test_the_real_files(shared_data, tmp_path):
    shutil.copytree(shared_data / "classic", tmp_path / "first")
    dataset = classic.download_classic(lambda done, total: None)
    assert dataset.classes == ("non-cat", "cat")
    assert (dataset.train.pixels.shape, len(dataset.test)) == ((209, 12288), 50)
    assert (dataset.train.labels.sum(), dataset.test.labels.sum()) == (72, 33)


def test_the_second_mirror_steps_in_with_progress(pair, capfd):
    reports = []
    dataset = classic.download_classic(lambda *report: reports.append(report))
    assert (len(dataset.train), len(dataset.test)) == (12, 4)
    total = sum(file.size for file in classic.FILES)
    assert len(set(reports)) > 4
    assert reports == sorted(reports)
    assert reports[-1] == (total, total)
    assert capfd.readouterr() == ("", "")


def test_a_wrong_download_is_refused(pair):
    (pair / "test_catvnoncat.h5").write_text("<html>Sign in</html>")
    with pytest.raises(InputError, match=r"wrong checksum.*catlab fetch --from DIR"):
        classic.download_classic(lambda done, total: None)


def test_no_network(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match="catlab fetch --from DIR"):
        classic.download_classic(lambda done, total: None)


def test_progress_can_cancel(pair):
    def cancel(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        classic.download_classic(cancel)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data[:-1], "checksum"),
        (lambda data: data + b"!", "checksum"),
        (lambda data: b"\n<!DOCTYPE html>", "web page"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_copy_checks_the_files(pair, change, cause):
    path = pair / "train_catvnoncat.h5"
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        classic.copy_classic(pair)


def test_copy_names_what_is_missing(pair):
    (pair / "test_catvnoncat.h5").unlink()
    with pytest.raises(InputError, match="no test_catvnoncat"):
        classic.copy_classic(pair)
    with pytest.raises(InputError, match="not a folder"):
        classic.copy_classic(pair / "absent")
