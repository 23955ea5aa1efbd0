import pickle
import random
import threading

import pytest
from isoforge import GF, Batch, Csidh, Curve, Fp, Fp2, JobError, Program, Vector, gpus
from support import random_element

BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]
F = Fp(419)


def root_or_zero(field, x):
    return field.sqrt(x) if field.is_square(x) else field(0)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("field", [F, Fp2(431)], ids=["Fp", "Fp2"])
def test_operators_agree_with_the_field(backend, field):
    rng = random.Random(1)
    xs, ys = ([random_element(field, rng) for _ in range(20)] + [field(7)] for _ in range(2))
    program = Program(field)
    x, y = program.input(), program.input()
    program.output(3 * x + y - 5, 1 - x * x, -(x**5), x / y, 2 / y, y**-2, x.sqrt(), (x == y) | (x != x))
    program.output(*(x == 7).swap(x, 1))
    program.output_quotient(x, y)

    def expected(a, b):
        f, inverse = field, field.invert(b)
        linear = f.sub(f.add(f.mul(3, a), b), 5)
        swapped = (f(1), a) if a == f(7) else (a, f(1))
        quotients = f.mul(a, inverse), f.mul(2, inverse), f.sqr(inverse)
        powers = f.sub(1, f.sqr(a)), f.negate(f.pow(a, 5))
        return linear, *powers, *quotients, root_or_zero(f, a), a == b, *swapped, quotients[0]

    batch = Batch(field, backend=backend)
    on_lists = program.run(xs, iter(ys), on=batch)
    assert list(zip(*on_lists, strict=True)) == list(map(expected, xs, ys))
    on_vectors = program.run(batch.vector(xs), ys)
    assert isinstance(on_vectors[0], Vector) and list(map(list, on_vectors)) == on_lists


@pytest.mark.parametrize("backend", BACKENDS)
def test_loops_carry_their_values_all_at_once(backend):
    program = Program(F)
    x, k = program.input(), program.input_scalar(12)
    program.output(program.loop(12, lambda i, r: r**2 * k[-i + 11].select(x, 1), 1))
    program.output(*program.loop(10, lambda _, a, b: (b, a + b), (0, x)))
    program.output(*program.loop(4, lambda _, a, b, c: (b, c, a), (x, 2, 3)))
    program.output(program.loop(5, lambda i, parity: parity ^ k[2 * i + 2], k[0]))
    program.output(program.loop(3, lambda _, r: program.loop(2, lambda _, s: s + r, r), x))
    program.output(program.loop(0, lambda _, r: r + 1, x), x)
    xs, ks = range(2, 12), range(4095, 0, -410)
    assert list(zip(*program.run(xs, ks, on=Batch(F, backend=backend)), strict=True)) == [
        (pow(a, e, 419), 55 * a % 419, 89 * a % 419, 2, 3, a, (e & 0x555).bit_count() % 2, 27 * a % 419, a, a)
        for a, e in zip(xs, ks, strict=True)
    ]


def test_what_would_go_silently_wrong_is_refused():
    program = Program(F)
    x, k = program.input(), program.input_scalar(8)
    for steer in (lambda: 1 if x == 0 else 2, lambda: not k[0], lambda: k[0] and k[1], lambda: x in [1, 2]):
        with pytest.raises(TypeError, match="select"):
            steer()
    total = x

    def rebinds(_, r):
        nonlocal total
        total += r
        return r

    program.loop(3, rebinds, x)
    with pytest.raises(ValueError, match="inside a loop"):
        program.output(total)
    with pytest.raises(ValueError, match="another program"):
        x + Program(Fp(431)).input()
    with pytest.raises(TypeError, match="an element is needed, not a mask"):
        x * k[0]
    program.output(x)
    assert program.run([5], 0) == [[5]]
    with pytest.raises(ValueError, match="no more statements"):
        x + 1
    assert program.run([6], 0) == [[6]]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda p, x: p.loop(2, lambda i, r: r if i == 0 else x, x), "only pick a bit"),
        (lambda p, x: p.loop(2, lambda i, r: None, x), "not None"),
        (lambda p, x: p.loop(2, lambda i, a, b: a, (x, x)), "tuple of 2"),
        (lambda p, x: p.loop(2, lambda i, r: r == 0, x), "a mask stands where an element"),
        (lambda p, x: p.loop(2, lambda i, r: p.input(), x), "outside every loop"),
        (lambda p, x: p.input_scalar(8)[8], "outside a scalar of 8 bits"),
        (lambda p, x: p.loop(2**30, lambda i, r: r**1000, x), r"2\^32 operations"),
        (lambda p, x: None, "no output"),
    ],
)
def test_a_wrong_program_is_refused_and_never_runs(write, message):
    program = Program(F)
    x = program.input()
    with pytest.raises((TypeError, ValueError), match=message):
        write(program, x)
        program.run([1])
    with pytest.raises(ValueError):
        program.output(x)
        program.run([1])


def test_a_job_fails_alone():
    program = Program(F)
    x, k = program.input(), program.input_scalar(3)
    program.require(x != 0, "x is zero")
    program.require((x != 0) & (x != 1), "x is one")
    program.output(k[0].select(x, -x))
    with pytest.raises(JobError, match=r"job 1: x is zero \(and 3 more") as caught:
        program.run([5, 0, 1, 6, 7, 8], [1, 1, 1, 8, -1, 0])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.index, error.results) == (1, [[5, None, None, None, None, 411]])
    assert error.failures[2] == "x is one" and "2^3 - 1" in error.failures[3]


