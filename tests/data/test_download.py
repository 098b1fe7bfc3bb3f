import hashlib
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from catlab.data import download as module
from catlab.data.download import download
from catlab.errors import DownloadError

FILE = bytes(range(256)) * 400


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/absent":
            return self.send_error(404)
        if self.path == "/silent":
            return self.rfile.read()
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/file")
        if self.path == "/cut":
            self.send_header("Content-Length", len(FILE))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(FILE if self.path == "/file" else FILE[:999])
            while self.path == "/endless":
                self.wfile.write(FILE)
        return None

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *args):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Starts a loopback server, and gives its address."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(certificate=None):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def certificate(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("No openssl: apt install openssl")
    path = tmp_path / "school.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=ca -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *options.split(), "-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run(command, check=True, capture_output=True)
    return path


def fetch(*urls, progress=lambda done: None):
    return download(urls, len(FILE), hashlib.sha256(FILE).hexdigest(), progress)


@pytest.mark.skipif(sys.platform != "linux", reason="SSL_CERT_FILE is the system's store on Linux")
def test_a_certificate_is_trusted_once_the_system_has_it(serve, monkeypatch, certificate):
    url = f"{serve(certificate)}/file"
    with pytest.raises(DownloadError, match=r"not trust the certificate .*self.signed"):
        fetch(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetch(url) == FILE


def test_progress_never_goes_back_when_a_mirror_fails(serve):
    base, reports = serve(), []
    assert fetch(f"{base}/endless", f"{base}/moved", progress=reports.append) == FILE
    assert reports == sorted(reports)
    assert reports[-1] == len(FILE)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent", "HTTP 404"),
        ("cut", "broke off"),
        ("sign-in", "wrong checksum"),
        ("endless", "wrong checksum"),
    ],
)
def test_a_bad_answer_is_named(serve, path, cause):
    with pytest.raises(DownloadError, match=cause):
        fetch(f"{serve()}/{path}")


def test_silence_is_named(serve, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT", 0.1)
    with pytest.raises(DownloadError, match=r"silent for 0\.1 seconds"):
        fetch(f"{serve()}/silent")


def test_a_refusing_proxy_is_named_without_its_password(serve, monkeypatch):
    url, proxy = f"{serve().replace('http', 'https')}/file", serve().removeprefix("http://")
    monkeypatch.setenv("https_proxy", f"http://pupil:secret@{proxy}")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(DownloadError, match=f"The proxy {proxy} .*407"):
        fetch(url)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [(socket.gaierror(), "DNS"), (OSError(101, "Network is unreachable"), "unreachable")],
)
def test_no_network_is_named(serve, monkeypatch, failure, cause):
    def fail(*args):
        raise failure

    url = f"{serve()}/file"
    monkeypatch.setattr(socket, "getaddrinfo", fail)
    with pytest.raises(DownloadError, match=cause):
        fetch(url)
