"""Static files, Plotly and the page translations, under addresses that can be cached for good."""

import gzip
import hashlib
import json
import posixpath
import re
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from catlab.i18n import LANGUAGES, LOCALE, catalog

FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}
SCRIPT = "text/javascript"
# Not `mimetypes`: Windows may call a script text/plain, and modules then refuse to run.
TYPES = {
    ".js": SCRIPT,
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
    ".txt": "text/plain",
}

STATIC = Path(str(files("catlab.static")))
FILES = {
    path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in TYPES
}
IMPORT = re.compile(r'^(?:import|}) [^;]*?"(\.[^"]+\.js)";', re.MULTILINE)
SHEET_IMPORT = re.compile(rb'^@import "([^"]+)";', re.MULTILINE)
# Chromium then compiles Plotly on another thread, which takes 40% off the freeze as it starts.
COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"

_plotly = distribution("plotly")
PLOTLY_URL = f"/static/plotly-{_plotly.version}.min.js"


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for path in sorted([*FILES.values(), *LOCALE.rglob("*.po")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:10]


STATIC_URL = f"/static/{_fingerprint()}"


@cache
def imports_of(module: str) -> list[str]:
    """All that a module needs to start, so that a page can ask for it at once, not by levels."""
    found = [module]
    for each in found:
        for target in IMPORT.findall((STATIC / each).read_text("utf-8")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(each), target))
            if path not in found:
                found.append(path)
    return found[1:]


def _content(path: Path) -> bytes:
    """A style sheet comes with those that it imports, which spares a request for each."""
    content = path.read_bytes()
    if path.suffix == ".css":
        return SHEET_IMPORT.sub(lambda found: _content(path.parent / found[1].decode()), content)
    return content


@cache
def _packed_plotly() -> bytes:
    source = Path(str(_plotly.locate_file("plotly/package_data/plotly.min.js")))
    return gzip.compress(COMPILE_AHEAD + source.read_bytes(), compresslevel=6)


@cache
def _packed_catalog(language: str) -> bytes:
    messages = json.dumps(catalog(language), ensure_ascii=False)
    return gzip.compress(f"globalThis.catalog = {messages};".encode())


def _script(packed: bytes, request: Request) -> Response:
    headers = {**FOREVER, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, headers={**headers, "Content-Encoding": "gzip"}, media_type=SCRIPT)
    return Response(gzip.decompress(packed), headers=headers, media_type=SCRIPT)


router = APIRouter(include_in_schema=False)


@router.get(PLOTLY_URL)
def plotly(request: Request) -> Response:
    return _script(_packed_plotly(), request)


@router.get(STATIC_URL + "/catalog-{language}.js")
def translations(language: str, request: Request) -> Response:
    return _script(_packed_catalog(language if language in LANGUAGES else "en"), request)


@router.get(STATIC_URL + "/{name:path}")
async def static_file(request: Request) -> Response:
    """Read on the spot: a page asks for a hundred small files, and threads cost more."""
    if (path := FILES.get(request.path_params["name"])) is None:
        raise HTTPException(404)
    return Response(_content(path), headers=FOREVER, media_type=TYPES[path.suffix])
