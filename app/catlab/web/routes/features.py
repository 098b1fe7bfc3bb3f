"""A dataset's pretrained features, and pictures held at the size that features need."""

from fastapi import APIRouter, Request, UploadFile
from typing_extensions import TypedDict

from catlab.errors import NotFoundError
from catlab.live.lab import Lab
from catlab.live.runs.protocol import encoded
from catlab.store.datasets import DatasetEntry
from catlab.web.access import Visitor
from catlab.web.context import HOST_ONLY, Asker, TheLab
from catlab.web.routes.datasets import JobReport, job_report
from catlab.web.uploads import uploaded_picture

router = APIRouter(prefix="/api", tags=["features"])


class FeaturesReport(TypedDict):
    ready: bool  # a run on them starts at once
    encoder: bool  # the pretrained network is here
    job: JobReport | None  # the latest one, counted in pictures


class HeldPicture(TypedDict):
    id: str
    pixels: str  # its 64·64·3 bytes in base64


async def _dataset(dataset_id: str, lab: Lab, visitor: Visitor) -> DatasetEntry:
    entry = await lab.work(lab.home.datasets.get, dataset_id)
    if not (visitor.is_host or entry.built_in):
        raise NotFoundError("This dataset no longer exists.")
    return entry


async def _report(entry: DatasetEntry, request: Request, lab: Lab) -> FeaturesReport:
    latest = lab.runs.features.latest(entry.id)
    job = job_report(latest, request) if latest else None
    working = job is not None and job["state"] == "working"
    return {
        "ready": not working and await lab.work(lab.home.features.ready, entry),
        "encoder": await lab.work(lambda: lab.home.encoder.present),
        "job": job,
    }


@router.get("/datasets/{dataset_id}/features")
async def watch_features(
    dataset_id: str, request: Request, lab: TheLab, visitor: Asker
) -> FeaturesReport:
    return await _report(await _dataset(dataset_id, lab, visitor), request, lab)


@router.post("/datasets/{dataset_id}/features", status_code=202)
async def compute_features(
    dataset_id: str, request: Request, lab: TheLab, visitor: Asker
) -> FeaturesReport:
    """Compute those that are missing, in the background. A new run does this by itself."""
    entry = await _dataset(dataset_id, lab, visitor)
    if not await lab.work(lab.home.features.ready, entry):
        await lab.runs.features.start(entry, visitor.id)
    return await _report(entry, request, lab)


@router.delete("/datasets/{dataset_id}/features", status_code=204, dependencies=HOST_ONLY)
async def cancel_features(dataset_id: str, lab: TheLab, visitor: Asker) -> None:
    """Stop computing. What is done is kept."""
    await lab.runs.features.cancel((await _dataset(dataset_id, lab, visitor)).id)


@router.post("/pictures", status_code=201)
async def hold_picture(file: UploadFile, lab: TheLab, visitor: Asker) -> HeldPicture:
    """Hold a picture in memory for its sender, until it has gone unused for ten minutes."""
    picture = await uploaded_picture(file, lab.pools)
    return {
        "id": lab.pictures.add(picture, visitor.id),
        "pixels": encoded(picture.pixels.tobytes()),
    }


@router.delete("/pictures/{picture_id}", status_code=204)
async def drop_picture(picture_id: str, lab: TheLab, visitor: Asker) -> None:
    lab.pictures.remove(picture_id, visitor.id)
