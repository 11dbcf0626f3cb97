"""What a command that reads posts tells the user: a bar, each rejected record, and a summary."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING, Self

from saijiki.cli.output import plural, say

if TYPE_CHECKING:
    from saijiki.results import Summary
    from saijiki.streams.post import Rejected

LOG_SECONDS = 30


class Progress:
    """A bar with rate and time left on a terminal; elsewhere, a plain line every LOG_SECONDS."""

    def __init__(self, activity: str) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.fields[counts]}"),
            progress.TimeRemainingColumn(compact=True),
            progress.TextColumn("{task.fields[left]}"),
            console=Console(stderr=True, soft_wrap=True),
            refresh_per_second=4,
            redirect_stdout=False,
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task(activity, total=None, counts="", left="")
        self._started = self._logged = time.monotonic()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def read(self, done: int, total: int) -> None:
        """`done` of `total` bytes are read; the total is 0 when unknown."""
        self._bar.update(self._task, completed=done, total=total or None, left="left" if total else "")

    def counted(self, summary: "Summary") -> None:
        now = time.monotonic()
        posts = summary.posts + summary.duplicates
        counts = f"{plural(posts, 'post')}, {posts / max(now - self._started, 0.001):,.0f}/s"
        self._bar.update(self._task, counts=counts)
        if self._bar.disable and now - self._logged > LOG_SECONDS:
            self._logged = now
            task = self._bar.tasks[0]
            left = f", {task.percentage:.0f}%, {task.time_remaining:.0f} s left" if task.time_remaining else ""
            say(f"{task.description}: {counts}{left}")

    def begin(self, activity: str) -> None:
        """Go on to a step of unknown length."""
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(activity, total=None, counts="", left="")


def report_rejected(record: "Rejected") -> None:
    say(f"Rejected {record.where}: {record.cause}")


def left_out(summary: "Summary") -> str:
    """Such as "5 skipped (2 duplicate, 3 draft), 1 rejected"."""
    reasons = {reason: n for reason, n in {"duplicate": summary.duplicates, **summary.skipped}.items() if n}
    detail = f" ({', '.join(f'{n:,} {reason}' for reason, n in reasons.items())})" if reasons else ""
    return f"{sum(reasons.values()):,} skipped{detail}, {summary.rejected:,} rejected"