def test_columns_that_do_not_fit_are_refused():
    ladder, batch = Program.ladder(F, 8), Batch(F, backend="cpu")
    for columns, on, message in [
        ((0, [1]), None, "3 inputs"),
        ((0, [1], [1, 2]), None, "unequal lengths"),
        ((0, 1, 2), None, "no column"),
        ((0, "12", [1, 2]), None, "not str"),
        ((0, [1], batch.vector([1])), None, "scalar"),
        ((0, [1], [1]), Batch(Fp(431), backend="cpu"), r"Fp\(431\)"),
        ((0, batch.vector([1]), [1]), Batch(F, backend="cpu"), "batch"),
        ((0, [1], [1]), "cpu", "must be a Batch"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            ladder.run(*columns, on=on)
    assert ladder.run([], [], []) == [[], []]


def test_one_element_serves_all_jobs():
    program = Program(Fp2(419))
    program.output(program.input() + program.input())
    z = GF(419**2, "i", modulus=[1, 0, 1])([6, 1])
    assert program.run(z, [(1, 2), (3, 4)]) == [[(7, 3), (9, 5)]]
    with pytest.warns(UserWarning, match="two jobs"):
        program.run((6, 1), [(1, 2), (3, 4)])


def as_points(xs, are_infinite):
    return [None if is_infinite else x for x, is_infinite in zip(xs, are_infinite, strict=True)]


@pytest.mark.parametrize("backend", BACKENDS)
def test_ladders_and_chains_agree_with_curves(backend):
    field = Fp2(431)
    on = [Batch(field, backend=backend, device=i) for i in range(len(gpus()) if backend == "cuda" else 2)]
    curve = Curve(field, 6)
    basis = p, q, difference = curve.torsion_basis(27)
    ks = range(28)
    assert as_points(*Program.ladder(field, 5).run(6, [p] * 28, ks, on=on)) == [
        curve.multiply(k, p) for k in ks
    ]
    kernels, _ = Program.ladder3(field, 5).run(6, [p] * 28, [q] * 28, [difference] * 28, ks, on=on)
    assert kernels == [curve.combine(1, k, basis) for k in ks]

    a, j, *images = Program.chain(field, "3^3", points=1).run(6, kernels, [p] * 28, on=on)
    isogenies = [curve.isogeny(kernel, 27, push=[p]) for kernel in kernels]
    assert a == [phi.codomain.A for phi in isogenies]
    assert j == [phi.codomain.j_invariant() for phi in isogenies]
    assert as_points(*images) == [phi(p) for phi in isogenies]
    with pytest.raises(JobError, match=r"job 1: .*order"):
        Program.chain(field, 27).run(6, [p, curve.multiply(3, p)], on=on)


@pytest.mark.parametrize("backend", BACKENDS)
def test_csidh_in_bulk(backend):
    csidh, batch = Csidh(419, bound=2), Batch(F, backend=backend)
    secrets = [[1, -2, 0], [0, 0, 0], [2, 1, -1]]
    keys = csidh.act_many(None, secrets, on=batch)
    assert keys == list(map(csidh.public_key, secrets))
    assert csidh.act_many([], [], on=batch) == csidh.validate_many([], on=batch) == []
    assert csidh.act_many(batch.vector(keys), secrets) == list(map(csidh.act, keys, secrets))
    assert csidh.validate_many([*keys, 1, 2, 419, -1], on=batch) == [True] * 3 + [False] * 4
    with pytest.raises(JobError) as caught:
        csidh.act_many([0, 1, 419, 0, 0], [secrets[0]] * 3 + [[3, 0, 0], [1]], on=batch)
    assert caught.value.results == [keys[0], None, None, None, None]
    with pytest.raises(ValueError, match="2 keys for 3 secrets"):
        csidh.act_many([0, 0], secrets)


def test_threads_share_a_program_and_batches():
    ladder, batches = Program.ladder(F, 9), [Batch(F, backend="cpu") for _ in range(2)]
    results = []

    def work(on):
        results.extend(ladder.run(0, range(100), range(100), on=on) for _ in range(10))

    threads = [threading.Thread(target=work, args=(on,)) for on in (batches, batches[::-1], batches * 2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [ladder.run(0, range(100), range(100))] * 30


def test_a_program_is_timed():
    timing = Program.ladder(F, 9).time(0, range(64), range(64), on=Batch(F, backend="cpu"), runs=3)
    assert timing.per_second > 0 and timing.spread >= 0 and timing.kernels == "lanes"


@pytest.mark.parametrize("backend", BACKENDS)
def test_vectors_are_sliced_filled_and_rooted(backend):
    batch = Batch(F, backend=backend)
    values = list(range(70))
    v = batch.vector(values)
    for part in (slice(3, 41), slice(-5, None), slice(9, 2), slice(None, None, -3), slice(0, 999)):
        assert list(v[part]) == values[part]
    assert (v[5], v[-1], v.copy()) == (5, 69, v)
    with pytest.raises(IndexError):
        v[70]
    assert list(batch.join([v[:2], batch.fill(-1, 2), v[68:]])) == [0, 1, 418, 418, 68, 69]
    assert [list(w[:2]) for w in (v + 5, 5 + v, v - 5, 5 - v)] == [[5, 6], [5, 6], [414, 415], [5, 4]]
    assert list(v.sqrt()) == [root_or_zero(F, x) for x in values]
