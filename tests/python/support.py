import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ISOFORGE_BUILD", ROOT / "build"))


class Index:
    """An integer only through __index__, as Sage's are."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def run(*command, timeout=120, **options):
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(code):
    return run(sys.executable, "-B", "-c", code)


def command_line(*arguments, **options):
    output = run(BUILD / "bin/isoforge", *map(str, arguments), "--json", **options)
    return [json.loads(line) for line in output.splitlines()]


def json_lines(path):
    return [json.loads(line) for line in (ROOT / path).read_text().splitlines()]


def product(p, a, b):
    """In Fp, or in Fp2 for pairs."""
    if isinstance(a, int):
        return a * b % p
    return (a[0] * b[0] - a[1] * b[1]) % p, (a[0] * b[1] + a[1] * b[0]) % p


def random_element(field, rng):
    return rng.randrange(field.p) if field.degree == 1 else (rng.randrange(field.p), rng.randrange(field.p))
