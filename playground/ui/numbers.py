from playground.data.numbers import counted, percent, short

__all__ = ["counted", "percent", "short"]
