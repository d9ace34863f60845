"""A second solution to each question, worked from what is printed, with libraries where there are.

A solver has its question's name. It returns the number, or words that only the right choice holds.
"""

import re
from fractions import Fraction

import numpy as np

NUMBER = r"(?<![\w@.])[−-]?\d+(?:\.\d+)?"


def numbers(text):
    found = [each.replace("−", "-") for each in re.findall(NUMBER, text)]
    return [float(each) if "." in each else int(each) for each in found]


class Printed:
    """What a student sees of a variant, and no more."""

    def __init__(self, variant):
        self.text, self.choices = variant.text, [each.text for each in variant.choices]
        self.alt = variant.picture.alt if variant.picture else ""
        lines = self.text.splitlines()
        cells = [[c.strip() for c in line[1:-1].split("|")] for line in lines if line[:1] == "|"]
        self.header, self.rows = (cells[0], cells[2:]) if cells else ([], [])
        self.table = {row[0]: numbers(" ".join(row[1:])) for row in self.rows}
        self.prose = "\n".join(line for line in lines if line[:1] != "|")
        self.numbers = numbers(self.prose)
        self.bullets = [line[2:] for line in lines if line.startswith("- ")]
        self.bold = re.findall(r"\*\*(.+?)\*\*", self.text)
        self.code = "".join(re.findall(r"(?s)```\n(.*?)```", self.text))

    def __contains__(self, words):
        return words in self.text

    def find(self, pattern):
        found = re.search(pattern, self.text)
        return found.groups() if len(found.groups()) > 1 else found[1]

    def labels(self):
        """The gold and the predictions that a matrix stands for, whichever way round it is."""
        columns = [each.split(": ")[1] for each in self.header[1:]]
        pairs = [
            (name.split(": ")[1], column)
            for name, counts in self.table.items()
            for column, count in zip(columns, counts, strict=True)
            for _ in range(count)
        ]
        first, second = np.array(pairs).T
        return (second, first) if self.rows[0][0].startswith("model") else (first, second)

    def target(self):
        return self.header[1].split(": ")[1]

    def plotted(self):
        """Each name in the picture's description, with its numbers."""
        sentences = self.alt.rstrip(".").split(". ")[1:]
        return {each.split()[0].rstrip(":"): numbers(each) for each in sentences}


def binary(tp, fp, fn, tn=0):
    counts = [tp, fp, fn, tn]
    return np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)


def best(scores):
    """The name with the highest score, which must not tie."""
    first, second = sorted(scores, key=scores.get, reverse=True)[:2]
    assert scores[first] > scores[second]
    return first


def only(candidates):
    (one,) = candidates
    return one


def moves(before, after):
    """The words of the choice that says how two scores change."""
    ways = [
        "is unchanged" if np.isclose(old, new, atol=1e-9) else "rises" if new > old else "falls"
        for old, new in zip(before, after, strict=True)
    ]
    return re.compile(f".* {ways[0]}, and .* {ways[1]}")


def exactly(words):
    return re.compile(re.escape(str(words)))


def harmonic(precision, recall, beta=1):
    weight = Fraction(beta) ** 2
    return float((1 + weight) / (1 / Fraction(precision) + weight / Fraction(recall)))
