import pytest
from isoforge import GF, Csidh, EllipticCurve, Sidh, Sqisign, product_isogeny


def test_csidh_takes_the_steps_of_its_definition():
    csidh = Csidh(419)
    E = EllipticCurve(GF(419), [1, 0])
    kernel = next(P for x in range(419) for P in E.lift_x(x, all=True) if P.order() == 5)
    assert csidh.primes == [3, 5, 7] and csidh.bounds == [5, 5, 5]
    assert csidh.public_key([0, 1, 0]) == E.isogeny(kernel, model="montgomery").codomain().a2()
    assert Csidh(419, variant="fast").act(csidh.public_key("2,-1,3"), [-2, 1, -3]) == 0


def test_ctidh_agrees_in_its_key_space_and_through_other_formats():
    ctidh = Csidh("CTIDH 512")
    alice, bob = ctidh.generate_secret(), ctidh.generate_secret()
    key = ctidh.public_key(bob)
    assert len(ctidh.bounds) == 14 and round(ctidh.key_bits) == 256
    assert ctidh.act(key, alice) == Csidh(variant="fast").act(ctidh.public_key(alice), bob)
    assert ctidh.export_key(key, "highctidh") == (key * 2**512 % ctidh.p).to_bytes(64, "little")
    assert ctidh.import_key(ctidh.export_key(key, "circl"), "circl") == key
    assert ctidh.import_secret(ctidh.export_secret(bob, "highctidh"), "highctidh") == bob


def test_a_key_space_is_given_or_planned():
    given = Csidh(419, primes=[5, 7], batch_sizes=[2], bounds=[1])
    assert {tuple(given.generate_secret()) for _ in range(300)} == {(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)}
    assert given.planned(6).key_bits >= 6 > given.key_bits


@pytest.mark.parametrize("variant", ["plain", "extended-parallel", "extended-crt"])
def test_sidh_agrees(variant):
    sidh = Sidh("esidh-p443", variant=variant)
    alice, bob = sidh.generate_secret("alice"), sidh.generate_secret("bob")
    shared = sidh.agree("alice", sidh.public_key("bob", bob), alice)
    assert shared == sidh.agree("bob", sidh.public_key("alice", alice), bob) and len(shared) == 112


def test_sqisign_accepts_a_signature_of_its_own_message_alone():
    key = bytes.fromhex(
        "C6E74E26383F9C730022E40387B1D9A0D8A8B256BE21EDA528DBA295260BEE014E2B71942AD3407BDB267A619884DF60"
        "527AA74CAE79ABA39CFEF9DD94D3000304"
    )
    signature = bytes.fromhex(
        "9B81C310F66AF0F6EA8F5B784FD9BA925B51C37FC4D099FB6C705B3D8DE77D041BC84E4F6D5AA90D1D6C51C80BF28E42"
        "89D973A12E20EAC4292ED0E94A4E6C010000932D44089E74BC732DF1A7B858C5D6FC050D6124A1028085B93E9E354D4B"
        "D570D2595B2A3E44BA87E08B325CC117166055F94A97A06F637B8D0C88C5A55D3A9F3551C39D3161012B699A7BB29ED2"
        "00010B17"
    )
    verifier = Sqisign(1)
    assert verifier.open(key, signature + b"isoforge 0") == b"isoforge 0"
    assert not verifier.verify(key, signature, b"isoforge 1") and not verifier.verify(b"", b"", b"")
    jobs = [(key, signature, b"isoforge %d" % (n % 3)) for n in range(20)] + [(b"", b"", b"")]
    assert Sqisign(1, threads=2).verify_many(jobs) == [n % 3 == 0 for n in range(20)] + [False]
    assert verifier.verify_many([]) == []
    assert [Sqisign(level).signature_size for level in (1, 3, 5)] == [148, 224, 292]
    with pytest.raises(ValueError, match="not valid"):
        Sqisign(3).open(key, signature)


@pytest.mark.parametrize("extra", [2, 0])
def test_a_product_isogeny_finds_the_common_domain(extra):
    """Kani's lemma, for the degrees 27 + 5 = 2^5."""
    start = EllipticCurve(GF(("2^40*3^3*5^3-1", 2), "i", [1, 0, 1]), [0, 6, 0, 1, 0])
    E = start.isogeny(start.torsion_basis(2**30)[0]).codomain()
    f, g = (E.isogeny(E.torsion_basis(degree)[0]) for degree in (27, 5))
    generators = [(f(P), g(P)) for P in E.torsion_basis(2 ** (5 + extra))]
    R = E.torsion_basis(2**20)[0]
    codomain, (image,) = product_isogeny(generators, 5, [(f(R), g.codomain()(0))])
    assert E.j_invariant() in [curve.j_invariant() for curve in codomain]
    assert [(half.curve(), half.order()) for half in image] == [(curve, 2**20) for curve in codomain]
    with pytest.raises(ValueError, match="isotropic"):
        product_isogeny([generators[0], (generators[1][0], -generators[1][1])], 5)


@pytest.mark.parametrize(
    "code, error, cause",
    [
        ("Csidh(419).act(1, [0, 0, 0])", ValueError, "not a supersingular"),
        ("Csidh(419).validate(419)", ValueError, "from 0 to p - 1"),
        ("Csidh(419).public_key([1, 1])", ValueError, "3 exponents, not 2"),
        ("Csidh(419).public_key([6, 0, 0])", ValueError, "bound"),
        ("Csidh(419, batch_sizes=[2], bounds=[1])", ValueError, "batches"),
        ("Csidh('ctidh-512', bound=3)", ValueError, "of its own"),
        ("Csidh(419).import_key(2, 'circl')", TypeError, "bytes-like"),
        ("Sidh(431).generate_secret('eve')", ValueError, "party"),
        ("Sidh(431).agree('bob', b'', b'1')", ValueError, "length"),
    ],
)
def test_a_refusal_names_its_cause(code, error, cause):
    with pytest.raises(error, match=cause):
        eval(code)
