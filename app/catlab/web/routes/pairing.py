"""Making a phone the teacher's remote, with nothing secret on the projector.

The phone shows a number, and the teacher types it on a screen that is already the host's. The
number belongs to that phone's cookie, so it is of no use to anyone who watches it being typed.
"""

import io
import secrets
import time
from dataclasses import dataclass

import segno
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field
from typing_extensions import TypedDict

from catlab.errors import ForbiddenError, InputError
from catlab.web.addresses import addresses
from catlab.web.context import HOST_ONLY, Asker, Body
from catlab.web.rendering import page
from catlab.web.responses import sends

router = APIRouter(tags=["leading"])

MAX_WAITING = 1000
WAIT_SECONDS = 120  # after a phone last asked


@dataclass
class Waiting:
    number: str
    seen: float = 0
    accepted: bool = False


class Pairing(TypedDict):
    number: str | None  # None once this device is the host's


class Number(Body):
    number: str = Field(max_length=20)


def _waiting(request: Request) -> dict[str, Waiting]:
    """By device, the longest unseen first."""
    waiting: dict[str, Waiting] = request.app.state.pairing
    for device, phone in list(waiting.items()):
        if len(waiting) <= MAX_WAITING and time.monotonic() - phone.seen < WAIT_SECONDS:
            break
        del waiting[device]
    return waiting


@router.get("/remote", response_class=HTMLResponse)
async def pairing_page(request: Request, visitor: Asker) -> Response:
    return RedirectResponse("/desk", 303) if visitor.is_host else page(request, "lead/pairing.html")


@router.post("/api/pairing")
async def wait_to_pair(request: Request, response: Response, visitor: Asker) -> Pairing:
    """This device's number. Once the host has accepted it, the answer sets the host's cookie."""
    if visitor.is_host:
        return {"number": None}
    if not visitor.returning:
        raise ForbiddenError("Allow cookies for this page, then reload it.")
    waiting = _waiting(request)
    phone = waiting.pop(visitor.id, None)
    while phone is None:
        number = f"{secrets.randbelow(10**6):06}"
        if all(number != other.number for other in waiting.values()):
            phone = Waiting(number)
    if phone.accepted:
        request.scope["make_host"](response)
        return {"number": None}
    phone.seen = time.monotonic()
    waiting[visitor.id] = phone
    return {"number": phone.number}


@router.put("/api/pairing", status_code=204, dependencies=HOST_ONLY)
async def accept_phone(body: Number, request: Request) -> None:
    number = "".join(filter(str.isdecimal, body.number))
    phone = next((each for each in _waiting(request).values() if each.number == number), None)
    if phone is None:
        raise InputError("No phone is showing this number. Check it on your phone.")
    phone.accepted = True


@router.get("/api/pairing/qr.svg", dependencies=HOST_ONLY, **sends("image/svg+xml"))
async def pairing_code(request: Request) -> Response:
    code = segno.make_qr(f"{outside_address(request)}/remote")
    code.save(file := io.BytesIO(), "svg", omitsize=True, light="white")
    return Response(file.getvalue(), 200, {"Cache-Control": "no-store"}, "image/svg+xml")


def outside_address(request: Request) -> str:
    """The one that the teacher chose for the class, or else the likeliest."""
    urls = [choice["url"] for choice in addresses(request.app.state.settings)]
    room = next(reversed(request.app.state.lab.rooms.all()), None)
    return str(room.address) if room and room.address in urls else urls[0]
