"""Comment lines in files of tokens, where a line that starts with # may also be a token."""

import re
from collections import Counter

from nlpeval.scoring.column import COMMENT, TAG

SAMPLE_LINES = 2000
SENTENCE_ID = re.compile(r"#\s*(?:sent(?:ence)?[_ ]?)?id\s*[=:\s]\s*(\S+)", re.IGNORECASE)


def standardised(text: str) -> str:
    """The text with every comment in the form `# key = value`, which the readers skip.

    A line that starts with # is a comment if it is not shaped like the lines of data.
    """
    if not re.search("^#", text, re.MULTILINE):
        return text
    lines = text.split("\n")
    data = [line.split() for line in lines[:SAMPLE_LINES] if line.strip() and line[0] != "#"]
    if not data:
        return text
    [(width, _)] = Counter(map(len, data)).most_common(1)
    data_ends_in_tags = all(_is_tag(row[-1]) for row in data)
    last_fields = {row[-1] for row in data}

    opens_sentence = True
    for number, line in enumerate(lines):
        if line.startswith("#") and not COMMENT.match(line):
            fields = line.split()
            is_hashtag = len(fields) == 1 and line.strip("# \t") != ""
            ends_like_data = fields[-1] in last_fields or _is_tag(fields[-1])
            is_misshapen = data_ends_in_tags or (opens_sentence and len(fields) != width)
            if is_misshapen and not is_hashtag and not ends_like_data:
                found = SENTENCE_ID.match(line)
                lines[number] = f"# sent_id = {found[1]}" if found else "# comment = skipped"
        opens_sentence = not line.strip() or bool(COMMENT.match(lines[number]))
    return "\n".join(lines)


def _is_tag(word: str) -> bool:
    return word in ("B", "I") or bool(TAG.fullmatch(word))


def sentence_ids(text: str, numbers: list[int]) -> list[str] | None:
    """The id of each numbered line's sentence, if comments give every sentence one."""
    if "#" not in text:
        return None
    ids, current = {}, ""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            current = ""
        elif COMMENT.match(line) and (found := SENTENCE_ID.match(line)):
            current = found[1]
        ids[number] = current
    found_ids = [ids[number] for number in numbers]
    return found_ids if all(found_ids) else None
