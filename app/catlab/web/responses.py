"""Responses that are not JSON, and how OpenAPI learns of them."""

import base64
from typing import Annotated, Any

import numpy as np
from fastapi import Response
from pydantic import Field

from catlab.core.examples import N_X, Bytes
from catlab.data.pictures.render import png

BASE64_LENGTH = N_X // 3 * 4
Pixels = Annotated[
    str,
    Field(
        pattern="^[A-Za-z0-9+/]*$",
        min_length=BASE64_LENGTH,
        max_length=BASE64_LENGTH,
        description="64·64·3 bytes in base64",
    ),
]


def decoded(pixels: Pixels) -> Bytes:
    return np.frombuffer(base64.b64decode(pixels), np.uint8)


def sends(media_type: str) -> dict[str, Any]:
    """Arguments for a route's decorator."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def picture_response(pixels: Bytes, *, cached: bool = True) -> Response:
    keep = "private, max-age=86400" if cached else "no-store"
    return Response(png(pixels), headers={"Cache-Control": keep}, media_type="image/png")
