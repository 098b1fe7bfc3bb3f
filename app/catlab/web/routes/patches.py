"""What only a model on pretrained features can show: a picture's numbers, and what each means."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from catlab.core.encoder import N_FEATURES
from catlab.core.sight import Pretrained
from catlab.errors import ConflictError
from catlab.live.runs.patches import strip
from catlab.live.runs.protocol import Typed, typed
from catlab.live.runs.run import Run
from catlab.web.context import OwnRun, TheLab
from catlab.web.picture_body import PictureBody
from catlab.web.responses import sends

router = APIRouter(prefix="/api/runs/{run_id}/features", tags=["looking inside"])


def _sight(run: Run) -> Pretrained:
    if not isinstance(sight := run.learner.sight, Pretrained):
        raise ConflictError("This model sees pixels, not pretrained features.")
    return sight


@router.post("")
async def picture_features(body: PictureBody, run: OwnRun, lab: TheLab) -> Typed:
    """The 576 numbers that the fixed network makes of a picture."""
    return typed(await lab.work(_sight(run).features, await body.picture(run, lab)))


@router.get("/{feature}.jpg", **sends("image/jpeg"))
async def feature_patches(
    feature: Annotated[int, Path(ge=0, lt=N_FEATURES)], run: OwnRun, lab: TheLab
) -> Response:
    """The three training pictures with the most of a feature, each cut to where it is strongest."""
    jpeg = await lab.work(strip, run.learner.problem, _sight(run), feature)
    headers = {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(jpeg, headers=headers, media_type="image/jpeg")
