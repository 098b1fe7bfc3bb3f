"""Teaching: pictures with their right answers join a working copy, and a new run learns from it."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from catlab.core.copies import equal_pictures
from catlab.core.examples import Examples, Picture
from catlab.data.dataset import Dataset
from catlab.errors import ConflictError, NotFoundError
from catlab.live.runs.registry import Runs
from catlab.live.runs.run import Run
from catlab.live.workers import HOST
from catlab.store.datasets import DatasetEntry
from catlab.store.working_copies import WorkingCopy

MAX_PICTURES = 3000  # in the dataset, all of which is written anew for each change
RESAVED = 12  # of 255: a photo that a page has saved anew differs by no more in any byte
RELOAD_SECONDS = 3  # a page that is being reloaded watches nothing for a moment

# "known": it trains with this answer already. "disputed": the original has it in the other class.
Fate = Literal["added", "corrected", "known", "disputed", "test"]


def with_answers(
    dataset: Dataset, taught: int, pictures: Sequence[Picture], label: int
) -> tuple[Dataset, list[Fate]]:
    """The last `taught` training pictures are the only ones whose answers may change."""
    flat = [replace(picture, pixels=picture.pixels.reshape(-1)) for picture in pictures]
    offered = Examples.of(flat, [label] * len(flat))
    m, first = len(dataset.train), len(dataset.train) + len(dataset.test)
    groups = equal_pictures(dataset.train.pixels, dataset.test.pixels, offered.pixels)
    twins = {number: group[0] for group in groups for number in group}
    labels = dataset.train.labels.copy()
    own = dataset.train.pixels[m - taught :].astype(np.int16)
    fates: list[Fate] = []
    for number in range(first, first + len(offered)):
        twin = twins.get(number, number)
        if taught and twin >= first:
            gaps = np.abs(own - offered.pixels[number - first]).max(axis=1)
            twin = m - taught + int(gaps.argmin()) if gaps.min() <= RESAVED else twin
        if m <= twin < first:
            fates.append("test")
        elif twin == number:
            fates.append("added")
        elif twin >= first or labels[twin] == label:
            fates.append("known")
        elif twin < m - taught:
            fates.append("disputed")
        else:
            labels[twin] = label
            fates.append("corrected")
    new = offered.take(np.flatnonzero([fate == "added" for fate in fates]))
    return replace(dataset, train=replace(dataset.train, labels=labels).followed_by(new)), fates


def check_teachable(run: Run) -> None:
    if run.plan.recipe.pictures or run.plan.recipe.shuffle_labels:
        raise ConflictError(
            "This run leaves out pictures or shuffles their labels, so it could miss your answer. "
            "Turn that off under “What if”."
        )
    if run.classes != run.dataset.classes:
        raise ConflictError("This loaded model has other classes than the dataset.")


class Teaching:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._home = runs.home
        self._work = runs.pools.work
        self._changing = asyncio.Lock()
        self._originals: dict[str, str] = {}  # of the earlier copies that are gone
        self._untidy = True  # the last server may have left an earlier copy

    async def teach(
        self, run: Run, pictures: Sequence[Picture], label: int, name: str
    ) -> tuple[Run, list[Fate]]:
        """The run that knows these answers, and what became of each picture."""
        check_teachable(run)

        def write() -> tuple[DatasetEntry, list[Fate]]:
            copy = self._home.copies.of(run.dataset.id)
            entry, history = (copy.entry, copy.history) if copy else (run.dataset, [])
            if entry.m_train + entry.m_test > MAX_PICTURES:
                raise ConflictError(
                    "Teaching copies the dataset, so it takes one of up to {most} pictures.",
                    most=MAX_PICTURES,
                )
            if not copy and self._home.copies.original_of(entry.id) != entry.id:
                raise _moved_on()
            taught = len(copy.answers) if copy else 0
            dataset, fates = with_answers(self._home.datasets.load(entry), taught, pictures, label)
            if {"added", "corrected"} & set(fates):
                answers = dataset.train.labels[entry.m_train - taught :].tolist()
                original, wanted = (copy.original, entry.name) if copy else (entry.id, name)
                entry = self._home.copies.write(original, wanted, dataset, [*history, answers])
            elif "known" not in fates:
                entry = run.dataset
            return entry, fates

        async with self._changing:
            entry, fates = await self._work(write)
            return await self._train_like(run, entry), fates

    async def undo(self, run: Run) -> Run:
        """Take back the last change. Only a run that has seen it may, so a repeat takes no more."""

        def write() -> DatasetEntry:
            copy = self._home.copies.of(run.dataset.id)
            if copy is None or copy.entry.id != run.dataset.id or not copy.history:
                raise _moved_on()
            before = replace(copy, history=copy.history[:-1])
            if not before.history:
                with suppress(NotFoundError):
                    original = self._home.datasets.get(copy.original)
                    self._home.copies.discard(copy)
                    return original
            dataset = _as_before(self._home.datasets.load(copy.entry), copy, before)
            return self._home.copies.write(copy.original, copy.entry.name, dataset, before.history)

        async with self._changing:
            return await self._train_like(run, await self._work(write))

    async def _train_like(self, run: Run, dataset: DatasetEntry) -> Run:
        """From the start to the end. A default α gives way to the new pictures' own."""
        if dataset.id == run.dataset.id:
            return run
        self._untidy = True
        entries = {entry.id: entry for entry in await self._work(self._home.datasets.all)}
        for other in self._runs.live():
            other.dataset = entries.get(other.dataset.id, other.dataset)
        plan, (first, *changes) = run.plan, run.history.record.alphas
        alpha = None if first[1] == run.learner.default_alpha else first[1]
        fresh = await self._runs.create(
            HOST, dataset, plan.recipe, alpha, plan.steps, plan.initial, changes
        )
        await self._runs.train_ahead(fresh, plan.steps)
        await fresh.adjust(speed=run.speed if fresh.status != "paused" else "max")
        fresh.play()
        return fresh

    def successor(self, dataset_id: str) -> DatasetEntry:
        """What took the place of an earlier copy, for a page that slept through the change."""
        if original := self._originals.get(dataset_id):
            copy = self._home.copies.of(original)
            return copy.entry if copy else self._home.datasets.get(original)
        return self._home.datasets.get(dataset_id)

    async def tidy(self) -> None:
        """Delete the earlier copies that nobody uses. One with a named run is the user's now."""
        if not self._untidy or self._changing.locked():
            return
        async with self._changing:
            earlier = await self._work(self._home.copies.earlier)
            self._untidy = bool(earlier)
            lately = time.monotonic() - RELOAD_SECONDS
            for dataset_id in earlier:
                live = [run for run in self._runs.live() if run.dataset.id == dataset_id]
                if any(r.watched or r.last_used > lately or self._runs.in_class(r) for r in live):
                    continue
                kept = await self._runs.kept()
                if any(run.plan.dataset == dataset_id and run.plan.name for run in kept):
                    await self._work(self._home.copies.set_free, dataset_id)
                else:
                    original = await self._work(self._home.copies.original_of, dataset_id)
                    self._originals[dataset_id] = original
                    await self._runs.delete_dataset(dataset_id, with_runs=True)


def _as_before(dataset: Dataset, copy: WorkingCopy, before: WorkingCopy) -> Dataset:
    own = len(dataset.train) - len(copy.answers)
    train = dataset.train.take(np.arange(own + len(before.answers)))
    train.labels[own:] = before.answers
    return replace(dataset, train=train)


def _moved_on() -> ConflictError:
    return ConflictError(
        "The working copy has changed since this run began. Choose a dataset again to go on."
    )
