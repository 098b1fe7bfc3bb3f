"""Plans, and the screen that leads."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response, UploadFile
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import Field
from typing_extensions import TypedDict

from catlab.errors import ConflictError, InputError, TooLargeError
from catlab.lesson.chapters import CHAPTERS
from catlab.lesson.plan import MAX_BYTES, READY, Kind, read_plan
from catlab.live.workers import HOST
from catlab.web.context import HOST_ONLY, Body, TheLab
from catlab.web.language import language_of, worded
from catlab.web.leading import OWN, Leading, leading_of
from catlab.web.rendering import page
from catlab.web.routes.pairing import outside_address

router = APIRouter(tags=["leading"], dependencies=HOST_ONLY)


TheLead = Annotated[Leading, Depends(leading_of)]
ScreenId = Annotated[str, Field(min_length=1, max_length=40, description="A tab's own name.")]


class Claim(Body):
    screen: ScreenId


class OnScreen(Claim):
    turn: int
    run: str | None = None
    chapter: int | None = Field(None, ge=1, le=CHAPTERS[-1])
    slide: str | None = Field(None, pattern=r"^[\w-]{1,60}$")
    phase: int = Field(0, ge=0)
    last_phase: int = Field(0, ge=0)


class Jump(Body):
    plan: str
    position: int = Field(0, ge=0)
    screen: ScreenId | None = Field(None, description="This screen takes the lead.")


class Press(Body):
    by: Literal[-1, 1]
    turn: int = Field(description="As last seen. If another press came first, this one is dropped.")


class PlanStep(TypedDict):
    plan: str
    position: int
    count: int
    kind: Kind
    title: str
    part: str
    minute: int
    address: str
    notes: list[str]
    options: list[tuple[str, bool]]
    lacks: list[str]  # what the step as written needs, and this computer has not got
    asked: bool  # it put a question to the class
    asking: bool  # Next will reveal the answer
    next: str | None


class LeadState(TypedDict):
    screen: str | None
    room: str | None
    run: str | None
    turn: int
    arrival: int
    phase: int
    last_phase: int
    step: PlanStep | None


class PlanOutline(TypedDict):
    title: str
    steps: list[str]


def _step(lead: Leading, language: str) -> PlanStep | None:
    if (plan := lead.current(language)) is None:
        return None
    place = lead.place
    written, *following = plan.steps[place.position : place.position + 2]
    step = lead.usable(written)
    return {
        "plan": place.plan or "",
        "position": place.position,
        "count": len(plan.steps),
        "kind": step.kind,
        "title": step.title,
        "part": step.part,
        "minute": step.minute,
        "address": "/plans/question" if place.asked else step.address,
        "notes": step.notes,
        "options": step.options,
        "lacks": lead.lacks(written, language),
        "asked": place.asked is not None,
        "asking": lead.asking,
        "next": lead.usable(following[0]).title if following else None,
    }


@router.get("/api/lead")
async def get_lead(lead: TheLead, request: Request) -> LeadState:
    return {
        "screen": lead.screen,
        "room": lead.room.code if lead.room else None,
        "run": lead.run,
        "turn": lead.place.turn,
        "arrival": lead.place.arrival,
        "phase": lead.phase,
        "last_phase": lead.last_phase,
        "step": _step(lead, language_of(request)),
    }


@router.put("/api/lead/screen")
async def take_lead(body: Claim, lead: TheLead, request: Request) -> LeadState:
    async with lead.changing():
        lead.hand_to(body.screen)
    return await get_lead(lead, request)


@router.put("/api/lead/showing")
async def tell_showing(body: OnScreen, lead: TheLead, lab: TheLab, request: Request) -> LeadState:
    """What the leading screen shows, for phones to follow. If none leads, this one now does."""
    async with lead.changing():
        if lead.screen not in (None, body.screen):
            raise ConflictError("Another screen leads.")
        lead.hand_to(body.screen)
        if body.turn == lead.place.turn:
            lead.run, lead.phase, lead.last_phase = body.run, body.phase, body.last_phase
        if (room := lead.room) and (body.run or body.chapter):
            run = await lab.runs.get(body.run, HOST) if body.run else room.run
            turned, room.phase = room.phase != body.phase, body.phase
            if (run, body.chapter, body.slide) != (room.run, room.chapter, room.slide):
                room.turn_to(run, body.chapter, body.slide)
                await lab.rooms.save(room)
            elif turned:
                room.announce()
    return await get_lead(lead, request)


@router.put("/api/lead/step")
async def go_to_step(body: Jump, lead: TheLead, request: Request) -> LeadState:
    """Start a plan, or jump within it."""
    async with lead.changing():
        await lead.jump(body.plan, body.position, language_of(request))
        lead.hand_to(body.screen or lead.screen)
    return await get_lead(lead, request)


@router.post("/api/lead/press")
async def press(body: Press, lead: TheLead, request: Request) -> LeadState:
    """Next or Back."""
    async with lead.changing():
        if body.turn == lead.place.turn:
            await lead.press(body.by, language_of(request))
    return await get_lead(lead, request)


@router.delete("/api/lead/step")
async def stop_plan(lead: TheLead, request: Request) -> LeadState:
    async with lead.changing():
        await lead.stop()
    return await get_lead(lead, request)


@router.put("/api/plans/own")
async def load_plan(file: UploadFile, lead: TheLead, request: Request) -> PlanOutline:
    """Keep the teacher's own plan, in place of the last. A mistake is refused by its line."""
    data = await file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLargeError("A plan is a text file of at most {size} kB.", size=MAX_BYTES // 1000)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("Save the plan as plain text, in UTF-8.") from None
    plan = read_plan(text, language_of(request))
    async with lead.changing():
        lead.place.own_text = text
        if lead.place.plan == OWN:
            lead.place.passed = {}
            lead.place.position = min(lead.place.position, len(plan.steps) - 1)
    return {"title": plan.title, "steps": [step.address for step in plan.steps]}


@router.get("/plans/{name}.txt", response_class=PlainTextResponse)
async def plan_file(name: str, lead: TheLead, request: Request) -> str:
    return lead.text(name, language_of(request))


@router.get("/plans", response_class=HTMLResponse)
def plans_page(lead: TheLead, request: Request) -> Response:
    language, plans, problem = language_of(request), {}, ""
    for name in (*READY, OWN) if lead.place.own_text else READY:
        try:
            plans[name] = lead.plan(name, language)
        except InputError as error:  # the lesson has changed since it was loaded
            problem = worded(error, request)
    outside = outside_address(request) if request.app.state.settings.share else ""
    return page(
        request, "lead/plans.html", plans=plans, lead=lead, problem=problem, outside=outside
    )


@router.get("/plans/question", response_class=HTMLResponse)
async def question_page(request: Request) -> Response:
    """A plan's question, for the projector."""
    return page(request, "lead/question.html")
