"""Times a field product from Python, beside gmpy2 and Python's own integers.

Usage: PYTHONPATH=build/python build/venv/bin/python bench/python_call.py [PRIME...]
"""

import random
import sys
import timeit
from dataclasses import dataclass

import gmpy2
import isoforge

OPERANDS = 500  # so many different ones, that no branch is learnt
ROUNDS = 40
FP_PRODUCT = "a * b % p"
FP2_PRODUCT = "(a[0] * b[0] - a[1] * b[1]) % p, (a[0] * b[1] + a[1] * b[0]) % p"


@dataclass
class Case:
    timer: timeit.Timer
    nanoseconds: float = float("inf")  # the least so far, for one product

    def run(self) -> None:
        self.nanoseconds = min(self.nanoseconds, 1e9 * self.timer.timeit(1) / OPERANDS)


def loop(statement: str, operands: list[object], **names: object) -> Case:
    pairs = list(zip(operands, reversed(operands), strict=True))
    return Case(timeit.Timer(f"for a, b in pairs: {statement}", globals={"pairs": pairs, **names}))


def cases(prime: str, degree: int) -> dict[str, Case]:
    field = isoforge.Fp(prime) if degree == 1 else isoforge.Fp2(prime)
    parts = [[random.randrange(field.p) for _ in range(degree)] for _ in range(OPERANDS)]
    plain: list[object] = [x[0] if degree == 1 else tuple(x) for x in parts]
    mpz: list[object] = [gmpy2.mpz(x[0]) if degree == 1 else tuple(map(gmpy2.mpz, x)) for x in parts]
    product = FP_PRODUCT if degree == 1 else FP2_PRODUCT
    converted = (
        "int(mpz(a) * b % p)"
        if degree == 1
        else "r, i = mpz(a[0]), mpz(a[1]); int((r * b[0] - i * b[1]) % p), int((r * b[1] + i * b[0]) % p)"
    )
    K = isoforge.GF((field.p, degree), "i", modulus=[1, 0, 1])
    return {
        "GF": loop("a * b", [K(x) for x in parts]),
        "field.mul": loop("field.mul(a, b)", plain, field=field),
        "gmpy2, int": loop(converted, plain, p=gmpy2.mpz(field.p), mpz=gmpy2.mpz),
        "gmpy2, mpz": loop(product, mpz, p=gmpy2.mpz(field.p)),
        "Python": loop(product, plain, p=field.p),
    }


def main(primes: list[str]) -> None:
    random.seed(1)
    table = {
        f"{prime} {name}": cases(prime, degree)
        for prime in primes
        for degree, name in ((1, "Fp"), (2, "Fp2"))
    }
    for _ in range(ROUNDS):  # in turn, so that noise falls on all alike
        for row in table.values():
            for case in row.values():
                case.run()

    print(f"{'ns a product':<20}" + "".join(f"{name:>12}" for name in next(iter(table.values()))))
    for label, row in table.items():
        print(f"{label:<20}" + "".join(f"{case.nanoseconds:>12.0f}" for case in row.values()))


if __name__ == "__main__":
    main(sys.argv[1:] or ["sqisign-248", "sike-p434", "sike-p751", "csidh-1024"])
