"""Downloads of a run, as of the step on show or of `?step=`."""

import tempfile
from typing import IO
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from catlab.core.predictor import Predictor
from catlab.live.runs.run import Run
from catlab.live.runs.snapshot import Snapshot
from catlab.store import exports
from catlab.store.database import storage_errors
from catlab.store.model_file import encode_model
from catlab.web.context import HOST_ONLY, OwnRun, TheLab
from catlab.web.responses import sends

router = APIRouter(prefix="/api/runs/{run_id}", tags=["downloads"])


def _attachment(run: Run, step: int, suffix: str) -> dict[str, str]:
    title = "".join(c if c.isalnum() else "-" for c in run.plan.name or run.dataset.name)
    name = quote(f"catlab-{title}-step-{step}{suffix}")
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}


async def _predictor(run: Run, step: int | None) -> tuple[int, Predictor]:
    return await run.compute(lambda at: (at.step, at.predictor(run.classes)), step)


@router.get("/model.npz", **sends("application/octet-stream"))
async def download_model(run: OwnRun, step: int | None = None) -> Response:
    step, predictor = await _predictor(run, step)
    headers = _attachment(run, step, ".npz")
    return Response(encode_model(predictor), 200, headers, "application/octet-stream")


@router.get("/weights.png", **sends("image/png"))
async def download_weights(run: OwnRun, lab: TheLab, step: int | None = None) -> Response:
    step, predictor = await _predictor(run, step)
    picture = await lab.work(exports.weights_png, predictor)
    return Response(picture, 200, _attachment(run, step, ".png"), "image/png")


@router.get("/history.csv", **sends("text/csv"))
async def download_history(run: OwnRun, lab: TheLab) -> Response:
    record, with_test = run.record(), len(run.learner.test) > 0
    table = await lab.work(exports.history_csv, record, with_test)
    return Response(table, 200, _attachment(run, record.reached, ".csv"), "text/csv")


@router.get("/script.zip", dependencies=HOST_ONLY, **sends("application/zip"))
async def download_script(run: OwnRun, lab: TheLab, step: int | None = None) -> Response:
    """A NumPy script with the training pictures and the model."""
    last, predictor = await _predictor(run, step)

    def pack(at: Snapshot) -> IO[bytes]:
        with storage_errors(lab.home.folder):
            file = tempfile.TemporaryFile(dir=lab.home.folder)  # noqa: SIM115 - closed once sent
            exports.write_script(file, at.history, last, predictor, lab.home.encoder)
            file.seek(0)
        return file

    packed = await run.compute(pack)
    chunks, headers = iter(lambda: packed.read(2**20), b""), _attachment(run, last, ".zip")
    close = BackgroundTask(packed.close)  # after a cancelled download too
    return StreamingResponse(chunks, 200, headers, "application/zip", close)
