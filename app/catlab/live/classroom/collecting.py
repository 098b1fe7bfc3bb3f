"""What the teacher does with a class's photos. Each is safe to repeat, and stored when it ends."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from catlab.core.examples import gathered
from catlab.data.importing.collection import Collection, checked_names
from catlab.errors import ConflictError, InputError, NotFoundError
from catlab.live.classroom.photos import MAX_WALL, Classes, fingerprint
from catlab.live.classroom.room import Room
from catlab.live.lab import Lab
from catlab.store.datasets import DatasetEntry
from catlab.store.names import clean_name
from catlab.store.rooms import Photo


def _tell_phones(room: Room) -> None:
    room.photos.version += 1
    room.announce()


async def name_classes(lab: Lab, room: Room, classes: Classes | None) -> None:
    """None goes back to the run's own."""
    room.photos.named = classes and checked_names(classes)
    room.announce()
    await lab.rooms.save(room)


async def _hang(lab: Lab, room: Room, photos: list[Photo]) -> None:
    await lab.work(lab.home.rooms.hang, room.code, *photos)
    for photo in photos:
        room.photos.offers.pop(photo.id, None)
        room.photos.wall[photo.id] = photo


async def approve(lab: Lab, room: Room, labels: Mapping[str, int]) -> int:
    """Hang just these photos, under these labels. Those that no longer wait are passed over."""
    async with lab.rooms.changing(room):
        offers = room.photos.offers
        photos = [replace(offers[key], label=y) for key, y in labels.items() if key in offers]
        if len(room.photos.wall) + len(photos) > MAX_WALL:
            raise ConflictError(
                "The wall holds {most} photos, and has room for {left} more.",
                most=MAX_WALL,
                left=MAX_WALL - len(room.photos.wall),
            )
        await _hang(lab, room, photos)
        _tell_phones(room)
        return len(photos)


async def relabel(lab: Lab, room: Room, photo_id: str, label: int) -> None:
    """A waiting photo goes on waiting."""
    async with lab.rooms.changing(room):
        photo = replace(room.photos.get(photo_id), label=label)
        if photo_id in room.photos.wall:
            await _hang(lab, room, [photo])
        else:
            room.photos.offers[photo_id] = photo
        _tell_phones(room)


async def discard(lab: Lab, room: Room, photo_id: str) -> None:
    async with lab.rooms.changing(room):
        if photo_id in room.photos.wall:
            await lab.work(lab.home.rooms.take_down, photo_id)
        room.photos.offers.pop(photo_id, None)
        room.photos.wall.pop(photo_id, None)
        _tell_phones(room)


async def withdraw(lab: Lab, room: Room, photo_id: str, sender: str) -> None:
    """A student takes back a photo that still waits."""
    async with lab.rooms.changing(room):
        if room.photos.get(photo_id, sender).id in room.photos.wall:
            raise ConflictError("This photo is already on the wall. Ask the teacher to remove it.")
        del room.photos.offers[photo_id]


async def keep_wall(lab: Lab, room: Room, name: str) -> DatasetEntry:
    """The wall as a dataset that this class may see. An unchanged wall gives the same one again."""
    store, name = lab.home.datasets, clean_name(name)
    async with lab.rooms.changing(room):
        classes = room.photo_classes
        photos = room.photos.approved(classes)
        if {photo.label for photo in photos} != {0, 1}:
            raise InputError("To train on the wall, it needs photos of both classes.")
        key = fingerprint(name, photos)

        def keep() -> DatasetEntry:
            with suppress(KeyError, NotFoundError):
                return store.get(room.photos.kept[key])
            wall = Collection(
                classes,
                tuple(photo.id for photo in photos),
                np.array([photo.pixels for photo in photos]),
                np.array([photo.label for photo in photos]),
                positive=classes[1],
                features=gathered([photo.features for photo in photos]),
            )
            return store.add(store.free_name(name), wall.to_dataset())

        entry = await lab.work(keep)
        room.photos.kept = {key: entry.id}
    await lab.rooms.disclose(room, {entry.id})
    return entry
