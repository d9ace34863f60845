"""As much of the `regex` library as NLTK asks for, made of `re`."""

import re
from re import *  # noqa: F403


class Pattern:
    """Compiled only when it is used, as NLTK also has patterns that `re` cannot read."""

    def __init__(self, pattern, flags=0):
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name):
        found = getattr(re.compile(self.pattern, self.flags), name)
        if not callable(found):
            return found
        return lambda *given, timeout=None, **options: found(*given, **options)


compile = Pattern
