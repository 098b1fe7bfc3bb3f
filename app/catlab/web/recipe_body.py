"""A recipe's fields as part of a request."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from catlab.core.recipe import Recipe
from catlab.web.context import Body

if TYPE_CHECKING:
    RecipeBody = Body
else:
    _fields: dict[str, Any] = {
        each.name: (each.type, Field(each.default, description=each.metadata["option"].help))
        for each in fields(Recipe)
    }
    RecipeBody = create_model("RecipeBody", __base__=Body, **_fields)
