"""A dataset's pretrained features: whether they are ready, and the job that computes them."""

from fastapi import APIRouter, Request
from typing_extensions import TypedDict

from catlab.errors import NotFoundError
from catlab.live.lab import Lab
from catlab.store.datasets import DatasetEntry
from catlab.web.access import Visitor
from catlab.web.context import HOST_ONLY, Asker, TheLab
from catlab.web.routes.datasets import JobReport, job_report

router = APIRouter(prefix="/api", tags=["features"])


class FeaturesReport(TypedDict):
    ready: bool  # a run on them starts at once
    encoder: bool  # the pretrained network is here
    job: JobReport | None  # the latest one, counted in pictures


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
