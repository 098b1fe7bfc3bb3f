"""The HTML pages, apart from the lesson."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from catlab.core.experiments import EXPERIMENTS
from catlab.errors import CatlabError
from catlab.lesson.checks import CHECKED_CHAPTERS
from catlab.lesson.visits import VISITS
from catlab.web.addresses import addresses
from catlab.web.context import HOST_ONLY, Asker, TheLab, find_room
from catlab.web.language import worded
from catlab.web.rendering import page

router = APIRouter(tags=["pages"], default_response_class=HTMLResponse)


@router.get("/")
async def lab_page(request: Request, visitor: Asker) -> Response:
    settings = request.app.state.settings
    outside = addresses(settings)[0]["url"] if settings.share and visitor.is_host else ""
    return page(
        request,
        "lab/page.html",
        checked_chapters=CHECKED_CHAPTERS,
        outside=outside,
        experiments=EXPERIMENTS,
        visit=VISITS.get(request.query_params.get("from", "")),
    )


@router.get("/datasets", dependencies=HOST_ONLY)
async def datasets_page(request: Request) -> Response:
    return page(request, "datasets.html")


@router.get("/runs", dependencies=HOST_ONLY)
async def runs_page(request: Request) -> Response:
    return page(request, "runs.html")


@router.get("/desk", dependencies=HOST_ONLY)
async def approval_page(request: Request) -> Response:
    """The teacher's private view, where photos are approved."""
    return page(request, "approval.html")


@router.get("/join")
async def code_page(request: Request, code: str = "") -> Response:
    if letters := "".join(filter(str.isalnum, code)):
        return RedirectResponse(f"/join/{quote(letters)}", 303)
    return page(request, "enter_code.html", message=None, code="")


@router.get("/join/{code}")
async def phone_page(code: str, request: Request, lab: TheLab, visitor: Asker) -> Response:
    try:
        room = await find_room(code, request, lab, visitor)
    except CatlabError as error:
        message = worded(error, request)
        return page(request, "enter_code.html", error.status, message=message, code=code)
    return page(request, "phone.html", code=room.code)


@router.get("/healthz", response_class=JSONResponse)
async def health() -> dict[str, str]:
    return {"status": "ok"}
