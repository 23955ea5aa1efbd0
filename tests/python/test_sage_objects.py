"""sage/ holds what each script prints under Sage. The slow test checks that against passagemath."""

import copy
import operator
import pickle
import random
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import isoforge
import pytest
from isoforge import GF, EllipticCurve
from support import BUILD, ROOT, Index, product, run

FOLDER = ROOT / "tests/python/sage"
SCRIPTS = [*sorted((ROOT / "examples/sage").glob("*.py")), FOLDER / "small_curves.py"]

K = GF(431**2, "i", modulus=[1, 0, 1])
E = EllipticCurve(K, [0, 6, 0, 1, 0])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_script_prints_what_it_does_under_sage(script, capsys):
    runpy.run_path(script)
    assert capsys.readouterr().out == (FOLDER / f"{script.stem}.txt").read_text()


@pytest.mark.slow
def test_against_passagemath():
    python = BUILD / "sage/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", BUILD / "sage")
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
    run(*install, "--only-binary", ":all:", "--requirement", FOLDER / "requirements.txt", timeout=None)
    assert len(SCRIPTS) == 6
    run(python, FOLDER / "beside_sage.py", *SCRIPTS, timeout=None)


@pytest.mark.parametrize("prime", [3, 2**64 - 189, "sike-p434", "2^256-189"])
def test_elements_compute_as_integers_do(prime):
    p, rng = isoforge.integer(prime), random.Random(1)
    F, L = GF(prime), GF((prime, 2), "i", modulus=[1, 0, 1])
    for _ in range(30):
        a, b, c, d = (rng.choice([0, 1, p - 1, rng.randrange(p)]) for _ in range(4))
        n = rng.randrange(-(p**2), p**2)
        for operation in operator.add, operator.sub, operator.mul:
            assert int(operation(F(a), F(b))) == operation(a, b) % p
            assert int(operation(n, F(b))) == operation(n, b) % p == operation(F(n), Index(b)).lift()
        x, y = L([a, b]), c + L.gen() * F(d)
        assert tuple((x * y).list()) == product(p, (a, b), (c, d))
        assert (x * x).sqrt() in (x, -x) and x**p == x.conjugate() and x**0 == 1 and x**5 == x * x * x * x * x
        assert not y or (x / y * y == x and y**n * y ** (1 - n) == y and ~y == 1 / y)
        assert not a or int(F(a) ** n) == pow(a, n, p)


def test_a_field_reads_what_people_write():
    i = K.gen()
    assert K("2*i + 3") == K((3, 2)) == K([Index(3), GF(431)(2)]) == 2 * i + 3 == K.from_integer(3 + 2 * 431)
    assert K(Fraction(1, 2)) * 2 == 1 == K([1]) and K() == 0 and {K(5): 1}[5] == 1
    assert GF("431^2", names=["i"], modulus=(432, 0, 1)) is K and len(set(GF(7))) == 7
    assert i != "i" and i not in GF(431) and K(3) in GF(431) and K(3) != GF(419)(3)
    assert isoforge.Fp2(431).mul(i, GF(431)(2)) == (0, 2)
    assert isoforge.Curve(isoforge.Fp2(431), E.a2()).j_invariant() == tuple(E.j_invariant())


def test_everything_pickles_and_hashes():
    P, Q = E.torsion_basis(432)
    phi = E.isogeny(2 * P, algorithm="factored")
    values = [
        K,
        GF(431),
        K.gen(),
        GF(431)(5),
        E,
        phi.codomain(),
        P,
        E(0),
        phi,
        phi.dual(),
        -phi,
        E.isogeny(216 * Q),
    ]
    assert len(set(values)) == len(values)
    for value in values:
        for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
            assert twin == value and hash(twin) == hash(value) and repr(twin) == repr(value)
    assert pickle.loads(pickle.dumps(phi))(Q) == phi(Q)


# The last prime has a factor that takes square-root Vélu.
@pytest.mark.parametrize("p, degree", [(431, 1), (431, 2), (419, 1), (419, 2), (8 * 3 * 3 * 1009 - 1, 2)])
def test_isogenies_are_homomorphisms_with_duals(p, degree):
    random.seed(p)
    curve = EllipticCurve(GF(p**degree, "i", modulus=[1, 0, 1]), [1, 0])
    for _ in range(12):
        kernel, P, Q = (curve.random_point() for _ in range(3))
        phi = curve.isogeny(kernel)
        assert phi.degree() == kernel.order() and phi(kernel) == 0 and phi(P + Q) == phi(P) + phi(Q)
        assert phi(P) == 0 or phi.codomain().is_on_curve(*phi(P).xy())
        assert (phi.dual() * phi)(P) == phi.degree() * P and phi.dual().dual() == phi
        assert (7 * P).log(P) == 7 % P.order()
        curve = phi.codomain()


def test_a_montgomery_model_is_isomorphic():
    P, Q = E.torsion_basis(27)
    phi = E.isogeny(P, model="montgomery")
    assert phi.codomain().a_invariants()[2:] == (0, 1, 0) and phi.codomain().is_on_curve(*phi(Q).xy())
    assert phi.codomain().j_invariant() == E.isogeny(P).codomain().montgomery_model().j_invariant()
    assert [EllipticCurve(j=K(j)).j_invariant() for j in (0, 1728, 19)] == [0, 1728, 19]


