"""Prints how many test cases passed and failed in some JUnit files; a missing file is a failure."""

import sys
from pathlib import Path
from xml.etree import ElementTree

passed = failed = 0
for path in map(Path, sys.argv[1:]):
    if not path.exists():
        failed += 1
        continue
    for case in ElementTree.parse(path).iter("testcase"):
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            failed += 1
        elif "skipped" not in outcomes:
            passed += 1
print(passed, failed)
