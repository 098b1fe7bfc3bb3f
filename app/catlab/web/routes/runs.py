"""Runs: making, steering and watching them."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Response, UploadFile
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.recipe import DEFAULT_STEPS, Recipe, check_range
from catlab.errors import InputError, NotFoundError
from catlab.live.lab import Lab
from catlab.live.runs.loading import place_model
from catlab.live.runs.protocol import Frame, RunInfo
from catlab.live.runs.run import Run
from catlab.store import model_file
from catlab.store.datasets import BUILT_IN, DatasetEntry
from catlab.store.names import clean_name
from catlab.web import streams
from catlab.web.access import Visitor
from catlab.web.context import HOST_ONLY, Asker, Body, OwnRun, TheLab
from catlab.web.recipe_body import RecipeBody
from catlab.web.uploads import Verdict, uploaded_picture, verdict

router = APIRouter(prefix="/api/runs", tags=["runs"])

MORE_STEPS = {"play": 1000, "step": 1}


class NewRun(RecipeBody):
    dataset: str | None = Field(None, description="A name. The default is classic, or else drawn.")
    alpha: float | None = Field(None, description="The default is a round value under 2/L.")
    changes: list[tuple[int, float]] = Field(
        [], max_length=200, description="From this step on, this α."
    )
    steps: int = DEFAULT_STEPS


class Control(Body):
    action: Literal["play", "pause", "toggle", "step", "back", "reset", "seek"]
    onward: bool = Field(False, description="At the run's end, add steps rather than stand still.")
    step: int | None = Field(None, description="Where to seek to.")


class Changes(Body):
    alpha: float | None = None
    steps: int | None = None
    speed: Annotated[float, Field(ge=0.1, le=1e6)] | Literal["auto", "max"] | None = None
    name: str | None = None


class KeptRun(TypedDict):
    id: str
    name: str
    dataset: DatasetEntry
    recipe: Recipe
    loaded: bool
    alphas: list[tuple[int, float]]
    reached: int
    J: float
    overflowed: bool
    created: float


async def _dataset(lab: Lab, visitor: Visitor, name: str | None) -> DatasetEntry:
    lane = lab.runs.allowance(visitor.id).requests
    if name is None:
        return await lane.run(lab.home.datasets.default)
    if not visitor.is_host and name not in BUILT_IN:
        raise NotFoundError("There is no dataset named “{name}”.", name=name)
    return await lane.run(lab.home.datasets.named, name)


@router.post("", status_code=201)
async def create_run(body: NewRun, lab: TheLab, visitor: Asker) -> RunInfo:
    """A new run, paused at step 0."""
    recipe = Recipe(**body.model_dump(exclude={"dataset", "alpha", "changes", "steps"}))
    dataset = await _dataset(lab, visitor, body.dataset)
    run = await lab.runs.create(
        visitor.id, dataset, recipe, body.alpha, body.steps, changes=body.changes
    )
    return run.info()


@router.post("/from-model", status_code=201, dependencies=HOST_ONLY)
async def load_model(
    file: UploadFile, lab: TheLab, visitor: Asker, dataset: Annotated[str | None, Form()] = None
) -> RunInfo:
    """A new run whose step 0 is a saved model. `dataset` gives way to one with its classes."""
    initial = model_file.decode_model(await file.read(model_file.MAX_BYTES + 1))
    entry = await _dataset(lab, visitor, dataset)
    entries = await lab.runs.host.requests.run(lab.home.datasets.all)
    initial, entry = place_model(initial, entry, reversed(entries))
    run = await lab.runs.create(visitor.id, entry, Recipe(), None, DEFAULT_STEPS, initial)
    await lab.runs.autosave.keep(run)
    return run.info()


@router.get("", dependencies=HOST_ONLY)
async def list_runs(lab: TheLab) -> list[KeptRun]:
    """The host's kept runs, newest first."""
    for run in lab.runs.to_keep():
        await lab.runs.autosave.keep(run)
    kept = await lab.runs.host.requests.run(lab.home.runs.all)
    datasets = {
        entry.id: entry for entry in await lab.runs.host.requests.run(lab.home.datasets.all)
    }
    return [
        {
            "id": run.plan.id,
            "name": run.plan.name,
            "dataset": datasets[run.plan.dataset],
            "recipe": run.plan.recipe,
            "loaded": run.plan.initial is not None,
            "alphas": run.alphas,
            "reached": run.reached,
            "J": run.cost,
            "overflowed": run.overflowed,
            "created": run.plan.created,
        }
        for run in kept
        if run.plan.dataset in datasets
    ]


