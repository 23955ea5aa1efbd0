"""A live exchange with the package highctidh, which is compiled for this test."""

import importlib
import os
import sys

import pytest
from support import command_line, run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def highctidh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("highctidh")
    # Its assembly builds in seconds, and its portable C in minutes.
    assembly = {**os.environ, "HIGHCTIDH_PORTABLE": "0"}
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    run(
        *pip,
        "install",
        "--no-deps",
        "--target",
        folder,
        "highctidh==1.0.2026101300",
        env=assembly,
        timeout=None,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("highctidh")


@pytest.mark.parametrize("size", [511, 512, 1024, 2048])
def test_an_exchange_agrees(highctidh, size):
    def csidh(*job):
        common = [
            "--params",
            f"ctidh-{size}",
            "--keys",
            "highctidh",
            "--variant",
            "constant-time",
            "--threads",
            1,
        ]
        (answer,) = command_line("csidh", *common, *job)
        return answer

    peer = highctidh.ctidh(size)
    their_secret = peer.generate_secret_key()
    their_key = bytes(their_secret.derive_public_key()).hex()
    ours = csidh("--op", "keygen")

    shared = peer.public_key()
    peer.csidh(shared, peer.public_key_from_hex(ours["result"]), their_secret)
    assert csidh("--secret", ours["secret"], "--key", their_key)["result"] == bytes(shared).hex()

    # Each side also takes the other's secret.
    assert csidh("--secret", bytes(their_secret).hex())["result"] == their_key
    assert bytes(peer.private_key_from_hex(ours["secret"]).derive_public_key()).hex() == ours["result"]
