"""Which language a request wants, and errors worded in it."""

from babel import negotiate_locale
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from catlab.errors import CatlabError
from catlab.i18n import LANGUAGES, translator

LANGUAGE_COOKIE = "catlab_lang"


def language_of(request: HTTPConnection) -> str:
    """`?lang`, then the last language chosen on a page, then the browser's own."""
    for choice in (request.query_params.get("lang"), request.cookies.get(LANGUAGE_COOKIE)):
        if choice in LANGUAGES:
            return str(choice)
    ranges = [
        part.partition(";q=") for part in request.headers.get("accept-language", "").split(",")
    ]
    ranges.sort(key=lambda part: part[2].strip() or "1", reverse=True)
    preferred = [tag.strip().lower() for tag, _, _ in ranges]
    return negotiate_locale(preferred, LANGUAGES, sep="-", aliases={}) or "en"


def worded(error: CatlabError, request: HTTPConnection) -> str:
    return error.worded(translator(language_of(request)))


def error_response(error: CatlabError, request: HTTPConnection) -> JSONResponse:
    headers = {"Retry-After": "2"} if error.status == 429 else None
    # A name echoed from a request may hold a lone surrogate, which UTF-8 cannot carry.
    detail = worded(error, request).encode(errors="replace").decode()
    return JSONResponse({"detail": detail}, error.status, headers)
