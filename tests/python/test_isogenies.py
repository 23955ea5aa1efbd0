import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import isoforge
import pari
import pytest
from isoforge import Chain, Curve, Fp, Fp2
from support import Index, json_lines, random_element

P434 = Fp2("sike-p434")


def parts(x):
    return [] if x is None else [x, 0] if isinstance(x, int) else list(x)


def check_against_pari(cases):
    """Each case is an isogeny, its kernel and some points."""
    field = cases[0][0].domain.field
    questions = []
    for phi, kernel, points in cases:
        questions.append(pari.isogeny(phi.domain, kernel, phi.degree, points))
        questions.append(pari.model(field, phi.coefficients, phi.push(points)))
    answers = pari.evaluate(field, questions)
    for (phi, kernel, _), theirs, ours in zip(cases, answers[::2], answers[1::2], strict=True):
        assert ours == theirs and parts(phi.j_invariant()) == theirs[0], (phi, kernel)


@pytest.mark.parametrize("field", [Fp(419), Fp(101), Fp2(43)], ids=repr)
def test_isogenies_of_any_degree_on_any_curve_agree_with_pari(field):
    rng = random.Random(1)
    curves = [Curve(field, a) for a in [0, 6, *rng.sample(range(3, field.p - 2), 8)]]
    kernels = [
        (curve, x) for curve in curves for x in [field(0), *(random_element(field, rng) for _ in range(5))]
    ]
    orders = pari.evaluate(field, [pari.order(curve, x) for curve, x in kernels])
    cases = []
    for (curve, x), order in zip(kernels, orders, strict=True):
        assert curve.has_order(x, order) and not curve.has_order(x, 2 * order)
        points = [None, x, field(0), field(1), *(random_element(field, rng) for _ in range(3))]
        cases.append((curve.isogeny(x, order), x, points))
    assert len(set(orders)) > 15
    check_against_pari(cases)


@pytest.mark.parametrize(
    "degree", [2**216, 2**33, 3**137, 2**9 * 3**7], ids=["2^216", "2^33", "3^137", "mixed"]
)
def test_long_chains_agree_with_pari(degree):
    curve = Curve(P434, 6)
    basis = curve.torsion_basis(degree)
    kernels = [curve.combine(1, 12345, basis), basis[1]]  # for an even degree, the second is above (0, 0)
    points = [curve.random_point(seed=1), curve.random_point(twist=True, seed=2)]
    check_against_pari([(curve.isogeny(kernel, degree), kernel, points) for kernel in kernels])


