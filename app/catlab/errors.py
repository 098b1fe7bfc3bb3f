"""Refusals that a user can act on.

The message is an English template, which doubles as its key in the translation catalogues:
`InputError("The file {name} is empty.", name=name)`.
"""

from collections.abc import Callable


class CatlabError(Exception):
    """The command line prints it as one line; HTTP answers with `status` and a translation."""

    status = 400

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values
        super().__init__(self.worded(str))

    def worded(self, translate: Callable[[str], str]) -> str:
        """The message in a reader's language. A value may itself be an error: the cause."""
        values = {
            name: value.worded(translate) if isinstance(value, CatlabError) else value
            for name, value in self.values.items()
        }
        return translate(self.template).format(**values)


class InputError(CatlabError):
    status = 422


class DownloadError(InputError):
    """Its message is the cause alone: the caller adds what was wanted and what else to try."""


class ForbiddenError(CatlabError):
    status = 403


class NotFoundError(CatlabError):
    status = 404


class ConflictError(CatlabError):
    status = 409


class TooLargeError(CatlabError):
    status = 413


class BusyError(CatlabError):
    status = 429


class StorageError(CatlabError):
    status = 507


class DamagedError(StorageError):
    """What is on the disk is not what catlab wrote."""
