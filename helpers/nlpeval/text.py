"""Text from users' files, and text for their messages."""

from collections.abc import Iterable


def text_and_encoding(content: bytes) -> tuple[str, str]:
    """A file's text, as spreadsheets and Windows editors save it, and the encoding taken."""
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def decoded(content: bytes) -> str:
    return text_and_encoding(content)[0]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def quoted(texts: Iterable[str], limit: int = 8) -> str:
    """Users' text for a message: quoted, and cut short."""
    shown = [repr(text if len(text) <= 40 else text[:40] + "...") for text in texts]
    more = f" and {len(shown) - limit:,} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more
