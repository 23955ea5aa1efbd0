"""Checks that the manual's links, and the source paths that it names, lead somewhere.

Usage: links.py ROOT
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


faults = []
for page in [*root.glob("*.md"), *root.glob("docs/*.md")]:
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(
        r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub(r"```.*?```|`.*?`", "", text, flags=re.DOTALL)
    ):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            faults.append(f"{page.name}: {file}#{anchor}")
    for path in re.findall(r"`((?:host|cuda|tools|tests|bench)/[\w./-]*)`", text):
        if not (root / path).exists():
            faults.append(f"{page.name}: {path}")
sys.exit("\n".join(faults) or None)
