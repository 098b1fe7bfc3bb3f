"""A student's photos: the model's verdict and its reasons, and sending them to the class."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from typing_extensions import TypedDict

from catlab.data.pictures.render import png
from catlab.errors import ConflictError
from catlab.live.classroom import collecting
from catlab.live.classroom.room import Room
from catlab.live.lab import Lab
from catlab.live.runs.protocol import Series, encoded
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot, series
from catlab.web.context import Asker, TheLab, TheRoom
from catlab.web.responses import picture_response, sends
from catlab.web.routes.neuron import InfluenceReport, influences_on
from catlab.web.routes.student import device_in
from catlab.web.routes.verdicts import Votes, votes_on
from catlab.web.routes.wall import PhotoInfo, photo_info
from catlab.web.uploads import Verdict, uploaded_picture, verdict

router = APIRouter(prefix="/api/rooms/{code}", tags=["class: students"])


class SentPhoto(PhotoInfo):
    approved: bool


class Explanation(TypedDict):
    """A verdict with its reasons, all of one step."""

    verdict: Verdict
    votes: Votes
    trail: Series
    influences: InfluenceReport | None  # None for a network, which is no sum of pictures
    thumbnails: dict[int, str]  # of the training pictures that `influences` names: PNG in base64
    labels: tuple[str, str]  # the classes of those pictures
    features: str


async def _judge(room: Room, own: str | None, lab: Lab, viewer: str) -> Run:
    """A guest holds a run of their own only while they may see all of it."""
    if own:
        return await lab.runs.get(own, viewer)
    room.shown.require(room.run, viewer)
    return room.run


@router.post("/classify")
async def classify_in_class(
    file: UploadFile, room: TheRoom, lab: TheLab, visitor: Asker, own: str | None = None
) -> Verdict:
    """The verdict of one's `own` run, or of the class's unless it is private. Nothing is kept."""
    picture = await uploaded_picture(file, lab.pools)
    run = await _judge(room, own, lab, visitor.id)
    return await run.compute(lambda at: verdict(picture, run, at))


@router.post("/why")
async def explain_in_class(
    file: UploadFile, room: TheRoom, lab: TheLab, visitor: Asker, own: str | None = None
) -> Explanation:
    """The same, with the map of votes, ŷ over the steps, and the pictures that decided it."""
    picture = await uploaded_picture(file, lab.pools)
    run = await _judge(room, own, lab, visitor.id)

    def work(at: Snapshot) -> Explanation:
        influences = None if run.plan.recipe.hidden else influences_on(picture, at)
        parts = influences["parts"] if influences else None
        camps = [parts["pictures_for"], parts["pictures_against"]] if parts else []
        named = [member["picture"] for camp in camps for member in camp["strongest"]]
        return {
            "verdict": verdict(picture, run, at),
            "votes": votes_on(picture, at.predictor(run.classes), at.step),
            "trail": series(*at.history.prediction_trail(picture)),
            "influences": influences,
            "thumbnails": {i: encoded(png(at.learner.picture(i))) for i in named},
            "labels": run.dataset.classes,
            "features": run.plan.recipe.features,
        }

    return await run.compute(work)


@router.post("/offers", status_code=204)
async def offer_photo(
    file: UploadFile,
    label: Annotated[int, Form(ge=0, le=1)],
    room: TheRoom,
    lab: TheLab,
    visitor: Asker,
    classes: Annotated[list[str] | None, Form(description="As the sender saw them.")] = None,
) -> None:
    """Offer a photo to the wall. The teacher alone sees it until approved, and then the class."""
    device, wanted = device_in(room, visitor), room.photo_classes
    if classes and tuple(classes) != wanted:
        raise ConflictError("The teacher now wants photos of other classes. Choose again.")
    picture = await uploaded_picture(file, lab.pools)
    features = await lab.work(lab.home.features.of_picture, picture)
    room.photos.offer(device, wanted, label, picture.pixels, features)


@router.get("/mine")
async def list_own_photos(room: TheRoom, visitor: Asker) -> list[SentPhoto]:
    """The photos from this device that wait, or hang on the wall."""
    return [
        {**photo_info(photo), "approved": photo.id in room.photos.wall}
        for photo in room.photos.sent_by(visitor.id)
    ]


@router.get("/mine/{photo_id}.png", **sends("image/png"))
async def get_own_photo(photo_id: str, room: TheRoom, visitor: Asker) -> Response:
    return picture_response(room.photos.get(photo_id, visitor.id).pixels, cached=False)


@router.delete("/mine/{photo_id}", status_code=204)
async def withdraw_photo(photo_id: str, room: TheRoom, lab: TheLab, visitor: Asker) -> None:
    """Take back a photo that still waits."""
    await collecting.withdraw(lab, room, photo_id, visitor.id)