@pytest.mark.parametrize("method", ["velu", "sqrt-velu"])
def test_a_large_prime_degree_agrees_with_pari(method):
    curve, degree = Curve(Fp("csidh-512"), 0), 3 * 163
    kernel = next(
        x
        for seed in range(99)
        if curve.has_order(
            x := curve.multiply((curve.field.p + 1) // degree, curve.random_point(seed=seed)), degree
        )
    )
    check_against_pari([(Chain(curve.field, degree, method=method).isogeny(curve, kernel), kernel, [2, 3])])


def test_multiples_agree_with_pari():
    curve = Curve(P434, 6)
    cases = [(k, x) for k in (0, 1, -2, P434.p + 1, 3**500) for x in ((0, 0), (1, 0), (3, 4), (5, 6))]
    expected = pari.evaluate(P434, [pari.multiple(curve, k, x) for k, x in cases])
    assert [parts(curve.multiply(Index(k), x)) for k, x in cases] == expected
    assert curve.multiply(5, None) is None


def test_the_known_answers():
    def read(x):
        return None if x == "inf" else int(x, 16) if isinstance(x, str) else tuple(map(read, x))

    for job in json_lines("tests/library/isogeny/jobs.jsonl"):
        curve = Curve((Fp, Fp2)[job["ext"] - 1](job["p"]), read(job["A"]))
        phi = curve.isogeny(read(job["kernel"]), job["degree"], push=read(job["push"]))
        assert phi.j_invariant() == read(job["want"]["j"])
        if phi.degree % 2 == 1:
            assert (phi.codomain.A, phi.images) == (read(job["want"]["A"]), read(job["want"]["images"]))


def test_points_and_bases():
    curve = Curve(P434, 6)
    x, off = curve.random_point(), curve.random_point(twist=True)
    assert x in curve and None in curve and off not in curve
    assert P434.sqr(curve.y(x)) == P434.mul(x, P434.add(P434.mul(x, P434.add(x, 6)), 1))

    p, q, difference = basis = curve.torsion_basis("3^5")
    total = curve.combine(1, 1, basis)
    assert Curve.through(P434, basis) == curve == pickle.loads(pickle.dumps(curve)) == eval(repr(curve))
    assert curve.difference(p, q) in (difference, total) and total != difference
    assert [curve.combine(a, b, basis) for a, b in [(0, 0), (7, 0), (0, -7), (-7, 7), (-7, -7)]] == [
        None,
        *(curve.multiply(7, point) for point in (p, q, difference, total)),
    ]
    assert curve.map_to(Curve(P434, -6), [x, None]) == [P434.negate(x), None]


def test_options_do_not_change_the_result():
    field = Fp2("pmns-p736")
    curve, degree = Curve(field, 0), math.gcd(field.p + 1, 3**20)
    kernel = curve.torsion_basis(degree)[0]
    points = [(k, 1) for k in range(70)]
    expected = curve.isogeny(kernel, degree, push=points)
    for chain in [
        Chain(field, degree, threads=2, points=3),
        Chain(field, degree, threads=3, strategy="pcs"),
        Chain(
            field,
            degree,
            threads=2,
            strategy=isoforge.plan(leaves=20, mul=2, iso=1, cores=2, method="ga", iterations=5),
        ),
        Chain(Fp2(field.p, representation="pmns"), degree, points=70),
    ]:
        phi = chain.isogeny(curve, kernel, push=points)
        assert (phi.codomain, phi.images) == (expected.codomain, expected.images)


def test_isogenies_outlast_later_ones_on_any_thread():
    curve, chain = Curve(P434, 6), Chain(P434, "3^20")
    basis = curve.torsion_basis(chain.degree)
    maps = [chain.isogeny(curve, curve.combine(1, k, basis), push=[5]) for k in range(4)]
    assert len({phi.images for phi in maps}) == 4
    with pytest.raises(ValueError, match="order of the kernel"):
        chain.isogeny(curve, 5)
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda phi: (phi(5),), maps[::-1] * 20)) == [phi.images for phi in maps[::-1]] * 20
        )


def test_a_codomain_may_have_no_montgomery_model():
    phi = Curve(Fp(419), 0).isogeny(0, 2)
    assert phi.j_invariant() == 1728 % 419
    with pytest.raises(ValueError, match="no Montgomery model"):
        _ = phi.codomain


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: Curve(e.field, -2), "singular"),
        (lambda e: e.isogeny(None, 3), "order of the kernel"),
        (lambda e: e.isogeny(0, 1), "above 1"),
        (lambda e: e.isogeny(0, "2^9000"), "4096 steps"),
        (lambda e: e.isogeny(0, 2**31 - 1), "limit of 2\\^26"),
        (lambda e: e.y(e.random_point(twist=True)), "twist"),
        (lambda e: e.difference(5, 5), "distinct"),
        (lambda e: e.combine(1, 1, (3, 4, 5)), "basis"),
        (lambda e: e.torsion_basis(11), "cofactor"),
        (lambda e: e.torsion_basis(11, cofactor=1), "no basis"),
        (lambda e: e.map_to(Curve(e.field, 5), []), "isomorph"),
        (lambda e: Chain(Fp(419), 3).isogeny(e, 1), "over Fp2"),
        (lambda e: Chain(e.field, 9, strategy=isoforge.plan(leaves=3, mul=1, iso=1)), "another chain"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call(Curve(Fp2(419), 0))
