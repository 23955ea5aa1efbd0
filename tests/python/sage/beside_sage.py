"""Runs where Sage and isoforge are both installed: the scripts that it is given, and then the conversions."""

import contextlib
import io
import sys
from pathlib import Path

import isoforge
import passagemath_schemes as sage

for script in map(Path, sys.argv[1:]):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script.read_text().replace("from isoforge ", "from passagemath_schemes "), {})
    assert printed.getvalue() == Path(__file__).with_name(f"{script.stem}.txt").read_text(), script

for theirs in sage.GF(419), sage.GF(431**2, "i", modulus=[1, 0, 1]):
    K = isoforge.GF(theirs)
    z = K(3 * theirs.gen() + 5)
    assert K.sage() is theirs and z.sage() == 3 * theirs.gen() + 5 and z == 3 * K.gen() + 5
    assert z * theirs.gen() == z * K.gen() and sage.Integer(2) * z == z + z == z ** sage.Integer(1) * 2
    assert K(sage.Integer(1) / 2) * 2 == 1

    E = isoforge.EllipticCurve(sage.EllipticCurve(theirs, [2, -1, 0, 1, 0]))
    P, Q = [E.lift_x(x) for x in range(2, 30) if E.is_x_coord(x)][:2]
    assert str(E.sage()) == str(E) and E(P.sage() + Q.sage()) == P + Q and E(E(0).sage()) == 0
    assert sage.Integer(5) * P == 5 * P

    phi = E.isogeny(P, algorithm="factored")
    for ours in phi, E.isogenies_prime_degree(2)[0].dual() * E.isogenies_prime_degree(2)[0]:
        assert ours.sage()(Q.sage()) == ours(Q).sage()
    native = E.sage().isogeny(P.sage(), algorithm="factored")
    assert isoforge.CurveMorphism.from_sage(native) == phi
    assert isoforge.CurveMorphism.from_sage(native.dual()) == phi.dual()
