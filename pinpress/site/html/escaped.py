"""Marks the text that is HTML already."""


class Html(str):
    """Text that templates must not escape again."""

    def __html__(self) -> str:
        return self
