"""The window. Only this package imports Qt."""

import sys

if sys.version_info < (3, 12):
    from playground.ui.overrides import guard_overrides

    guard_overrides()
