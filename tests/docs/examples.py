"""Runs the examples in one page of the manual, in an empty folder.

A console block holds `$ command` lines, each followed by what it prints. A line that is only an
ellipsis stands for any lines, and an ellipsis within a line for any text. Standard error is left
out, unless the command redirects it.

Usage: examples.py PROGRAM_FOLDER PAGE
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def commands_in(page):
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        before, *steps = re.split(r"^\$ ", block, flags=re.MULTILINE)
        assert not before, f"a console block must start with a command: {before}"
        for step in steps:
            yield re.split(r"(?<!\\)\n", step, maxsplit=1)


def matches(shown, printed):
    lines = (line.rstrip() for line in shown.strip("\n").splitlines())
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line).replace("…", ".*") + r"\n" for line in lines
    )
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines()))


def main(programs, page):
    environment = os.environ | {"PATH": programs + os.pathsep + os.environ["PATH"]}
    steps = list(commands_in(Path(page).read_text(encoding="utf-8")))
    assert steps, "the page has no console block"
    with tempfile.TemporaryDirectory() as folder:
        for command, shown in steps:
            result = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            shows_error = '"error"' in shown or "isoforge: " in shown
            if not matches(shown, result.stdout) or (result.returncode != 0 and not shows_error):
                printed = result.stdout + result.stderr
                sys.exit(f"$ {command}\n{shown}\nbut it gave status {result.returncode}, and:\n{printed}")


if __name__ == "__main__":
    main(*sys.argv[1:])