@router.get("/{run_id}")
async def get_run(run: OwnRun) -> RunInfo:
    return run.info()


async def _commanded(run: OwnRun) -> AsyncIterator[Run]:
    async with run.commanding:
        yield run


Commanded = Annotated[Run, Depends(_commanded, scope="function")]


async def _settled(lab: Lab, run: Run, successor: Run) -> RunInfo:
    """What is answered is already on disk, unless the run plays on."""
    if not successor.playing:
        await lab.runs.autosave.keep(successor)
    await lab.rooms.hand_over(run, successor)
    return successor.info()


@router.post("/{run_id}/control")
async def control_run(body: Control, run: Commanded, lab: TheLab) -> RunInfo:
    """`reset` answers with a new run, under a new `id`; the old one is kept and rewound to 0."""
    action = ("pause" if run.playing else "play") if body.action == "toggle" else body.action
    if body.onward and run.status == "finished" and action in MORE_STEPS:
        run.replan(steps=min(run.plan.steps + MORE_STEPS[action], run.allowance.steps))
    match action:
        case "play":
            run.play()
        case "pause":
            await run.pause()
        case "step":
            await run.step_forward()
        case "back":
            await run.pause()
            await run.seek(max(0, run.step - 1))
        case "reset":
            return await _settled(lab, run, await lab.runs.reset(run))
        case "seek":
            if body.step is None:
                raise InputError("To seek, give the step to go to.")
            check_range("step", body.step, 0, run.history.reached)
            await run.seek(body.step)
    if not run.playing:
        await lab.runs.autosave.keep(run)
    return run.info()


@router.patch("/{run_id}")
async def change_run(body: Changes, run: Commanded, lab: TheLab) -> RunInfo:
    """At a past step, a new α or an earlier end answers with a branch, under a new `id`."""
    name = None if body.name is None else clean_name(body.name)
    if body.steps is not None:
        check_range("steps", body.steps, 0, run.allowance.steps)
    successor = run if body.alpha is None else await lab.runs.set_alpha(run, body.alpha)
    if body.steps is not None and successor.step <= body.steps < successor.history.reached:
        successor = await lab.runs.fork(run, run.history.record.alpha_at(run.step))
    successor.speed = body.speed or successor.speed
    async with successor.changing:
        successor.replan(steps=body.steps, name=name)
    if name:  # the Runs page has no frames to show a failure
        await lab.runs.autosave.keep_name(successor)
    return await _settled(lab, run, successor)


@router.delete("/{run_id}", status_code=204)
async def delete_run(run_id: str, lab: TheLab, visitor: Asker) -> None:
    await lab.runs.delete(run_id, visitor.id)


@router.get("/{run_id}/events", response_class=Response, responses=streams.EVENTS)
async def watch_run(run: OwnRun, visitor: Asker, light: bool = False) -> Response:
    """`frame` events. With `light` they lack the arrays, and `charts` events come too."""
    return streams.stream(run.light_feed if light else run.full_feed, run, visitor)


@router.get("/{run_id}/snapshot")
async def poll_run(run: OwnRun) -> Response:
    """The newest events of the light stream, by name."""
    return await streams.snapshot(run.light_feed, run)


@router.get("/{run_id}/steps/{step}")
async def get_step(step: int, run: OwnRun) -> Frame:
    """The frame of any step reached."""
    return await run.allowance.requests.run(run.frame, await run.snapshot_at(step))


@router.get("/{run_id}/frame")
async def get_frame(run: OwnRun) -> Frame:
    """The frame of the step on show."""
    return await run.allowance.requests.run(run.frame, run.moment)


@router.post("/{run_id}/classify")
async def classify(file: UploadFile, run: OwnRun, step: int | None = None) -> Verdict:
    picture = await uploaded_picture(file, run.allowance)
    return await verdict(picture, await run.snapshot_at(step), run.classes, run.allowance)
