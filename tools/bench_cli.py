"""How long the commands take to answer, in wall time, on a store of both corpora.

python tools/bench_cli.py BLOGS SURVEY
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import saijiki

SAIJIKI = Path(sys.executable).with_name("saijiki")
RUNS = 5


def seconds(*words: str | Path, **variables: str) -> float:
    """One whole process, with bytecode cached as Python does by default."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SAIJIKI_", "PYTHON"))}
    started = time.perf_counter()
    subprocess.run([SAIJIKI, *words], env=env | variables, check=True, capture_output=True)
    return time.perf_counter() - started


def median(*words: str | Path, runs: int = RUNS) -> str:
    return f"{statistics.median(seconds(*words) for _ in range(runs)):.2f} s"


def on_store(folder: Path) -> list[tuple[str, str]]:
    data = ("--data", folder)
    figures = [("`chains`, starting the server", median("chains", *data))]
    with saijiki.open(folder) as almanac:
        chain, month = almanac.chains(limit=1).items[0], almanac.status().current_month or ""
        commands = {
            "chains": ("chains",),
            "chains EVENT": ("chains", chain.first),
            "causes": ("causes",),
            "status": ("status",),
            "event": ("event", chain.first),
            "pair": ("pair", chain.first, chain.then),
            "label FIRST THEN CLASS": ("label", chain.first, chain.then, chain.class_),
            "export chains": ("export", "chains"),
        }
        figures += [(f"`{name}`, server running", median(*words, *data)) for name, words in commands.items()]
        earlier = f"{int(month[:4]) - 1}{month[4:]}"
        return [*figures, ("`chains --as-of`, a year back", median("chains", "--as-of", earlier, *data, runs=1))]


def measure(blogs: Path, survey: Path) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "data")
        seconds("replay", blogs, survey, "--data", folder)
        first = seconds("demo", "--no-serve", NUMBA_CACHE_DIR=f"{temporary}/numba")
        return [
            ("`saijiki --help`", median("--help")),
            ("The first ever `demo --no-serve`, Numba's compiling included", f"{first:.1f} s"),
            ("A later `demo --no-serve`", median("demo", "--no-serve", runs=3)),
            *on_store(folder),
        ]


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")
