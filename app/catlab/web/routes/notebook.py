"""The notebook that chapter 11 hands out."""

from fastapi import APIRouter, Request, Response

from catlab.lesson.notebook.assembly import notebook
from catlab.web.context import TheLab
from catlab.web.language import language_of
from catlab.web.responses import sends

router = APIRouter(prefix="/api/lesson", tags=["lesson"])

NOTEBOOK = "application/x-ipynb+json"


@router.get("/notebook.ipynb", **sends(NOTEBOOK))
async def get_notebook(request: Request, lab: TheLab) -> Response:
    """Chapter 11's notebook, with its gaps left to fill."""
    content = await lab.pools.figure(lambda: notebook(language_of(request)))
    headers = {"Content-Disposition": 'attachment; filename="catlab.ipynb"'}
    return Response(content, headers=headers, media_type=NOTEBOOK)
