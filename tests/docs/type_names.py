"""Checks that no two types of the product share a name, outside classes.

A public C++ class may share that of the internal class that it wraps.

Usage: type_names.py ROOT
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

root = Path(sys.argv[1])
definition = re.compile(
    r"^(?:class|struct|enum class|enum) (?:alignas\(\w+\) )?([A-Z]\w*)(?: final)?(?: :[^:].*| \{.*)$", re.M
)
places = defaultdict(list)
for folder in "host", "cuda", "tools", "bench":
    for path in (root / folder).rglob("*"):
        if path.suffix in (".hpp", ".cpp", ".cuh", ".cu"):
            for name in set(definition.findall(path.read_text(encoding="utf-8"))):
                places[name].append(str(path.relative_to(root)))
assert len(places) > 100

sys.exit("\n".join(f"{name}: {' '.join(paths)}" for name, paths in places.items() if len(paths) > 1) or None)
