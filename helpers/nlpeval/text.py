"""Turning a user's file into text, as spreadsheets and Windows editors save it."""


def decoded(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
