"""What a visitor sees of a job while it runs."""

import time
from collections.abc import Callable
from typing import Any

from svmcore.data.limits import MAX_SECONDS
from svmcore.ui.host.jobs import Job

QUIET_SECONDS = 0.4  # work that ends sooner shows no bar
# A fit's bar floats over the last result. In the page's flow it would push all of that down.
_FLOATING = """<style>
div:has(> .st-key-progress_fit) {
    position: fixed; z-index: 100; inset: auto 0 3.5rem; margin: auto;
    width: min(30rem, 100vw - 2rem);
    padding: 0.75rem 1rem; border: 1px solid #8a909c66; border-radius: 0.55rem;
    background: Canvas; box-shadow: 0 4px 16px #0003;
}
</style>"""


class ProgressBar:
    """A bar and a Cancel button, which appear in `area` once the wait is long enough."""

    def __init__(self, area: Any, slot: str, label: str, cancel: Callable[[], None]) -> None:
        self._area, self._slot, self._label, self._cancel = area, slot, label, cancel
        self._due = time.monotonic() + QUIET_SECONDS
        self._bar: Any = None

    def show(self, job: Job) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None:
            row = self._area.container(
                key=f"progress_{self._slot}", horizontal=True, vertical_alignment="bottom"
            )
            if self._slot == "fit":
                row.html(_FLOATING)
            self._bar = row.empty()
            row.button("Cancel", key=f"{self._slot} cancel", on_click=self._cancel)
        update, seconds = job.update, job.ticket.seconds
        if job.ticket.lacks_memory:
            self._bar.progress(0.0, f"{self._label}: waiting for other work to free some memory")
        else:
            share = seconds / MAX_SECONDS if update.done is None else update.done
            self._bar.progress(min(share, 1.0), f"{self._label}: {update.doing} · {seconds:.0f} s")

    def clear(self) -> None:
        if self._bar is not None:
            self._area.empty()
