"""Checks that the reference lists every exported name.

Usage: names.py ROOT
"""

import sys
from pathlib import Path

root = Path(sys.argv[1])
page = (root / "docs/api.md").read_text(encoding="utf-8")
names = [name for path in root.glob("tests/package/*.symbols") for name in path.read_text().split()]
assert names
missing = [name for name in names if f"`{name.removeprefix('isoforge_')}`" not in page]
sys.exit(f"docs/api.md lacks {missing}" if missing else None)
