import dataclasses
import math
import pickle
import subprocess
import sys

import gmpy2
import isoforge
import pytest
from isoforge import Certificate, Space
from support import BUILD, ROOT, Index, command_line

TINY = Space(primes=[3, 5, 7], bits=(1, 64), word=8)
ROOMY = Space(smooth=53, bits=(374, 382))


def words(m, word):
    return [m >> shift & (2**word - 1) for shift in range(0, m.bit_length(), word)]


def members(space):
    found = [space.multiple_of]
    for prime in space.primes:
        found = [
            m * prime**e for m in found for e in range(space.bits[1]) if m * prime**e < 2 ** space.bits[1]
        ]
    return sorted(m for m in found if m.bit_length() >= space.bits[0])


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("method", ["sieve", "brute"])
def test_a_search_finds_what_enumeration_finds(backend, method):
    heard = []
    hits = isoforge.search(TINY, method=method, backend=backend, threads=2, on_hit=heard.append)
    assert hits == sorted(heard) == [m for m in members(TINY) if 0 in words(m, 8)] != []


def test_counts_and_estimates():
    space = Space(smooth=Index(11), bits=range(50, 71), word=8, multiple_of="3^2*7")
    assert (
        space
        == pickle.loads(pickle.dumps(space))
        == Space(primes=(11, 7, 5, 3), bits=(50, 70), word=8, multiple_of=63)
    )
    assert isoforge.count(space) == len(members(space))
    guess = isoforge.estimate(space, backend="cpu")
    assert guess.candidates == pytest.approx(len(members(space)), rel=0.05)
    assert (
        guess.hits == pytest.approx(len(isoforge.search(space, backend="cpu")), rel=0.5) and guess.seconds > 0
    )
    with pytest.raises(ValueError, match="estimate"):
        isoforge.count(ROOMY)


def test_a_hunt_is_fixed_by_its_seed_and_matches_the_command():
    hits = isoforge.hunt(ROOMY, two_power=384, count=2, seed=1, backend="cpu", threads=2)
    options = "--smooth 53 --bits 374:382 --two-power 384 --count 2 --seed 1 --backend cpu".split()
    assert hits == [int(line["m"], 16) for line in command_line("hunt", *options) if "m" in line]
    assert len(hits) == 2 and all(0 in words(m, 32) and gmpy2.is_prime((m << 384) - 1) for m in hits)


def test_a_hunt_heeds_its_time_at_the_largest_size():
    largest = Space(smooth=1626, bits=(4000, 4096), word=8)  # a round of its tests takes an hour
    assert len(isoforge.hunt(largest, two_power=12288, seconds=0.2, seed=1, backend="cpu", threads=1)) <= 1


@pytest.mark.parametrize("setting", ["OMP_PLACES=threads", "OMP_PROC_BIND=true"])
def test_the_default_threads_survive_the_binding_of_openmp(setting):
    script = "from isoforge._options import thread_count; print(thread_count(None))"
    bound = subprocess.check_output(["env", setting, sys.executable, "-c", script])
    assert bound == subprocess.check_output([sys.executable, "-c", script])


def test_a_hunt_for_unit_words_loads_its_plug_in():
    hits = isoforge.hunt(ROOMY, unit_word=True, seed=1)
    assert len(set(hits)) == 10 and all(m % 2**32 == 1 for m in hits)


