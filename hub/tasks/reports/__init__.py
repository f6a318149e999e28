"""What rollouts came to: results, traces, verdicts and comparisons, and their pages."""

from hub.tasks.reports.summary import (
    SUMMARY_HEADS,
    count_verdicts,
    summary_by_app,
    write_run_page,
    write_verify_page,
)

__all__ = [
    "SUMMARY_HEADS",
    "count_verdicts",
    "summary_by_app",
    "write_run_page",
    "write_verify_page",
]
