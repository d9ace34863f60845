"""Marking by hand, away from formgrader: spreadsheets out and back, and like answers."""
