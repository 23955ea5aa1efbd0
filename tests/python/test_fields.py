import itertools
import json
import pickle
import random

import gmpy2
import isoforge
import pytest
from isoforge import Fp, Fp2
from support import Index, command_line, product, random_element

# One limb, no spare bit, and the ends of a block of Python's digits, which has 960 bits.
PRIMES = [3, 419, 2**61 - 1, 2**64 - 189, 2**127 - 1, 2**256 - 189, "sike-p434", "sike-p751", "csidh-1792"]
PRIMES += [gmpy2.prev_prime(2**960), gmpy2.next_prime(2**960), gmpy2.prev_prime(2**1920)]


def edge_values(p, rng):
    bits = p.bit_length()
    powers = [2**k + d for k in {30, 60, 64, bits - 1, bits, -(-bits // 64) * 64} for d in (-1, 0)]
    return [0, 1, -1, p - 1, p, p + 1, -p, p * p + 2, rng.randrange(p), -rng.randrange(p), *powers]


@pytest.mark.parametrize("prime", PRIMES, ids=lambda prime: str(prime)[-12:])
def test_fp_agrees_with_python(prime):
    field = Fp(prime)
    p = field.p
    values = edge_values(p, random.Random(1))
    for a, b in itertools.product(values, repeat=2):
        assert (field.add(a, b), field.sub(a, b), field.mul(a, b)) == ((a + b) % p, (a - b) % p, a * b % p)
    for a in values[:10]:
        assert (field(a), field.negate(a), field.sqr(a), field.conjugate(a)) == (
            a % p,
            -a % p,
            a * a % p,
            a % p,
        )
        assert field.is_square(a) == (gmpy2.legendre(a, p) >= 0)
        assert field.sqrt(a * a) == (a % p if a % p % 2 == 0 else -a % p)
        for e in (0, 1, 2**70 + 5) + (-1, -3) * (a % p != 0):
            assert field.pow(a, e) == pow(a, e, p)


@pytest.mark.parametrize(
    ("prime", "representation"),
    [(3, "montgomery"), (2**256 - 189, "montgomery"), ("sike-p751", "montgomery"), ("pmns-p736", "pmns")],
)
def test_fp2_agrees_with_python(prime, representation):
    field = Fp2(prime, representation=representation)
    p, rng = field.p, random.Random(2)
    values = [*itertools.product((0, 1, p - 1), repeat=2), *(random_element(field, rng) for _ in range(20))]
    for a, b in itertools.product(values, repeat=2):
        assert field.mul(a, b) == product(p, a, b)
        assert field.add(a, b) == ((a[0] + b[0]) % p, (a[1] + b[1]) % p)
        assert field.sub(field.add(a, b), b) == a
    for a in values:
        assert field.sqr(a) == product(p, a, a)
        assert field.conjugate(a) == field.pow(a, p) == (a[0], -a[1] % p)
        assert field.sqrt(field.sqr(a)) in (a, field.negate(a))
        assert a == (0, 0) or product(p, a, field.invert(a)) == (1, 0)
    assert field.mul(-2, [0, 1]) == (0, p - 2)


def test_integers_of_every_length_make_the_round_trip():
    field = Fp(2**2203 - 1)
    rng = random.Random(3)
    for bits in range(1, 2203):
        for n in (2**bits, 2**bits - 1, rng.getrandbits(bits)):
            assert field(n) == n
    assert isoforge.integer("-2^1000") == -(2**1000)


def test_any_index_is_an_integer_and_results_are_plain():
    for wrap in (Index, gmpy2.mpz):
        result = Fp(wrap(419)).pow(wrap(-5), wrap(3))
        assert result == -125 % 419 and type(result) is int
        assert Fp2(wrap(419)).mul((wrap(2), True), wrap(3)) == (6, 3)


def test_a_prime_may_be_an_expression_or_a_preset():
    p = 2**372 * 3**239 - 1
    assert isoforge.PRESETS["sike-p751"] == p
    assert {Fp(x) for x in (p, "SIKE-p751", "2^372·3^239 − 1", "2**372 * 3**239 - 1", hex(p))} == {Fp(p)}
    assert Fp(p) != Fp2(p)


@pytest.mark.parametrize("field", [Fp(419), Fp(2**127 - 1), Fp2("pmns-p736", representation="pmns")])
def test_a_field_survives_repr_and_pickle(field):
    assert eval(repr(field)) == field
    assert pickle.loads(pickle.dumps(field)).mul(2, 3) == field(6)
    assert b"isoforge._" not in pickle.dumps(field)


@pytest.mark.parametrize("field", [Fp(419), Fp("csidh-512"), Fp2(431), Fp2("sike-p434")], ids=repr)
def test_every_element_that_is_printed_is_read_back(field):
    rng = random.Random(4)
    elements = [field(0), field(-1), *(random_element(field, rng) for _ in range(20))]

    def through_the_command(values):
        jobs = ({"p": field.p, "ext": field.degree, "op": "add", "a": a, "b": 0} for a in values)
        return [line["result"] for line in command_line("field", input="\n".join(map(json.dumps, jobs)))]

    printed = through_the_command(elements)
    spellings = [printed, [*map(repr, elements)]]
    if field.degree == 2:
        spellings.append([f"{imaginary}*i + {real}" for real, imaginary in elements])
    for written in spellings:
        assert [*map(field, written)] == elements
        assert through_the_command(written) == printed


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Fp(417), ValueError, "composite|not prime"),
        (lambda: Fp(2), ValueError, "even"),
        (lambda: Fp(-419), ValueError, "positive"),
        (lambda: Fp(2**20000 + 1), ValueError, "bits"),
        (lambda: Fp("9^9^9^9"), ValueError, "bits"),
        (lambda: Fp("sike"), ValueError, "PRESETS"),
        (lambda: Fp(419.0), TypeError, "float"),
        (lambda: Fp2(13), ValueError, "mod 4"),
        (lambda: Fp("csidh-512", representation="pmns"), ValueError, "PMNS"),
        (lambda: isoforge.Field(419), TypeError, "abstract"),
        (lambda: Fp(419).invert(419), ZeroDivisionError, "zero"),
        (lambda: Fp(419).sqrt(-1), ValueError, "not a square"),
        (lambda: Fp(419).mul(1.5, 2), TypeError, "float"),
        (lambda: Fp(419).mul((1, 2), 2), TypeError, "tuple"),
        (lambda: Fp2(419).sqr((1, 2, 3)), ValueError, "two parts"),
        (lambda: Fp(419)("1 + 2*i"), ValueError, "Fp2"),
        (lambda: Fp2(419).sqr(1j), TypeError, "pair"),
    ],
)
def test_errors_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_an_index_may_empty_the_list_that_holds_it():
    class Emptying:
        def __index__(self):
            pair.clear()
            return 2

    pair = [Emptying(), Index(3)]
    assert Fp2(419)(pair) == (2, 3)
