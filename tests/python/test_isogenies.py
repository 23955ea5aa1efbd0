import json
import math
import pickle
import random
import resource
import warnings
from concurrent.futures import ThreadPoolExecutor

import isoforge
import pari
import pytest
from isoforge import Chain, Curve, Fp, Fp2
from support import Index, command_line, json_lines, random_element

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


def test_small_calls_stay_on_this_thread():
    """A thread of the package's would have to be waited for, which shows as a context switch."""
    curve = isoforge.Curve(isoforge.Fp2(431), 6)
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
    for _ in range(100):
        assert curve.order(curve.torsion_basis(16)[0]) == 16
    assert resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw - before < 20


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
        Chain(field, degree, threads=3, planner="pcs"),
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


def test_a_walk_goes_on_from_a_codomain_that_has_no_montgomery_model():
    phi = Curve(Fp(419), 0).isogeny(0, 2)
    assert phi.j_invariant() == phi.codomain.j_invariant() == 1728 % 419
    with pytest.raises(ValueError, match="no Montgomery model"):
        _ = phi.codomain.A
    assert Curve(Fp(419), 269, 174).isogeny(0, 2).j_invariant() == 0x162


def printed(x):
    """As the command line writes it."""
    return "inf" if x is None else hex(x) if isinstance(x, int) else [*map(printed, x)]


def as_answer(phi):
    a, c = phi.coefficients
    answer = {"j": phi.j_invariant(), "A": a, "c": c, "images": phi.images}
    return {key: printed(value) for key, value in answer.items() if key != "c" or c != phi.domain.field(1)}


def random_cubic(field, rng):
    while True:
        try:
            return Curve(field, random_element(field, rng), random_element(field, rng))
        except ValueError:
            pass


@pytest.mark.parametrize("field", [Fp(419), Fp(431), Fp(101), Fp2(23)], ids=repr)
def test_every_curve_and_image_that_is_printed_is_read_back(field):
    """Random walks, in which each step starts from what the command line printed for the last."""
    rng = random.Random(2)
    curves = [Curve(field, 6), *(random_cubic(field, rng) for _ in range(24))]
    states = [
        {"A": printed(a), "c": printed(c), "images": ["inf", "0", *map(str, rng.sample(range(field.p), 3))]}
        for a, c in (curve.coefficients for curve in curves)
    ]
    cases = []
    for _ in range(4):
        jobs, expected = [], []
        for state in states:
            curve = Curve(field, state["A"], state.get("c", 1))
            assert curve == eval(repr(curve)) == pickle.loads(pickle.dumps(curve))
            assert state.get("j") in (None, printed(curve.j_invariant()))
            points = curve.isogeny(None, 1, push=state["images"]).images
            assert state.get("j") is None or printed(points) == state["images"]
            x = curve.random_point(twist=rng.random() < 0.5, seed=rng.getrandbits(32))
            kernel = rng.choice([field(0), x, curve.multiply(2, x), curve.multiply(4, x)]) or field(0)
            phi = curve.isogeny(kernel, push=state["images"])
            cases.append((phi, kernel, list(points)))
            expected.append(as_answer(phi))
            jobs.append(
                {**state, "p": field.p, "ext": field.degree, "kernel": kernel, "push": state["images"]}
            )
        states = command_line("isogeny", "--threads", 1, input="\n".join(map(json.dumps, jobs)))
        assert states == expected
    assert pari.evaluate(field, [pari.order(phi.domain, x) for phi, x, _ in cases]) == [
        phi.degree for phi, _, _ in cases
    ]
    check_against_pari(cases)
    if field.degree == 1 and field.p % 4 == 3:
        kinds = {
            (phi.degree % 2, phi.domain.coefficients[1] == 1, phi.coefficients[1] == 1) for phi, _, _ in cases
        }
        assert {(0, True, False), (0, False, True), (0, False, False), (1, False, False)} <= kinds


