"""The host's homework page, and its three files."""

from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from catlab.core.recipe import MAX_SEED
from catlab.errors import InputError
from catlab.lesson.chapters import cover
from catlab.lesson.homework import moodle, paper
from catlab.lesson.homework.variants import (
    DEFAULT_VARIANTS,
    MAX_VARIANTS,
    make_homework,
    new_seed,
    read_chapters,
)
from catlab.web.context import TheLab, require_host
from catlab.web.language import language_of, worded
from catlab.web.rendering import page
from catlab.web.responses import sends

router = APIRouter(prefix="/homework", tags=["homework"], dependencies=[Depends(require_host)])

FILES = {
    "sheets.html": (paper.sheets, "text/html"),
    "key.html": (paper.key, "text/html"),
    "moodle.xml": (moodle.question_bank, "application/xml"),
}


@router.get("", response_class=HTMLResponse)
async def homework_page(
    request: Request,
    lab: TheLab,
    chapters: str | None = None,
    variants: int = DEFAULT_VARIANTS,
    seed: int | None = None,
) -> Response:
    if seed is None:  # it goes into the address, so that a reload keeps sheets and key together
        query = request.url.include_query_params(seed=new_seed()).query
        return RedirectResponse(f"/homework?{query}", 303)
    language = language_of(request)

    def work() -> Response:
        chosen: list[int] = []
        shown: dict[str, object]
        try:
            chosen = read_chapters(chapters)
            homework = make_homework(chapters, variants, seed)
        except InputError as error:
            shown = {"problem": worded(error, request)}
        else:
            asked = {"chapters": ",".join(map(str, chosen)), "variants": variants, "seed": seed}
            shown = {
                "problem": "",
                "homework": homework,
                "first": paper.page_of(homework, 1, language),
                "paper": paper.parts(language),
                "options": urlencode(asked | {"lang": language}),
            }
        return page(
            request,
            "homework/page.html",
            200,
            covers=[cover(number, language) for number in read_chapters(None)],
            chosen=chosen,
            variants=variants,
            seed=seed,
            most_variants=MAX_VARIANTS,
            most_seed=MAX_SEED,
            **shown,
        )

    return await lab.pools.figure(work)


@router.get("/{file}", **sends("application/octet-stream"))
async def homework_file(
    file: Literal["sheets.html", "key.html", "moodle.xml"],
    request: Request,
    lab: TheLab,
    seed: int,
    chapters: str | None = None,
    variants: int = DEFAULT_VARIANTS,
) -> Response:
    """The same files as `catlab homework` writes."""
    language = language_of(request)
    write, media_type = FILES[file]

    def work() -> Response:
        homework = make_homework(chapters, variants, seed)
        name = f"homework-{homework.code}-{language}-{file}"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(write(homework, language), headers=headers, media_type=media_type)

    return await lab.pools.figure(work)
