"""Kept datasets, and the download of the classic photos."""

from typing import Any

from fastapi import APIRouter, Request, Response
from typing_extensions import TypedDict

from catlab.data.builtin.classic import download_classic
from catlab.errors import NotFoundError
from catlab.live.jobs import Job, JobState
from catlab.store.datasets import CLASSIC, DatasetEntry
from catlab.web.context import HOST_ONLY, Asker, Body, TheLab
from catlab.web.language import worded
from catlab.web.responses import picture_response, sends

router = APIRouter(prefix="/api/datasets", tags=["datasets"])


class Renaming(Body):
    name: str


class JobReport(TypedDict):
    state: JobState
    done: int
    total: int
    error: str | None


def job_report(job: Job[Any], request: Request) -> JobReport:
    state = job.state  # read first: it is the last thing that the job's thread sets
    error = worded(job.error, request) if job.error else None
    return {"state": state, "done": job.done, "total": job.total, "error": error}


@router.get("")
async def list_datasets(lab: TheLab, visitor: Asker) -> list[DatasetEntry]:
    """Guests see the built-in ones only."""
    entries = await lab.work(lab.home.datasets.all)
    return [entry for entry in entries if visitor.is_host or entry.built_in]


@router.post("/classic/download", status_code=202, dependencies=HOST_ONLY)
async def start_download(request: Request, lab: TheLab) -> JobReport:
    """Download the classic photos from their public copies on GitHub."""
    store = lab.home.datasets
    if lab.download is None or lab.download.state == "failed":
        lab.download = Job(
            lambda progress: (
                store.find(CLASSIC) or store.add_built_in(CLASSIC, download_classic(progress))
            )
        )
    return job_report(lab.download, request)


@router.get("/classic/download", dependencies=HOST_ONLY)
async def watch_download(request: Request, lab: TheLab) -> JobReport:
    if lab.download is None:
        raise NotFoundError("No download has been started.")
    return job_report(lab.download, request)


@router.get("/{dataset_id}/cover.png", dependencies=HOST_ONLY, **sends("image/png"))
def get_cover(dataset_id: str, lab: TheLab) -> Response:
    """A few pictures of each class, top to bottom."""
    return picture_response(lab.home.datasets.cover(lab.home.datasets.get(dataset_id)))


@router.get("/{dataset_id}/present", dependencies=HOST_ONLY)
def get_present(dataset_id: str, lab: TheLab) -> DatasetEntry:
    """The dataset as it is now: under a new name, or the working copy that has replaced it."""
    return lab.teaching.successor(dataset_id)


@router.patch("/{dataset_id}", dependencies=HOST_ONLY)
async def rename_dataset(dataset_id: str, body: Renaming, lab: TheLab) -> DatasetEntry:
    return await lab.runs.rename_dataset(dataset_id, body.name)


@router.delete("/{dataset_id}", status_code=204, dependencies=HOST_ONLY)
async def delete_dataset(dataset_id: str, lab: TheLab, with_runs: bool = False) -> None:
    """Refused while kept runs use the dataset, unless `with_runs` deletes them too."""
    await lab.runs.delete_dataset(dataset_id, with_runs)
