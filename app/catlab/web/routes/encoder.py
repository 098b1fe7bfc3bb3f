"""The pretrained network: whether it is here, and its download."""

from fastapi import APIRouter, Request
from typing_extensions import TypedDict

from catlab.live.jobs import Job
from catlab.store import encoder
from catlab.web.context import HOST_ONLY, Asker, TheLab
from catlab.web.routes.datasets import JobReport, job_report

router = APIRouter(prefix="/api/encoder", tags=["encoder"])


class EncoderReport(TypedDict):
    present: bool
    model: str  # its name on huggingface.co
    size: int  # bytes
    download: JobReport | None  # the latest one; for the host only


@router.get("")
async def get_encoder(request: Request, lab: TheLab, visitor: Asker) -> EncoderReport:
    job = lab.encoder_download
    # The job is read first, so that "done" never comes with "not present".
    download = job_report(job, request) if job and visitor.is_host else None
    present = await lab.work(lambda: lab.home.encoder.present)
    return {"present": present, "model": encoder.MODEL, "size": encoder.SIZE, "download": download}


@router.post("/download", status_code=202, dependencies=HOST_ONLY)
async def download_encoder(request: Request, lab: TheLab, visitor: Asker) -> EncoderReport:
    """Download it from huggingface.co or HF_ENDPOINT, unless it is here or on its way."""
    if lab.encoder_download is None or lab.encoder_download.state != "working":
        lab.encoder_download = Job(lab.home.encoder.fetch)
    return await get_encoder(request, lab, visitor)
