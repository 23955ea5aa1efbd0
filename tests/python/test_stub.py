"""Holds _core.pyi to the signatures that nanobind knows. mypy's stubtest cannot read those."""

import ast
import re
from pathlib import Path

from isoforge import _core

# Where the extension takes or builds a Python object itself, only the stub knows more.
UNTYPED = {"object", "object | None", "list", "dict", "tuple", "Callable", "type"}


def types_of(function):
    annotations = [argument.annotation for argument in function.args.posonlyargs + function.args.args]
    texts = [ast.unparse(annotation) for annotation in [*annotations, function.returns] if annotation]
    return [re.sub(r"(\w+\.)+|\[(_E|Any)\]", "", text) for text in texts]


def compare(body, owner):
    stated = {node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    constants = {node.target.id for node in body if isinstance(node, ast.AnnAssign) and node.value is None}
    present = {n for n, value in vars(owner).items() if n[0] != "_" or hasattr(value, "__nb_signature__")}
    assert present == set(stated) | constants

    for name, node in stated.items():
        if name == "Element":  # a plain CPython type, which has no signatures
            assert {item.name for item in node.body if isinstance(item, ast.FunctionDef)} <= set(
                vars(owner.Element)
            )
            continue
        if isinstance(node, ast.ClassDef):
            compare(node.body, getattr(owner, name))
            continue
        ((signature, *_),) = getattr(owner, name).__nb_signature__
        actual = types_of(ast.parse(signature + ": ...").body[0])
        for ours, theirs in zip(types_of(node), actual, strict=True):
            assert theirs in UNTYPED or ours == theirs, name


def test_the_stub_is_true():
    compare(ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text()).body, _core)
