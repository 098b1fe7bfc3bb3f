"""Runs: making, steering and watching them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import Field
from typing_extensions import TypedDict

from catlab.core.experiments import experiment_named
from catlab.core.recipe import DEFAULT_STEPS, OPTIONS, Recipe, check_range
from catlab.live.lab import Lab
from catlab.live.runs.protocol import Action, Frame, RunInfo
from catlab.store import model_file
from catlab.store.datasets import DatasetEntry
from catlab.web import streams
from catlab.web.context import HOST_ONLY, Asker, Body, OwnRun, TheLab
from catlab.web.recipe_body import RecipeBody
from catlab.web.uploads import Verdict, uploaded_picture, verdict

router = APIRouter(prefix="/api/runs", tags=["runs"])


class NewRun(RecipeBody):
    dataset: str | None = Field(None, description="A name. The default is classic, or else drawn.")
    alpha: float | None = Field(None, description="The default is a round value under 2/L.")
    changes: list[tuple[int, float]] = Field(
        [], max_length=200, description="From this step on, this α."
    )
    steps: int = DEFAULT_STEPS
    experiment: str | None = Field(None, description="A ready experiment. Its settings win.")
    step: int = Field(0, description="Train to this step first, for a few seconds at most.")


class Control(Body):
    action: Action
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


async def _dataset(lab: Lab, name: str | None, *, own: bool) -> DatasetEntry:
    """Without `own`, only a built-in dataset is found."""
    if name is None:
        return await lab.work(lab.home.datasets.default)
    return await lab.work(lambda: lab.home.datasets.named(name, own=own))


@router.post("", status_code=201)
async def create_run(body: NewRun, lab: TheLab, visitor: Asker) -> RunInfo:
    """A new run, paused at `step`."""
    recipe, name = Recipe(**body.model_dump(include={each.name for each in OPTIONS})), body.dataset
    experiment = None if body.experiment is None else experiment_named(body.experiment)
    if experiment:
        recipe, name = experiment.recipe(recipe), experiment.dataset or name
    own = visitor.is_host and not (experiment and experiment.dataset)
    dataset = await _dataset(lab, name, own=own)
    if experiment and not experiment.dataset and dataset.built_in == "negatives":
        dataset = await _dataset(lab, None, own=False)  # there one neuron keeps no such promise
    steps = (experiment and experiment.steps) or body.steps
    check_range("step", body.step, 0, max(0, steps))
    run = await lab.runs.create(
        visitor.id, dataset, recipe, body.alpha, steps, changes=body.changes
    )
    if experiment and (alpha := experiment.alpha(run.learner)):
        await run.set_alpha(alpha)
    if body.step:
        await lab.runs.train_ahead(run, body.step)
    return run.info()


@router.post("/from-model", status_code=201, dependencies=HOST_ONLY)
async def load_model(
    file: UploadFile, lab: TheLab, visitor: Asker, dataset: Annotated[str | None, Form()] = None
) -> RunInfo:
    """A new run whose step 0 is a saved model. `dataset` gives way to one with its classes."""
    initial = model_file.decode_model(await file.read(model_file.MAX_BYTES + 1))
    run = await lab.runs.load(initial, await _dataset(lab, dataset, own=visitor.is_host))
    return run.info()


@router.get("", dependencies=HOST_ONLY)
async def list_runs(lab: TheLab) -> list[KeptRun]:
    """The host's kept runs, newest first."""
    kept = await lab.runs.kept()
    datasets = {entry.id: entry for entry in await lab.work(lab.home.datasets.all)}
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


@router.post("/{run_id}/control")
async def control_run(body: Control, run: OwnRun, lab: TheLab) -> RunInfo:
    """`reset` answers with a new run, under a new `id`; the old one is kept and rewound to 0."""
    return (await lab.runs.control(run, body.action, body.step, body.onward)).info()


@router.patch("/{run_id}")
async def change_run(body: Changes, run: OwnRun, lab: TheLab) -> RunInfo:
    """At a past step, a new α or an earlier end answers with a branch, under a new `id`."""
    return (await lab.runs.change(run, body.alpha, body.steps, body.speed, body.name)).info()


@router.delete("/{run_id}", status_code=204)
async def delete_run(run_id: str, lab: TheLab, visitor: Asker) -> None:
    await lab.runs.delete(run_id, visitor.id)


@router.get("/{run_id}/events", response_class=Response, responses=streams.EVENTS)
async def watch_run(run: OwnRun, visitor: Asker, light: bool = False) -> Response:
    """`frame` events. With `light` they lack the arrays, and `charts` events come too."""
    return streams.stream(run.viewers.light_feed if light else run.viewers.full_feed, run, visitor)


@router.get("/{run_id}/snapshot")
async def poll_run(run: OwnRun) -> Response:
    """The newest events of the light stream, by name."""
    return await streams.snapshot(run.viewers.light_feed, run)


@router.get("/{run_id}/steps/{step}", response_model=Frame)
async def get_step(step: int, run: OwnRun) -> Response:
    """The frame of any step reached."""
    return Response(await run.compute(run.frame, step), media_type="application/json")


@router.get("/{run_id}/frame", response_model=Frame)
async def get_frame(run: OwnRun) -> Response:
    """The frame of the step on show."""
    return Response(await run.compute(run.frame), media_type="application/json")


@router.post("/{run_id}/classify")
async def classify(file: UploadFile, run: OwnRun, lab: TheLab, step: int | None = None) -> Verdict:
    picture = await uploaded_picture(file, lab.pools)
    return await run.compute(lambda at: verdict(picture, run, at), step)
