"""The hash function of Charles, Goren and Lauter: each bit chooses one of two onward 2-isogenies."""

from isoforge import GF, EllipticCurve

p = 5 * 2**248 - 1
K = GF(p**2, "i", modulus=[1, 0, 1])


def cgl(message: bytes) -> object:
    E, previous = EllipticCurve(K, [0, 6, 0, 1, 0]), K(1728)
    for byte in message:
        for bit in range(8):
            neighbours = [phi.codomain() for phi in E.isogenies_prime_degree(2)]
            onward = [F for F in neighbours if F.j_invariant() != previous]
            E, previous = onward[byte >> bit & 1], E.j_invariant()
    return E.j_invariant()


print(cgl(b"isogenies, walked"))
