"""A recipe's fields as part of a request."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from catlab.core.recipe import Recipe, layer_sizes
from catlab.web.context import Body

if TYPE_CHECKING:
    RecipeBody = Body
else:
    _fields: dict[str, Any] = {
        each.name: (each.type, Field(each.default, description=each.metadata["option"].help))
        for each in fields(Recipe)
    }
    # Pydantic alone would read true as a layer of one unit.
    _sizes, _about = _fields["hidden"]
    _fields["hidden"] = (Annotated[_sizes, BeforeValidator(layer_sizes)], _about)
    RecipeBody = create_model("RecipeBody", __base__=Body, **_fields)
