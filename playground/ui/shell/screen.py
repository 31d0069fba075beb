"""How large the window and its text are on a screen."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QWidget

# For a window that its maker sizes: zoom 1, and no need to maximise.
AMPLE = QSize(1700, 990)
# What the labs need at zoom 1, with the title bar.
_NEEDED = QSize(1260, 670)
# The window manager's title bar and borders, whose size is unknown until the window shows.
_FRAME = QSize(16, 48)


def normal_zoom(room: QSize) -> float:
    """A small screen, or one that the system scales up, gets the same layout in smaller type."""
    if room.width() >= 1800 and room.height() >= 1000:
        return 1.15
    return round(min(max(_share(room, _NEEDED), 0.6), 1.0), 2)


def presenting_zoom(size: QSize, normal: float) -> float:
    """As large as leaves room for the stage: 1.15 at 1024×768, and 1.6 at 1920×1080."""
    return max(_share(size, QSize(890, 670)), 1.15 * min(normal, 1))


def _share(room: QSize, needed: QSize) -> float:
    return min(room.width() / needed.width(), room.height() / needed.height())


def place(window: QWidget, room: QSize, remembered: QByteArray) -> None:
    """Where it was last or at its usual size, but maximised if that would overflow the screen."""
    zoom, inside = normal_zoom(room), room - _FRAME
    window.setMinimumSize((QSize(960, 600) * min(zoom, 1)).boundedTo(inside))
    window.resize(QSize(1600, 940) * zoom)
    window.restoreGeometry(remembered)
    state = window.windowState() & Qt.WindowState.WindowMaximized
    if window.size().boundedTo(inside) != window.size():
        window.resize(window.size().boundedTo(inside))
        state = Qt.WindowState.WindowMaximized
    window.setWindowState(state)
