import doctest
import os
import sys
import tempfile
import zipfile

import isoforge
import pytest
from support import BUILD, ROOT, run

PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```pycon" in page.read_text()
]

TYPED_USE = """
from typing_extensions import assert_type
from isoforge import *

assert_type(Fp(419).mul(2, 3), int)
assert_type(Curve(Fp2(419), 0).isogeny((1, 2), 3).codomain.j_invariant(), tuple[int, int])
assert_type(list(Batch(Fp(scan("2^e-1", {"e": range(9)})[0])).vector([1]) ** 2), list[int])
assert_type((3 * EllipticCurve(GF(419), [1, 0])(0, 0)).x() ** 2 + 1, FieldElement)
Fp(419).mul(2.5, 3)  # type: ignore[arg-type]
"""


def test_the_public_names_are_kept():
    released = (
        "PRESETS Batch Certificate Chain Curve Estimate Field Fp Fp2 Isogeny Modulus Plan Space Vector "
        "count emit estimate gpus hunt inspect integer moduli plan prove scan search"
    )
    assert set(released.split()) <= set(isoforge.__all__)
    assert sorted(name for name in vars(isoforge) if not name.startswith("_")) == sorted(isoforge.__all__)
    assert isoforge.__version__ in run(BUILD / "bin/isoforge", "--version")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_manual_is_true(page):
    manual = page.read_text().replace("```", "\n")
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
        doctest.DocTestParser().get_doctest(manual, {}, page.name, None, 0)
    )
    assert failed == 0 and tried > 0


@pytest.mark.slow
def test_a_wheel_works_outside_the_checkout(tmp_path):
    # With the flags of the main build, and at its depth, ccache has nearly every object already.
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=ROOT) as build:
        settings = [f"build-dir={build}", "cmake.define.ISOFORGE_CUDA=OFF"]
        settings.append(f"cmake.define.ISOFORGE_WERROR={os.environ.get('ISOFORGE_WERROR', 'OFF')}")
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        options = [
            "--no-build-isolation",
            "--no-deps",
            "--no-index",
            *(f"--config-settings={s}" for s in settings),
        ]
        two_jobs = {**os.environ, "CMAKE_BUILD_PARALLEL_LEVEL": "2"}
        run(*pip, "wheel", ROOT, "--wheel-dir", tmp_path, *options, env=two_jobs, timeout=None)
    (wheel,) = tmp_path.glob("isoforge-*.whl")
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"isoforge"}

    outside = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(*pip, "--python", python, "install", "--no-index", wheel, **outside)
    (tmp_path / "use.py").write_text("""
import isoforge
from isoforge import *
(m,) = hunt(Space(smooth=61, bits=(250, 256)), unit_word=True, two_power=256, count=1, seed=1)
prove(p := 2**256 * m - 1).verify()
curve = Curve(Fp2(p), 0)
print(curve.isogeny(curve.torsion_basis(m)[0], m).codomain != curve)
print(plan(leaves=6, mul=2, iso=1, cores=2, method="ilp").cost, gpus(), isoforge.__file__)
""")
    assert run(python, "use.py", **outside).startswith(f"True\n18.0 [] {tmp_path}")

    ilp = "strategy --leaves 5 --mul 1 --iso 1 --cores 2 --method ilp".split()
    assert "optimal" in run(tmp_path / "venv/bin/isoforge", *ilp, **outside)

    (tmp_path / "typed.py").write_text(TYPED_USE)
    run(sys.executable, "-m", "mypy", "--strict", "--python-executable", python, "typed.py", **outside)