def test_threads_share_the_objects():
    curve = EllipticCurve(GF(("sike-p434", 2), "i", [1, 0, 1]), [0, 6, 0, 1, 0])
    P, Q = curve.torsion_basis(2**216)

    def image(k):
        return curve.isogeny(P + k * Q)(Q)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(image, range(6))) == list(map(image, range(6)))


@pytest.mark.parametrize(
    "code, error, cause",
    [
        ("GF(431**2)", NotImplementedError, "give modulus"),
        ("GF(431**2, 'w', modulus=[1, 1, 1])", NotImplementedError, "give modulus"),
        ("GF(431**3)", NotImplementedError, "fields other than"),
        ("GF(2)", NotImplementedError, "odd prime"),
        ("GF((431, 3))", NotImplementedError, "fields other than"),
        ("GF(433**2, 'i', modulus=[1, 0, 1])", ValueError, "3 mod 4"),
        ("GF(15)", ValueError, "not prime"),
        ("K(1) / 0", ZeroDivisionError, "no inverse"),
        ("K(0) ** -1", ZeroDivisionError, "no inverse"),
        ("K(1) + GF(419)(1)", TypeError, "unsupported operand"),
        ("K(1) + 0.5", TypeError, "unsupported operand"),
        ("K(1) + (1, 2)", TypeError, "unsupported operand"),
        ("K([1, 2, 3])", ValueError, "two parts"),
        ("int(K.gen())", TypeError, "outside GF"),
        ("GF(431)(-1).sqrt()", ValueError, "not a square"),
        ("K(2).log(K(-1))", ValueError, "no logarithm"),
        ("isoforge.FieldElement()", TypeError, "cannot create"),
        ("K(2).minpoly()", AttributeError, "does not support"),
        ("E.division_polynomial(3)", AttributeError, "does not support"),
        ("EllipticCurve([1, 0])", NotImplementedError, "finite field"),
        ("EllipticCurve(K, [1, 2, 3])", TypeError, "two or five"),
        ("EllipticCurve(K, [0, 2, 0, 1, 0])", ArithmeticError, "singular"),
        (
            "EllipticCurve(GF(431), [1, 5]).isogenies_prime_degree(3)",
            NotImplementedError,
            "ordinary|no Montgomery",
        ),
        ("EllipticCurve(GF('csidh-512'), [0, 1, 0, 1, 0]).order()", NotImplementedError, "ordinary"),
        ("E(1, 1)", TypeError, "do not define a point"),
        ("E(0).xy()", ZeroDivisionError, "infinity"),
        ("E(0, 0) + EllipticCurve(K, [1, 0])(0, 0)", TypeError, "another curve"),
        ("E(0, 0).set_order(4)", ValueError, "is not 4"),
        ("E.set_order(431)", ValueError, "is not 431"),
        ("E.torsion_basis(32)", ValueError, "full rational 32-torsion"),
        ("E.torsion_basis(9)[0].log(E.torsion_basis(9)[1])", ValueError, "no logarithm"),
        ("E.torsion_basis(9)[0].weil_pairing(E(0, 0), 9)", ValueError, "order"),
        ("E(0, 0).tate_pairing(E(0, 0), 2, 3)", NotImplementedError, "Tate"),
        ("E.isogenies_prime_degree(7)", NotImplementedError, "larger field"),
        ("E.isogenies_prime_degree(9)", ValueError, "not prime"),
        ("E.isogeny([0, 1])", NotImplementedError, "given by points"),
        ("E.isogeny(E(0, 0), codomain=E)", NotImplementedError, "codomain"),
        ("E.isogeny(E(0, 0), degree=4)", ValueError, "order 2"),
        ("E.isogeny(E(0, 0)) * E.isogeny(E(0, 0))", TypeError, "not the domain"),
    ],
)
def test_a_refusal_names_its_cause(code, error, cause):
    with pytest.raises(error, match=cause):
        eval(code)


def test_a_given_order_is_checked_and_kept():
    E = EllipticCurve(GF(2**255 - 19), [0, 486662, 0, 1, 0])
    order = 2**252 + 27742317777372353535851937790883648493
    with pytest.raises(ValueError, match="is not"):
        E.set_order(16 * order)
    E.set_order(8 * order)
    P = E.lift_x(9)
    P.set_order(order)
    assert (E.order(), (-P).order(), pickle.loads(pickle.dumps(P)).order()) == (8 * order, order, order)
    with pytest.raises(NotImplementedError, match=r"2\^20"):
        E.isogeny(P)


def test_an_element_is_not_taken_for_something_else():
    K = GF(431**2, "i", modulus=[1, 0, 1])
    with pytest.raises(TypeError, match="in a list"):
        EllipticCurve(K, 3 * K.gen() + 2)
    with pytest.raises(TypeError, match="another field"):
        isoforge.Fp(419)(GF(431)(-1))
    for unsupported in (lambda: GF(431, modulus=[-7, 1]), lambda: GF(431**4, "i"), lambda: GF(431, impl="x")):
        with pytest.raises(NotImplementedError, match="does not support"):
            unsupported()
