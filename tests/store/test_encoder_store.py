"""Getting the pretrained network, from a hub on loopback or from a folder."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from catlab.errors import NotFoundError
from catlab.store.encoder import FILE, MODEL, REVISIONS, SIZE, EncoderStore
from tests.support import App, catlab, ok, wait_for

PINNED, MAIN = (f"/mirror/{MODEL}/resolve/{revision}/{FILE}" for revision in REVISIONS)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (data := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(data[:1000])
        self.server.flowing.wait(30)
        self.wfile.write(data[1000:])

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.files, hub.asked, hub.flowing = {}, [], threading.Event()
        hub.flowing.set()
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}/mirror/")
        monkeypatch.setenv("no_proxy", "*")
        yield hub
        hub.shutdown()


def test_it_is_downloaded_once_and_again_when_damaged(tmp_path, hub, encoder_file):
    hub.files[PINNED] = encoder_file.read_bytes()
    for _ in range(2):
        assert "Apache-2.0" in catlab(tmp_path, "fetch", "--encoder").stdout
    assert hub.asked == [PINNED]

    store = EncoderStore(tmp_path)
    store.path.write_bytes(hub.files[PINNED][:-1] + b"?")
    assert not store.present
    with pytest.raises(NotFoundError, match=r"damaged.*catlab fetch --encoder"):
        store.load()
    hub.files[MAIN] = hub.files.pop(PINNED)  # as on a mirror that keeps no old revisions
    assert catlab(tmp_path, "fetch", "--encoder").returncode == 0
    assert store.present
    assert store.load() is store.load()


@pytest.mark.parametrize(("files", "cause"), [({}, "HTTP 404"), ({MAIN: b"<html>"}, "checksum")])
def test_a_failed_download_says_why_and_keeps_nothing(tmp_path, hub, files, cause):
    hub.files = files
    result = catlab(tmp_path, "fetch", "--encoder")
    assert result.returncode == 1
    assert cause in result.stderr
    assert "catlab fetch --encoder --from DIR" in result.stderr
    with pytest.raises(NotFoundError, match=r"not been downloaded.*catlab fetch --encoder"):
        EncoderStore(tmp_path).load()


@pytest.mark.parametrize("address", ["127.0.0.1", "http://", "http://127.0.0.1:port"])
def test_a_mistyped_mirror_is_named(tmp_path, monkeypatch, address):
    monkeypatch.setenv("HF_ENDPOINT", address)
    assert "HF_ENDPOINT must be an address" in catlab(tmp_path, "fetch", "--encoder").stderr


def test_a_folder_serves_without_a_network(tmp_path, hub, encoder_file):
    for name, source in (("a", encoder_file.parent), ("b", encoder_file)):
        assert catlab(tmp_path / name, "fetch", "--encoder", "--from", source).returncode == 0
        assert EncoderStore(tmp_path / name).present
    assert not hub.asked


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "There is no"), (b"version https://git-lfs", "LFS pointer"), (b"\0" * 9, "checksum")],
)
def test_a_wrong_file_is_refused_and_the_right_one_stays(tmp_path, encoder_home, content, cause):
    if content:
        (tmp_path / FILE).write_bytes(content)
    assert cause in catlab(encoder_home, "fetch", "--encoder", "--from", tmp_path).stderr
    assert EncoderStore(encoder_home).present


def test_the_host_downloads_it_with_progress_and_two_clicks_are_one(tmp_path, hub, encoder_file):
    with App(tmp_path, share=True) as app:

        def report(client=app.host):
            return ok(client.get("/api/encoder"))

        assert report() == {"present": False, "model": MODEL, "size": SIZE, "download": None}
        assert app.guest().post("/api/encoder/download").status_code == 403
        assert not hub.asked

        ok(app.host.post("/api/encoder/download"))
        assert "HTTP 404" in wait_for(lambda: report()["download"]["error"])
        assert report(app.guest())["download"] is None

        hub.files[PINNED] = encoder_file.read_bytes()
        hub.asked.clear()
        hub.flowing.clear()
        ok(app.host.post("/api/encoder/download"))
        wait_for(lambda: report()["download"]["done"] == 1000)
        again = ok(app.host.post("/api/encoder/download"))
        assert again["download"] == {"state": "working", "done": 1000, "total": SIZE, "error": None}
        assert not again["present"]
        hub.flowing.set()
        wait_for(lambda: report()["download"]["state"] == "done")
        assert report(app.guest())["present"]
        assert ok(app.host.post("/api/encoder/download"))["present"]
        assert hub.asked == [PINNED]
