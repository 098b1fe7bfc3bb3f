"""Where the command starts. Nothing slow may be imported before the signals are set."""

import gc
import os
import signal

from catlab.stopping import exit_at_once_on_stop


def main() -> None:
    exit_at_once_on_stop(130)
    # catlab holds BLAS to one thread. Any others would only spin for a while as NumPy loads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.disable()  # imports make objects that live for good, so scanning them only wastes time
    from catlab import cli

    gc.freeze()
    gc.enable()
    for number in (signal.SIGINT, signal.SIGTERM):  # a command unwinds, and so tidies up
        signal.signal(number, signal.default_int_handler)
    cli.main()


if __name__ == "__main__":
    main()
