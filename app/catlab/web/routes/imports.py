"""Importing a dataset: start, add files in batches, read, preview, save."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.copies import equal_pictures
from catlab.data.importing.reading import Collection
from catlab.errors import ConflictError, InputError, NotFoundError
from catlab.live.jobs import Job
from catlab.store.datasets import DatasetEntry
from catlab.web.context import HOST_ONLY, Body, TheLab
from catlab.web.language import worded
from catlab.web.responses import picture_response, sends
from catlab.web.routes.datasets import JobReport, job_report

router = APIRouter(prefix="/api/imports", tags=["importing"], dependencies=HOST_ONLY)


class NewImport(Body):
    dataset: str | None = Field(None, description="A dataset's id, to edit a copy of it.")


class Choices(Body):
    name: str
    positive: str | None = Field(None, description="The class that is y = 1.")
    classes: tuple[str, str] | None = Field(None, description="New names for y = 0 and y = 1.")
    removed: list[int] = Field([], description="Pictures to leave out, by number.")
    flipped: list[int] = Field([], description="Pictures that get the other y.")


class Started(TypedDict):
    id: str


class SkippedFile(TypedDict):
    file: str
    reason: str


class Preview(TypedDict):
    name: str  # the one asked for, numbered if it is taken
    classes: list[str]
    positive: str
    class_names: list[tuple[str, str]]  # of y = 0 and y = 1, were each class the positive one
    files: list[str]
    labels: list[int]  # into `classes`
    split_given: bool
    test: list[int]  # the pictures that came as test pictures
    copies: list[list[int]]  # groups of equal pictures
    skipped: list[SkippedFile]


@router.post("", status_code=201)
def start_import(body: NewImport, lab: TheLab) -> Started:
    store = lab.home.datasets
    entry = None if body.dataset is None else store.get(body.dataset)
    draft = lab.imports.start()
    if entry:
        draft.job = Job(lambda _: Collection.from_dataset(store.load(entry)))
    lab.imports.tidy()
    return {"id": draft.id}


@router.post("/{import_id}/files", status_code=204)
def add_files(
    import_id: str,
    file: list[UploadFile],
    lab: TheLab,
    path: Annotated[list[str] | None, Form()] = None,
) -> None:
    """Up to 1,000 files a request. Each `path`, such as pets/cat/1.jpg, replaces a file's name."""
    names = path or [upload.filename or "" for upload in file]
    if len(names) != len(file):
        raise InputError("Give one path for each file, or none at all.")
    lab.imports.get(import_id).add(
        [(n, upload.file) for n, upload in zip(names, file, strict=True)]
    )


@router.post("/{import_id}/read", status_code=202)
def read_import(import_id: str, request: Request, lab: TheLab) -> JobReport:
    lab.imports.get(import_id).read()
    return watch_import(import_id, request, lab)


@router.get("/{import_id}")
def watch_import(import_id: str, request: Request, lab: TheLab) -> JobReport:
    if (job := lab.imports.get(import_id).job) is None:
        raise ConflictError("This import has not been read yet.")
    return job_report(job, request)


@router.get("/{import_id}/preview")
def preview_import(import_id: str, request: Request, lab: TheLab, name: str = "") -> Preview:
    found = lab.imports.get(import_id).collection
    return {
        "name": lab.home.datasets.free_name(name),
        "classes": list(found.classes),
        "positive": found.default_positive(),
        "class_names": [found.class_names(name) for name in found.classes],
        "files": list(found.names),
        "labels": found.labels.tolist(),
        "split_given": found.is_test is not None,
        "test": [] if found.is_test is None else np.flatnonzero(found.is_test).tolist(),
        "copies": equal_pictures(found.pixels),
        "skipped": [{"file": s.file, "reason": worded(s.reason, request)} for s in found.skipped],
    }


@router.get("/{import_id}/pictures/{number}.png", **sends("image/png"))
async def preview_picture(import_id: str, number: int, lab: TheLab) -> Response:
    found = lab.imports.get(import_id).collection
    if not 0 <= number < len(found):
        raise NotFoundError("There is no such picture.")
    return picture_response(found.pixels[number])


@router.post("/{import_id}/save", status_code=201)
def save_import(import_id: str, body: Choices, lab: TheLab) -> DatasetEntry:
    draft = lab.imports.get(import_id)
    dataset = draft.collection.to_dataset(
        body.positive, names=body.classes, removed=body.removed, flipped=body.flipped
    )
    entry = lab.home.datasets.add(body.name, dataset)
    lab.imports.drop(draft)
    return entry


@router.delete("/{import_id}", status_code=204)
def cancel_import(import_id: str, lab: TheLab) -> None:
    lab.imports.drop(lab.imports.get(import_id))
