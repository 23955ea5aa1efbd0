"""Checks the source against its map: each layer includes only those before it, and host/ never includes CUDA.

Usage: layers.py ROOT
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
table = (root / "docs/architecture.md").read_text(encoding="utf-8").split("## Layers")[1].split("\n## ")[0]
layers = [
    name
    for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", cell)
]
folders = {path.name for path in root.glob("host/*/*") if path.is_dir()}
faults = [f"the map and host/ disagree about {name}" for name in folders ^ set(layers)]

for path in [*root.glob("host/*/**/*.?pp"), *root.glob("cuda/*/**/*.?pp"), *root.glob("cuda/*/**/*.cu*")]:
    side, *below = path.relative_to(root).parts
    layer = below[1 if side == "host" else 0]
    allowed = layers[: layers.index(layer) + 1] if layer in layers else []
    for included in re.findall(r'^#include ["<](.*?)[">]', path.read_text(encoding="utf-8"), re.MULTILINE):
        top, _, folder, *_ = included.split("/") + ["", ""]
        upwards = top in ("tools", "bench", "tests") or (top == "host" and folder not in allowed)
        if upwards or (side == "host" and top.startswith("cuda")):
            faults.append(f"{path.relative_to(root)} must not include {included}")

sys.exit("\n".join(faults) or None)
