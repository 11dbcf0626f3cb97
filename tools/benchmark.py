"""Print the table of docs/performance.md. Run it alone on the machine.

python tools/benchmark.py BLOGS SURVEY [PART...]
"""

import sys
from importlib import import_module
from pathlib import Path

PARTS = ("extract", "replay", "causes", "cli", "kafka", "web", "readers", "feeds")


def main(blogs: str, survey: str, *parts: str) -> None:
    print("| What | Measured |\n|---|---|")
    for part in parts or PARTS:
        for what, figure in import_module(f"bench_{part}").measure(Path(blogs), Path(survey)):
            print(f"| {what} | {figure} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
