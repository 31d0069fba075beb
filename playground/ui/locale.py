"""How the system's spreadsheets write numbers."""

from PySide6.QtCore import QLocale


def has_decimal_comma() -> bool:
    return QLocale.system().decimalPoint() == ","
