"""Every refusal as JSON with a `detail` to act on, or as a page where a person asked for one."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from catlab.errors import CatlabError, InputError, NotFoundError, StorageError, TooLargeError
from catlab.i18n import N_
from catlab.web.bodies import too_large
from catlab.web.language import error_response, worded
from catlab.web.rendering import page

# By pydantic's names for them.
FAULTS = {
    kind: sentence
    for kinds, sentence in [
        ("missing", N_("“{field}” is missing.")),
        ("extra_forbidden", N_("There is no setting named “{field}”.")),
        ("int_type int_parsing int_from_float", N_("“{field}” must be a whole number.")),
        ("float_type float_parsing finite_number", N_("“{field}” must be a number.")),
        ("bool_type bool_parsing", N_("“{field}” must be true or false.")),
        ("greater_than_equal", N_("“{field}” must be at least {ge}.")),
        ("less_than_equal", N_("“{field}” must be at most {le}.")),
        ("too_long string_too_long", N_("“{field}” is too long: the limit is {max_length}.")),
        ("too_short string_too_short", N_("“{field}” is too short: the least is {min_length}.")),
    ]
    for kind in kinds.split()
}


class Refusal(TypedDict):
    detail: str


async def _refused(request: Request, error: CatlabError) -> Response:
    if request.scope["path"].startswith(("/api/", "/static/")):
        return error_response(error, request)
    return page(request, "error.html", error.status, message=worded(error, request))


def _in_plain_words(fault: Mapping[str, Any]) -> InputError:
    """The validator's own text is English, and written for programmers."""
    kind, place, limits = fault["type"], fault["loc"], fault.get("ctx", {})
    if kind == "json_invalid":
        return InputError("The request's body is not valid JSON.")
    # After a field's name may come places in a list, or the labels of a union's members.
    names = [part for part in place if isinstance(part, str) and part.isidentifier()]
    field = place[-1] if kind == "extra_forbidden" else names[-1]
    if kind == "literal_error":
        choices = ", ".join(re.findall("'(.*?)'", limits["expected"]))
        return InputError("“{field}” must be one of: {choices}.", field=field, choices=choices)
    if kind in FAULTS and (field == place[-1] or kind.endswith("_equal")):
        return InputError(FAULTS[kind], **limits, field=field)
    return InputError("“{field}” is not in a form that catlab can read.", field=field)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    return await _refused(request, _in_plain_words(error.errors()[0]))


async def _not_found(request: Request, error: HTTPException) -> Response:
    return await _refused(request, NotFoundError("There is nothing at this address."))


async def _unreadable(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, OSError):  # a large upload waits in a temporary file
        return await _refused(
            request, StorageError("There is no room on the disk for temporary files.")
        )
    return error_response(
        CatlabError("The upload cannot be read: it is cut short, malformed or has too many parts."),
        request,
    )


async def _too_large(request: Request, error: HTTPException) -> Response:
    return error_response(too_large(request), request)


async def _out_of_memory(request: Request, error: MemoryError) -> Response:
    return await _refused(request, TooLargeError("There is not enough memory for this."))


def explain_failures(app: FastAPI) -> None:
    app.exception_handler(CatlabError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(400)(_unreadable)
    app.exception_handler(MemoryError)(_out_of_memory)
    app.exception_handler(413)(_too_large)
    app.exception_handler(404)(_not_found)
