"""Every refusal as JSON with a `detail` to act on, or as a page where a person asked for one."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from catlab.errors import CatlabError, InputError, NotFoundError, StorageError, TooLargeError
from catlab.web.bodies import too_large
from catlab.web.language import error_response, worded
from catlab.web.rendering import page


class Refusal(TypedDict):
    detail: str


async def _refused(request: Request, error: CatlabError) -> Response:
    if request.scope["path"].startswith(("/api/", "/static/")):
        return error_response(error, request)
    return page(request, "error.html", error.status, message=worded(error, request))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"][1:]) or first["loc"][0]
    if first["type"] == "json_invalid":
        return await _refused(request, InputError("The request's body is not valid JSON."))
    cause = InputError("“{field}” is not valid: {cause}.", field=field, cause=first["msg"])
    return await _refused(request, cause)


async def _not_found(request: Request, error: HTTPException) -> Response:
    return await _refused(request, NotFoundError("There is nothing at this address."))


async def _unreadable(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, OSError):  # a large upload waits in a temporary file
        return await _refused(
            request, StorageError("There is no room on the disk for temporary files.")
        )
    return error_response(
        CatlabError("The upload cannot be read: {cause}", cause=error.detail), request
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
