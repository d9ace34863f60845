import pytest

from nlpeval import corpora


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, exactly as given, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def public_corpus():
    """A public corpus's folder. Skips the test where the corpus is absent."""

    def public_corpus(name):
        return corpora.find(name) or pytest.skip(f"needs `nlpeval download {name}`")

    return public_corpus
