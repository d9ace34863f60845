"""Text from users' files, and text for their messages."""


def decoded(content: bytes) -> str:
    """A file's text, as spreadsheets and Windows editors save it."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
