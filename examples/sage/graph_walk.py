"""The curves within six steps of j = 1728 in the graph of 2-isogenies, on SQIsign's first prime."""

from isoforge import GF, EllipticCurve

p = 5 * 2**248 - 1
K = GF(p**2, "i", modulus=[1, 0, 1])
frontier = [EllipticCurve(K, [1, 0])]
seen = {frontier[0].j_invariant()}

for distance in range(1, 7):
    neighbours = [phi.codomain() for E in frontier for phi in E.isogenies_prime_degree(2)]
    frontier = []
    for E in neighbours:
        if E.j_invariant() not in seen:
            seen.add(E.j_invariant())
            frontier.append(E)
    print(distance, len(frontier), frontier[-1].j_invariant())
