"""The stage's thumbnails. Their address names the pictures, so that runs share one download."""

from fastapi import APIRouter, Response

from catlab.errors import NotFoundError
from catlab.live.runs.run import Run
from catlab.live.runs.sample import sample_of
from catlab.web.context import Asker, TheLab
from catlab.web.responses import sends

router = APIRouter(prefix="/api/sheets", tags=["looking inside"])


@router.get("/{digest}.jpg", **sends("image/jpeg"))
async def get_sheet(digest: str, lab: TheLab, visitor: Asker) -> Response:
    """The pictures in a run's `dots`, top to bottom. A guest never gets private ones."""

    def may_see(run: Run) -> bool:
        if visitor.is_host or run.dataset.built_in or run.owner == visitor.id:
            return True
        rooms = lab.rooms.showing(run)
        return any(visitor.id in room.devices and not room.private for room in rooms)

    for run in lab.runs.live():
        if may_see(run) and (sample := sample_of(run.learner.problem)).digest == digest:
            headers = {"Cache-Control": "private, max-age=86400, immutable"}
            sheet = sample.encoded or await lab.work(sample.sheet)
            return Response(sheet, headers=headers, media_type="image/jpeg")
    raise NotFoundError("There is no such picture.")
