"""`nlpeval download`, against a publisher on loopback."""

import threading
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from nlpeval import corpora
from nlpeval.cli import main

MADE_UP = {
    "emerging.test.annotated": b"Ada\tB-person\n#\tO\n\nHi\tO\n\n",
    "submissions/team.txt": b"Ada O\r\n# O\r\n\r\nHi B-group",
}


class Publisher(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, name, files):
        corpus = corpora.CORPORA[name]
        self.files = {f"/{corpus.repository}/{corpus.commit}/{k}": v for k, v in files.items()}

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    server = Publisher()
    monkeypatch.setattr(corpora, "PUBLISHER", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop()


@pytest.fixture
def folder(server, monkeypatch, tmp_path):
    """Where a made-up wnut17, which the server holds, will be downloaded to."""
    checksums = {file: sha256(body).hexdigest() for file, body in MADE_UP.items()}
    corpus = replace(corpora.CORPORA["wnut17"], files=checksums)
    monkeypatch.setitem(corpora.CORPORA, "wnut17", corpus)
    monkeypatch.setattr(corpora, "HANDOUT_FOLDER", tmp_path / "corpora")
    monkeypatch.setenv("NLPEVAL_DATA", str(tmp_path / "data"))
    server.publish("wnut17", MADE_UP)
    return tmp_path / "data" / "wnut17"


def test_download_then_read(folder, capsys):
    assert main(["download", "wnut17"]) == 0
    out, err = capsys.readouterr()
    assert str(folder) in out and "CC BY 4.0" in out and "Derczynski" in out
    assert "100%" in err
    assert corpora.find("wnut17") == folder
    assert corpora.wnut17_gold() == [["B-person", "O"], ["O"]]
    assert corpora.wnut17_systems() == {"team": [["O", "O"], ["B-group"]]}


def test_only_damaged_files_are_fetched_again(server, folder):
    corpora.download("wnut17")
    (folder / "submissions/team.txt").write_text("edited")
    corpora.download("wnut17")
    assert len(server.requests) == 3
    assert (folder / "submissions/team.txt").read_bytes() == MADE_UP["submissions/team.txt"]


@pytest.mark.parametrize(("body", "message"), [(b"Please sign in", "checksum"), (b"", "404")])
def test_a_bad_download_is_not_kept(server, folder, capsys, body, message):
    server.publish("wnut17", MADE_UP | {"submissions/team.txt": body})
    assert main(["download", "wnut17"]) == 2
    assert message in capsys.readouterr().err
    assert corpora.find("wnut17") is None
    assert not list(folder.glob("submissions/*"))


def test_server_down(server, folder, capsys):
    server.stop()
    assert main(["download", "wnut17"]) == 2
    assert "Are you offline?" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made(folder):
    folder.parent.write_text("a file is in the way")
    with pytest.raises(corpora.CorpusError, match="Could not write to"):
        corpora.download("wnut17")


def test_reading_names_the_command_and_does_not_download(server, folder):
    with pytest.raises(corpora.CorpusError, match="nlpeval download wnut17"):
        corpora.wnut17_gold()
    assert server.requests == []


def test_a_handout_carries_its_own_copy(folder):
    corpora.download("wnut17").parent.rename(corpora.HANDOUT_FOLDER)
    assert corpora.find("wnut17") == corpora.HANDOUT_FOLDER / "wnut17"


def test_the_default_folder_is_the_users_cache(monkeypatch):
    monkeypatch.delenv("NLPEVAL_DATA", raising=False)
    assert "nlpeval" in corpora.data_folder().parts


@pytest.mark.parametrize("name", corpora.CORPORA)
def test_the_pinned_checksums_fit_the_public_files(
    server, public_corpus, monkeypatch, tmp_path, name
):
    source = public_corpus(name)
    files = {file: (source / file).read_bytes() for file in corpora.CORPORA[name].files}
    server.publish(name, files)
    monkeypatch.setenv("NLPEVAL_DATA", str(tmp_path))
    assert main(["download", name]) == 0
    assert {file: (tmp_path / name / file).read_bytes() for file in files} == files
