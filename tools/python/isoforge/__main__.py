"""The `isoforge` command of a wheel, which holds the program beside the extension."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("isoforge"), ["isoforge", *sys.argv[1:]])


if __name__ == "__main__":
    main()
