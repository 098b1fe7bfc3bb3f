"""Jinja2 pages in the reader's language."""

from functools import cache, partial

from babel.numbers import format_decimal
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from catlab.core.recipe import DEFAULT_STEPS, MAX_LAYERS, MAX_UNITS, OPTIONS
from catlab.data.importing import limits
from catlab.data.pictures import reader
from catlab.i18n import LANGUAGES
from catlab.live import large_photos
from catlab.templating import new_environment
from catlab.web.access import COOKIE_SECONDS
from catlab.web.assets import PLOTLY_URL, STATIC_URL, imports_of
from catlab.web.language import LANGUAGE_COOKIE, language_of, worded


def _facts() -> dict[str, object]:
    """For templates, and for scripts through lib/facts.js."""
    shared = ("name", "kind", "default", "ticked", "label", "words", "hint", "named")
    return {
        "options": [{key: getattr(each, key) for key in shared} for each in OPTIONS],
        "steps": DEFAULT_STEPS,
        "limits": {
            "pictures": limits.MAX_PICTURES,
            "files": limits.MAX_FILES,
            "total_bytes": limits.MAX_TOTAL_BYTES,
            "photo_bytes": reader.MAX_BYTES,
            "photo_pixels": reader.MAX_PIXELS,
            "guest_photo_bytes": large_photos.MAX_BYTES,
        },
    }


@cache
def templates(language: str) -> Environment:
    environment = new_environment(language)
    environment.globals.update(
        static=STATIC_URL,
        plotly=PLOTLY_URL,
        imports_of=imports_of,
        options=OPTIONS,
        most_layers=MAX_LAYERS,
        most_units=MAX_UNITS,
        facts=_facts(),
        decimal=partial(format_decimal, locale=language),
    )
    return environment


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    language = language_of(request)
    is_host = request.scope["visitor"].is_host
    # Not on an error page, which may answer a request that nobody is looking at.
    notices = request.app.state.lab.home.notices.take() if is_host and status == 200 else []
    html = (
        templates(language)
        .get_template(template)
        .render(
            path=request.scope["path"],
            query=dict(request.query_params),
            is_host=is_host,
            notice=" ".join(worded(each, request) for each in notices),
            share=request.app.state.settings.share,
            **values,
        )
    )
    response = HTMLResponse(html, status, {"Cache-Control": "no-cache", "Vary": "Accept-Language"})
    if request.query_params.get("lang") in LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, language, COOKIE_SECONDS)
    return response
