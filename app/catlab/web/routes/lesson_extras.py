"""What the lesson takes in and hands out besides its figures."""

from fastapi import APIRouter, Request, Response, UploadFile

from catlab.lesson.figures.pretrained import Seen, see
from catlab.lesson.notebook.assembly import notebook
from catlab.web.context import TheLab
from catlab.web.language import language_of
from catlab.web.responses import sends
from catlab.web.uploads import uploaded_picture

router = APIRouter(prefix="/api/lesson", tags=["lesson"])

NOTEBOOK = "application/x-ipynb+json"


@router.post("/encoded")
async def encode_own_picture(file: UploadFile, lab: TheLab) -> Seen:
    """A picture's first maps and its features. It is not kept."""
    picture = await uploaded_picture(file, lab.pools)
    return await lab.pools.figure(lambda: see(lab.home.encoder.load(), picture.sharpest))


@router.get("/notebook.ipynb", **sends(NOTEBOOK))
async def get_notebook(request: Request, lab: TheLab) -> Response:
    """Chapter 11's notebook, with its gaps left to fill."""
    content = await lab.pools.figure(lambda: notebook(language_of(request)))
    headers = {"Content-Disposition": 'attachment; filename="catlab.ipynb"'}
    return Response(content, headers=headers, media_type=NOTEBOOK)
