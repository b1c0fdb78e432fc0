"""A profile, or the comparison of two, as one HTML file that needs no network.

Python computes the figures and packs them into named sections; `scripts/` draws them.
"""

from instrumenter.reports.html.diff_page import render_diff
from instrumenter.reports.html.report_page import render

__all__ = ["render", "render_diff"]
