"""The picture that a request asks about."""

from pydantic import Field

from catlab.core.examples import Picture
from catlab.errors import InputError
from catlab.live.lab import Lab
from catlab.live.runs.run import Run
from catlab.live.workers import asker
from catlab.web.context import Body
from catlab.web.responses import Pixels, decoded


class PictureBody(Body):
    """One of the three. Pretrained features are best from 224×224, which `pixels` lacks."""

    pixels: Pixels | None = None
    held: str | None = Field(None, max_length=40, description="An id from POST /api/pictures.")
    number: int | None = Field(None, description="One of the run's own pictures.")

    @property
    def given(self) -> int:
        return sum(each is not None for each in (self.pixels, self.held, self.number))

    async def picture(self, run: Run, lab: Lab) -> Picture:
        if self.given != 1:
            raise InputError("Give exactly one of: pixels, held, number.")
        if self.held is not None:
            return lab.pictures.get(self.held, asker.get())
        if self.number is not None:
            return await lab.work(run.learner.example, self.number)
        return Picture(decoded(self.pixels or ""))
