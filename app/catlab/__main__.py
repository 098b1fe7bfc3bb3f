"""Where the command starts. Nothing slow may be imported before the signals are set."""

import signal

from catlab.stopping import exit_at_once_on_stop


def main() -> None:
    exit_at_once_on_stop(130)
    from catlab import cli

    for number in (signal.SIGINT, signal.SIGTERM):  # a command unwinds, and so tidies up
        signal.signal(number, signal.default_int_handler)
    cli.main()


if __name__ == "__main__":
    main()
