"""Times the scripts of examples/sage under isoforge and under Sage.

Usage: PYTHONPATH=build/python python bench/python_sage.py PYTHON_WITH_PASSAGEMATH
"""

import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1] / "examples/sage"

# The import is not timed. Later runs find their modules loaded and their plans made.
TIMER = """
import contextlib, gc, io, sys, time, {module}
code = open(sys.argv[1]).read().replace("from isoforge ", "from {module} ")
for run in range({runs}):
    gc.collect()
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.process_time()
        exec(code, {{}})
    print(time.process_time() - start)
"""


def seconds(python: str, module: str, runs: int, script: Path) -> list[float]:
    output = subprocess.check_output([python, "-c", TIMER.format(module=module, runs=runs), script])
    return [float(line) for line in output.split()]


def main(sage_python: str) -> None:
    print(
        f"{'ms':16}{'first run':>27}{'best later run':>27}\n{'':16}"
        + f"{'Sage':>9}{'isoforge':>9}{'ratio':>9}" * 2
    )
    for script in sorted(SCRIPTS.glob("*.py")):
        theirs = seconds(sage_python, "passagemath_schemes", 3, script)
        ours = seconds(sys.executable, "isoforge", 6, script)
        pairs = (theirs[0], ours[0]), (min(theirs[1:]), min(ours[1:]))
        print(f"{script.stem:16}" + "".join(f"{1e3 * a:9.0f}{1e3 * b:9.1f}{a / b:9.0f}" for a, b in pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
