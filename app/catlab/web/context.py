"""What routes ask for by annotation. These are async so that none costs a thread."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict

from catlab.errors import BusyError, ForbiddenError, NotFoundError
from catlab.live.classroom.room import Room
from catlab.live.lab import Lab
from catlab.live.runs.run import Run
from catlab.web.access import Visitor
from catlab.web.throttle import Throttle


class Body(BaseModel):
    """A misspelt field is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


async def _lab(request: Request) -> Lab:
    lab: Lab = request.app.state.lab
    return lab


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.scope["visitor"]
    return visitor


TheLab = Annotated[Lab, Depends(_lab)]
Asker = Annotated[Visitor, Depends(_visitor)]


async def require_host(visitor: Asker) -> None:
    if not visitor.is_host:
        raise ForbiddenError(
            "Only the host can do this. If that is you, open the link that catlab printed."
        )


HOST_ONLY = [Depends(require_host)]


async def _own_run(run_id: str, lab: TheLab, visitor: Asker) -> Run:
    return await lab.runs.get(run_id, visitor.id)


# A guest holds a run only while they may see all of it: `Rooms` ends a branch when that changes.
OwnRun = Annotated[Run, Depends(_own_run)]


class WrongCodes:
    """A device that guesses is locked out soon; its address, which a class may share, late."""

    def __init__(self) -> None:
        self.by_device = Throttle(burst=10, per_second=0.1)
        self.by_address = Throttle(burst=600, per_second=10)


async def find_room(code: str, request: Request, lab: TheLab, visitor: Asker) -> Room:
    room = lab.rooms.find(code)
    if not visitor.is_host and not (room and visitor.id in room.devices):
        wrong: WrongCodes = request.app.state.wrong_codes
        address = request.client.host if request.client else ""
        device = visitor.id if visitor.returning else address
        locked = wrong.by_address.exhausted(address) or (
            visitor.returning and wrong.by_device.exhausted(device)
        )
        if not locked and room is None:
            wrong.by_address.take(address)
            locked = not wrong.by_device.take(device)
        if locked:
            raise BusyError("Too many wrong class codes. Wait a minute, then try again.")
    if room is None:
        raise NotFoundError("There is no class with this code. It may have ended.")
    return room


TheRoom = Annotated[Room, Depends(find_room)]
