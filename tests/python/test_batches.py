import gc
import os
import random
import subprocess
import sys

import isoforge
import pytest
from isoforge import Batch, Fp, Fp2
from support import Index, product, python, random_element

BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("field", [Fp(419), Fp("3*2^324-1"), Fp2(2**127 - 1)], ids=["small", "Fp", "Fp2"])
def test_vectors_agree_with_the_field(backend, field):
    rng = random.Random(1)
    a, b = ([random_element(field, rng) for _ in range(37)] + [field(0), field(-1)] for _ in range(2))
    batch = Batch(field, backend=backend)
    u, v = batch.vector(a), batch.vector(iter(b))
    assert (batch.backend, len(u), list(u)) == (backend, 39, a)
    assert list(u + v) == list(map(field.add, a, b))
    assert list(u - v) == list(map(field.sub, a, b))
    assert list(u * v) == [product(field.p, x, y) for x, y in zip(a, b, strict=True)]
    assert list(u * u) == list(map(field.sqr, a))
    assert list(-u) == list(map(field.negate, a))
    assert list(b[0] * u) == [field.mul(b[0], x) for x in a]
    assert list(u ** Index(11)) == [field.pow(x, 11) for x in a]
    assert list(u**0) == [field(1)] * len(a)
    assert list(u**-2) == [x if x == field(0) else field.pow(x, -2) for x in a]
    assert batch.from_bytes(bytearray(bytes(u))) == u != v
    assert list(batch.vector([]).invert()) == []
    batch.wait()


def test_threads_and_representations_give_the_same():
    def cubes(field, threads):
        return list(Batch(field, backend="cpu", threads=threads).vector(range(-5000, 5000)) ** 3)

    p = isoforge.PRESETS["pmns-p736"]
    assert cubes(Fp(p), 3) == cubes(Fp(p, representation="pmns"), 1) == [x**3 % p for x in range(-5000, 5000)]


def test_the_encoding_is_little_endian():
    assert bytes(Batch(Fp2(419), backend="cpu").vector([(1, -1), 2])) == bytes.fromhex("0100 a201 0200 0000")


def test_a_vector_keeps_its_batch_and_field():
    vector = Batch(Fp(419), backend="cpu").vector([2, 3])
    gc.collect()
    assert list(vector * vector) == [4, 9]


def test_what_does_not_fit_is_refused():
    batch = Batch(Fp(419), backend="cpu")
    for other, message in [
        (batch.vector([1]), "unequal lengths"),
        (Batch(Fp(431), backend="cpu").vector([1, 2]), "field"),
        (Batch(Fp(419), backend="cpu").vector([1, 2]), "batch"),
    ]:
        with pytest.raises(ValueError, match=message):
            batch.vector([1, 2]) * other
    with pytest.raises(ValueError, match="element 1 is not below p"):
        batch.from_bytes(bytes.fromhex("0100 a301"))
    with pytest.raises(ValueError, match="3 bytes"):
        batch.from_bytes(b"abc")
    with pytest.raises(TypeError, match="from_bytes"):
        batch.vector(b"ab")


def test_cuda_without_a_gpu_is_an_error_and_auto_is_the_cpu():
    output = python("""
import os
os.environ["CUDA_VISIBLE_DEVICES"] = ""
from isoforge import *
print(gpus(), Batch(Fp(419)).backend)
for call in (lambda: Batch(Fp(419), backend="cuda"), lambda: search(Space(smooth=5, bits=9), backend="cuda")):
    try:
        call()
    except RuntimeError as error:
        print(error)
""")
    assert output.startswith("[] cpu\n") and output.count("needs a GPU") == 2


PASSED_OVER = """
import pytest, isoforge
field, space = isoforge.Fp(419), isoforge.Space(primes=[3, 5, 7], bits=(1, 64), word=8)
with pytest.warns(RuntimeWarning, match="GPU 0, .* cannot be used: another process holds it"):
    assert isoforge.Batch(field, device=0).backend == "cpu"
with pytest.raises(RuntimeError, match="another process holds it"):
    isoforge.Batch(field, backend="cuda", device=0)
for backend in ("auto", "cuda"):
    with pytest.warns(RuntimeWarning, match="GPU 0"):
        batch = isoforge.Batch(field, backend=backend)
    assert (batch.backend, list(batch.vector([2, 3]) ** 2)) == ("cuda", [4, 9])
assert isoforge.Batch(field, device=1).backend == "cuda"
with pytest.warns(RuntimeWarning, match="GPU 0"):
    assert isoforge.search(space, backend="cuda") == isoforge.search(space, backend="cpu") != []
"""


@pytest.mark.gpu
@pytest.mark.skipif("CUDASIM_SMS" not in os.environ, reason="it needs the simulator")
def test_a_gpu_that_cannot_be_used_is_passed_over(tmp_path):
    machine = {**os.environ, "CUDASIM_DEVICES": "2", "CUDASIM_EXCLUSIVE": str(tmp_path)}
    subprocess.run(["flock", tmp_path / "gpu0", sys.executable, "-c", PASSED_OVER], env=machine, check=True)


@pytest.mark.gpu
def test_auto_takes_the_gpu():
    assert isoforge.gpus() and Batch(Fp(419)).backend == "cuda"
    with pytest.raises(RuntimeError):
        Batch(Fp(419), device=len(isoforge.gpus()))