@pytest.mark.parametrize("field", [Fp(419), Fp2(23)], ids=repr)
def test_points_of_any_cubic_agree_with_pari(field):
    rng = random.Random(3)
    cases = []
    for curve in (random_cubic(field, rng) for _ in range(12)):
        p, q = curve.random_point(seed=1), curve.random_point(twist=True, seed=1)
        assert p in curve and q not in curve and curve.has_order(q, curve.order(q))
        assert curve.map_to(curve, [p, None]) == [p, None]
        cases += [(curve, rng.randrange(1000), x) for x in (p, q)]
    expected = pari.evaluate(field, [pari.multiple(*case) for case in cases])
    assert [parts(curve.multiply(k, x)) for curve, k, x in cases] == expected


def test_a_basis_of_another_model_lies_on_its_curve():
    field = Fp2(431)
    for scale in [(3, 0), *(x for x in ((k, 1) for k in range(1, 6)) if not field.is_square(x))]:
        curve = Curve(field, field.mul(6, scale), field.sqr(scale))
        basis = curve.torsion_basis(27, twist=not field.is_square(scale), cofactor=16)
        assert all(curve.has_order(x, 27) and (x in curve) == field.is_square(scale) for x in basis)
        assert curve.combine(1, -1, basis) == basis[2]


@pytest.mark.parametrize("curve", [Curve(Fp2(431), 0), Curve(Fp(431), 6), Curve(Fp(419), 269, 174)], ids=repr)
def test_a_basis_of_order_2(curve):
    p, q, difference = basis = curve.torsion_basis(2)
    assert len(set(basis)) == 3 and all(curve.has_order(x, 2) for x in basis)
    pairs = [(1, 1), (0, 0), (3, 2), (-2, -1)]
    assert [curve.combine(a, b, basis) for a, b in pairs] == [difference, None, p, q]


@pytest.mark.parametrize("order", [2, 3, 4, 587])
def test_a_cyclic_group_has_no_basis(order):
    with pytest.raises(ValueError, match="^a supersingular group over Fp is cyclic"):
        Curve(Fp("csidh-512"), 0).torsion_basis(order)


def test_the_degree_is_the_order_of_the_kernel():
    assert Curve(Fp(419), 0).isogeny(215).degree == 14
    curve = Curve(P434, 6)
    assert curve.isogeny(curve.torsion_basis("2^5*3^100")[0]).degree == 2**5 * 3**100
    assert curve.order(curve.multiply((P434.p - 1) // 2, curve.random_point(twist=True, seed=1))) in (1, 2)
    assert Curve(Fp("2^255-19"), 486662).order(1) == 4
    identity = curve.isogeny(None, push=[5, None])
    assert (identity.degree, identity.codomain, identity.images) == (1, curve, ((5, 0), None))


def test_one_point_in_the_place_of_a_list():
    phi = Curve(Fp2(431), 0).isogeny((170, 0), 3)
    with pytest.warns(UserWarning, match=r"\[\(a, b\)\]"):
        assert phi.push((211, 148)) == [phi(211), phi(148)]
    for call in (lambda: phi.push(["0xd3", "0x94"]), lambda: phi.domain.isogeny(170, 3, push=[211, 148])):
        with pytest.warns(UserWarning, match=r"the list .* \[\(a, b\)\]") as caught:
            call()
        assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert phi.push([(211, 0), 148]) == phi.push(["211 + 0*i", "148"]) == [phi(211), phi(148)]
    assert phi((211, 148)) == phi("148*i + 211") == (0x8, 0x56)
    with pytest.raises(TypeError, match="list of points"):
        phi.push("211")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: Curve(e.field, -2), "singular"),
        (lambda e: e.isogeny(None, 3), "order of the kernel"),
        (lambda e: e.isogeny(0, 1), "order of the kernel"),
        (lambda e: Curve(e.field, 4, 4), "singular"),
        (lambda e: Curve(Fp(13), 0, 2), "no Montgomery model"),
        (lambda e: Curve(Fp("2^255-19"), 486662).isogeny(9), "divides neither"),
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
