"""How times and the score's terms are written, in the terminal and on pages alike."""

TERMS = {"semantic": "e", "temporal": "t", "narrative": "d", "flow": "flow"}
"""The terms of Equation 2, and their headings in a narrow table."""


def clock(seconds: float, tenths: bool = True) -> str:
    """A time as --pin and --ban take it."""
    minutes, rest = divmod(round(seconds * 10), 600)
    whole = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{whole}:{rest // 10:02}" + (f".{rest % 10}" if tenths else "")
