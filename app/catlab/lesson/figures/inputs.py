"""What a reader may type. The page takes its opening values and its limits from these types."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Feature = Annotated[float, Field(ge=0, le=1)]
Signed = Annotated[float, Field(ge=-10, le=10)]
Label = Annotated[int, Field(ge=0, le=1)]
Flag = Annotated[int, Field(ge=0, le=1)]
Probability = Annotated[float, Field(ge=0.000001, le=0.999999)]
Rate = Annotated[float, Field(ge=0.00001, le=10)]
THREE = Field(min_length=3, max_length=3)


class Inputs(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)