def test_an_exception_in_on_hit_ends_the_hunt():
    with pytest.raises(ZeroDivisionError):
        isoforge.hunt(ROOMY, seconds=1e6, backend="cpu", on_hit=lambda m: 1 // 0)


def test_messages_name_keywords_and_not_flags():
    with pytest.raises(ValueError, match="too small.*`multiple_of`") as caught:
        isoforge.hunt(Space(smooth=5, bits=100))
    assert "--" not in str(caught.value)


def test_moduli_are_every_prime_and_match_the_command():
    hits = isoforge.search(TINY, backend="cpu")
    found = isoforge.moduli(map(Index, hits), two_power=(60, 68), word=8)
    assert {modulus.p for modulus in found} == {
        p for m in hits for x in range(60, 69) if gmpy2.is_prime(p := (m << x) - 1)
    }
    lines = command_line("moduli", "--two-power", "60:68", "--word", 8, input="\n".join(map(str, hits)))
    for modulus, line in zip(found, lines, strict=True):
        assert (modulus.expression, modulus.two_power, modulus.m) == (
            line["p"],
            line["x"],
            int(line["m"], 16),
        )
        assert (modulus.reduction_products, modulus.spare_bits) == (
            line["reduction_products"],
            line["spare_bits"],
        )
        assert list(modulus.zero_words) == line["zero_words"] and modulus.primality == "proved"
        assert math.prod(q**e for q, e in modulus.factors.items()) == modulus.m
    aligned = [m for m in found if m.two_power == 64 and m.spare_bits >= 2]
    assert (
        isoforge.moduli(hits, two_power=(60, 68), word=8, aligned=True, spare_bits=2, top=2)
        == aligned[:2]
        != []
    )


def test_a_scan_finds_every_prime_of_a_form():
    found = isoforge.scan("f*2^e-1", {"e": (240, 255), "f": range(31, 0, -2)}, bits=range(245, 257))
    assert {(m.values["f"], m.values["e"], m.p) for m in found} == {
        (f, e, p)
        for f in range(1, 32, 2)
        for e in range(240, 256)
        if gmpy2.is_prime(p := f * 2**e - 1) and 245 <= p.bit_length() <= 256
    }
    assert isoforge.Fp2(found[0]).p == found[0].p
    with pytest.raises(ValueError, match="e has no range"):
        isoforge.scan("f*2^e-1", {"f": 1})


def test_a_scan_takes_lists_conditions_and_orders():
    ranges = {"f": [3, 5, "2^3+1"], "a": (10, 40), "b": ("a//2", "a")}
    found = isoforge.scan("f*2^a*7^b-1", ranges, where=["gcd(a,b)==1", "p>2^70"], order="b-a")
    assert {m.p for m in found} == {
        p
        for f in (3, 5, 9)
        for a in range(10, 41)
        for b in range(a // 2, a + 1)
        if gmpy2.gcd(a, b) == 1 and gmpy2.is_prime(p := f * 2**a * 7**b - 1) and p > 2**70
    }
    assert [m.score for m in found] == sorted(m.values["b"] - m.values["a"] for m in found)
    assert isoforge.inspect(419).twist_factors == {11: 1, 19: 1}
    assert isoforge.moduli([105], two_power=2, order="twist", smooth=11)[0].twist_factors == {11: 1}
    with pytest.warns(UserWarning, match="never true"):
        assert isoforge.scan("4*f-1", {"f": {3, 5}}, where="gcd(f,2)==2") == []
    with pytest.raises(ValueError, match="unknown variable 'g'"):
        isoforge.scan("4*f-1", {"f": 3}, where="g>1")


def test_proofs_are_those_of_the_command():
    sample = (ROOT / "tests/finder/moduli/certificate-format-1.json").read_text()
    certificate = isoforge.prove("sike-p434")
    assert certificate == Certificate.from_json("\ufeff" + sample) and certificate.to_json() == sample.strip()
    assert command_line("verify", input=isoforge.prove("csidh-512").to_json())[0]["proved"]
    certificate.verify()
    for change in ({"p": certificate.p + 2}, {"primes": (2,)}, {"primes": ()}, {"lucas_parameter": 2}):
        with pytest.raises(ValueError, match="not proved"):
            dataclasses.replace(certificate, **change).verify()
    with pytest.raises(ValueError, match="newer"):
        Certificate.from_json('{"certificate": 3}')


def test_an_n_minus_one_proof_is_that_of_the_command():
    sample = (ROOT / "tests/finder/moduli/certificate-format-2.json").read_text()
    certificate = isoforge.prove(2**251 + 17 * 2**192 + 1)
    assert certificate == Certificate(2**251 + 17 * 2**192 + 1, (2,), base=3) == Certificate.from_json(sample)
    assert certificate.to_json() == sample.strip()
    certificate.verify()
    with pytest.raises(ValueError, match="not proved"):
        dataclasses.replace(certificate, base=4).verify()
    with pytest.raises(ValueError, match="either"):
        dataclasses.replace(certificate, lucas_parameter=3).verify()


def test_what_is_called_proved_has_a_certificate():
    typed = "18*4398046511381^3*(2^61-1)^2-1"
    m = "3*4398046511381^3*(2^61-1)^2"
    found = [
        *isoforge.scan(typed, {}),
        *isoforge.scan("26*4398046511381^3*(2^61-1)^2+1", {}),
        *isoforge.moduli([m], two_power=(1, 20)),
    ]
    assert len(found) >= 3 and {modulus.primality for modulus in found} == {"proved"}
    for p in (*found, typed, 2 * 4398046511381**6 - 1):
        isoforge.prove(p).verify()


def test_a_certificate_of_any_size_reads_back():
    certificate = Certificate(2**16000 - 1, (2,), 4)
    assert eval(repr(certificate)) == certificate == Certificate.from_json(certificate.to_json())
    unquoted = f'{{"certificate":1,"p":{2**1279 - 1},"primes":[2],"lucas_parameter":4}}'
    assert Certificate.from_json(unquoted).p == 2**1279 - 1
    for text in ("[" * 10**5, '{"p":' * 10**5, "[]"):
        with pytest.raises(ValueError, match="certificate"):
            Certificate.from_json(text)


def test_no_key_of_a_certificate_is_dropped_in_silence():
    certificate = isoforge.prove(419)
    text = certificate.to_json().replace("{", '{"name":"toy","cofactor":4,"base":3,')
    warning = "these keys are ignored: 'base', 'cofactor'"
    with pytest.warns(UserWarning, match=f"^{warning}$"):
        assert Certificate.from_json(text) == certificate
    done = subprocess.run([BUILD / "bin/isoforge", "verify"], input=2 * text, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, f"isoforge: {warning}\n")
    with pytest.raises(ValueError, match="given twice"):
        Certificate.from_json(text.replace("{", '{"p":7,'))


def test_arguments_are_read_as_the_command_reads_them():
    assert (
        isoforge.integer("SIKEp434")
        == isoforge.integer(r"\( p = 2^{216} 3^{137} - 1 \)")
        == 2**216 * 3**137 - 1
    )
    spelled = isoforge.scan("f*2^e-1", {"f": "1:31:2", "e": "[240..255]"}, top=2e0, word="2^6")
    assert spelled == isoforge.scan("f*2^e-1", {"f": range(1, 32, 2), "e": (240, 255)}, top=2, word=64)
    with pytest.raises(ValueError, match="a range or a difference"):
        isoforge.Space(smooth=19, bits="479\u2013353")


@pytest.mark.parametrize(("number", "primality"), [(417, "composite"), ("2^255-19", "probable")])
def test_what_has_no_proof_says_why(number, primality):
    assert isoforge.inspect(number).primality == primality
    with pytest.raises(ValueError, match=primality):
        isoforge.prove(number)


@pytest.mark.parametrize("target", ["armv7", "c", "cuda"])
def test_emitted_code_is_that_of_the_command(target):
    (line,) = command_line("emit", "sike-p434", "--target", target, "--prefix", "gf")
    assert isoforge.emit("sike-p434", target, prefix="gf") == line["source"]


@pytest.mark.parametrize("backend", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_cheapest_agrees_with_a_plain_enumeration(backend):
    hits = [high << 16 | low for high in range(4, 16) for low in range(1, 256, 2)]
    plain = isoforge.moduli(hits, two_power=(20, 24), word=8)
    plain.sort(key=lambda prime: (prime.isogeny_cost, prime.m, prime.two_power))
    found = isoforge.cheapest(bits=(19, 20), two_power=(20, 24), word=8, top=8, backend=backend)
    assert list(found.primes) == plain[:8]
    assert found.complete
    assert found.searched_cost >= plain[7].isogeny_cost


def test_cheapest_stops_early_and_refuses_the_hopeless():
    early = isoforge.cheapest(bits=(374, 382), two_power=384, max_cost=24000, backend="cpu")
    assert early == isoforge.Cheapest((), False, 24000)
    assert not isoforge.cheapest(bits=(374, 382), two_power=384, top=999, seconds=0.1, backend="cpu").complete
    with pytest.raises(ValueError, match="years"):
        isoforge.cheapest(bits=(374, 382), two_power=384, word=64, backend="cpu")
