"""Fetching a file whose size and hash are known, and saying why if that fails."""

import hashlib
import socket
import ssl
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPSHandler, Request, build_opener

from catlab.errors import DownloadError

TIMEOUT = 15  # seconds of silence
CHUNK_BYTES = 2**15


def download(urls: Sequence[str], size: int, sha256: str, progress: Callable[[int], None]) -> bytes:
    """The file, from the first address that has it.

    `progress` gets the bytes so far, which never go down. An exception from it cancels.
    """
    furthest = 0

    def fetch(url: str) -> bytes:
        nonlocal furthest
        data = bytearray()
        with closing(_chunks(url)) as chunks:
            for chunk in chunks:
                data += chunk
                if len(data) > size:
                    break
                progress(furthest := max(furthest, len(data)))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise DownloadError(
                "{host} sent a file with the wrong checksum: the network may be showing a "
                "sign-in page.",
                host=urlsplit(url).hostname,
            )
        return bytes(data)

    for url in urls[:-1]:
        try:
            return fetch(url)
        except DownloadError:
            continue
    return fetch(urls[-1])


def _chunks(url: str) -> Generator[bytes]:
    import truststore  # a school that inspects TLS puts its certificate in the system's store

    request = Request(url, headers={"User-Agent": "catlab"})
    opener = build_opener(HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
    try:
        with opener.open(request, timeout=TIMEOUT) as response:
            while chunk := response.read1(CHUNK_BYTES):
                yield chunk
            if response.length:
                raise ConnectionResetError
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError):
            error.close()
        raise _explain(error, request) from error


def _explain(error: Exception, request: Request) -> DownloadError:
    address = urlsplit(request.full_url)
    host = address.hostname
    connecting = isinstance(error, URLError)
    cause = error.reason if isinstance(error, URLError) else error
    detail = getattr(cause, "strerror", None) or str(cause)
    if isinstance(error, HTTPError):
        return DownloadError("{host} answered with HTTP {status}.", host=host, status=error.code)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return DownloadError(
            "This computer does not trust the certificate of {host} ({detail}). Check the clock; "
            "if the network inspects traffic, add its certificate to the system's store.",
            host=host,
            detail=getattr(cause, "verify_message", detail),
        )
    if connecting and request.host != address.netloc:  # urllib has put the proxy there
        return DownloadError(
            "The proxy {proxy} did not connect to {host} ({detail}). Check the proxy settings.",
            proxy=request.host,
            host=host,
            detail=detail,
        )
    if isinstance(cause, socket.gaierror):
        return DownloadError(
            "The name {host} was not found (DNS). Check the internet connection.", host=host
        )
    if isinstance(cause, TimeoutError):
        return DownloadError(
            "{host} was silent for {seconds} seconds.", host=host, seconds=f"{TIMEOUT:g}"
        )
    if connecting:
        return DownloadError(
            "There is no connection to {host} ({detail}).", host=host, detail=detail
        )
    return DownloadError("The connection to {host} broke off.", host=host)
