"""Ctrl-C and SIGTERM while there is nothing to save."""

import os
import signal


def exit_at_once_on_stop(status: int) -> None:
    """A KeyboardInterrupt inside an import prints a traceback, or is swallowed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(status))
