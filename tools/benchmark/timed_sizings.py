"""Prints the CPU time of each request on standard input, in whichever tree is on Python's path."""

import json
import sys
import time

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.starter import starter_catalog
from tools.benchmark.parts import sizing as part

# Each tree's own benchmark knows how its engine is made to forget.
forget = vars(part).get("forget_layouts") or vars(part)["Recent"].forget_all


def cpu_ms(request: object) -> float:
    forget()
    started = time.process_time()
    size(parse(Requirement, request), starter_catalog())
    return 1000 * (time.process_time() - started)


if __name__ == "__main__":
    print(json.dumps([cpu_ms(request) for request in json.load(sys.stdin)]))
