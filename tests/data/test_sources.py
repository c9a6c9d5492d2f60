import hashlib
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from jointgraph.data.checksums import content_checksum
from jointgraph.data.sources import Source, copy_source, fetch
from jointgraph.errors import InputError

BODY = b"a corpus\n" * 1000
CHECKSUM = f"sha256:{hashlib.sha256(BODY).hexdigest()}"
ANSWERS = {
    "good": (200, BODY),
    "forbidden": (403, BODY),
    "cut off": (200, BODY[:100]),
    "wrong": (200, BODY.upper()),
}


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives the answers in its `script`, one a request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = ANSWERS[self.server.script.pop(0)]
            self.send_response(status)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.source = Source("corpus.txt", f"http://127.0.0.1:{server.server_port}/c", CHECKSUM)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_retried_shows_progress_and_is_cached(server, tmp_path, capsys):
    server.script = ["forbidden", "cut off", "wrong", "good"]
    assert fetch(server.source, None, tmp_path).read_bytes() == BODY
    assert "100%" in capsys.readouterr().err
    server.script = ["forbidden"]
    assert fetch(server.source, None, tmp_path).read_bytes() == BODY
    assert server.script == ["forbidden"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("forbidden", "403"), ("cut off", "IncompleteRead"), ("wrong", "checksum")],
)
def test_a_failed_download_says_what_to_put_where_and_leaves_nothing(
    server, tmp_path, answer, cause
):
    server.script = [answer] * 4
    with pytest.raises(InputError, match=f"{cause}.*corpus.txt in {tmp_path}/data"):
        fetch(server.source, tmp_path / "data", tmp_path / "cache")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_damaged_cache_is_replaced(server, tmp_path):
    (tmp_path / "corpus.txt").write_bytes(BODY[:5])
    server.script = ["good"]
    assert fetch(server.source, None, tmp_path).read_bytes() == BODY


def test_the_data_folder_takes_a_repacked_archive_but_no_other_content(server, tmp_path):
    def pack(members, compression=zipfile.ZIP_STORED):
        with zipfile.ZipFile(tmp_path / "c.zip", "w", compression) as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return tmp_path / "c.zip"

    content = content_checksum(pack({"a": "1\n2\n", "b": "3\n"}))
    source = Source("c.zip", server.source.url, CHECKSUM, content)
    repacked = pack({"b": "3", "a": "1\r\n2\r\n"}, zipfile.ZIP_DEFLATED)
    assert fetch(source, tmp_path, None) == repacked
    pack({"a": "1\n2\n", "b": "4\n"})
    with pytest.raises(InputError, match="does not have the content"):
        fetch(source, tmp_path, None)
    repacked.write_bytes(repacked.read_bytes()[:20])
    with pytest.raises(InputError, match="cut off"):
        fetch(source, tmp_path, None)


def test_a_folder_is_checked_file_by_file_and_kept_as_one_archive(server, tmp_path):
    checksums = {"train/texts": CHECKSUM, "test/texts": CHECKSUM}
    entry = {"folder": "sets/a", "url": server.source.url, "checksums": checksums}
    at_hand = tmp_path / "data/sets/a/train/texts"
    at_hand.parent.mkdir(parents=True)
    at_hand.write_bytes(BODY)
    server.script = ["good"]
    copy_source(entry, tmp_path / "a.zip", tmp_path / "data", tmp_path / "cache")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert [archive.read(name) for name in checksums] == [BODY, BODY]
    at_hand.write_bytes(BODY.upper())
    with pytest.raises(InputError, match="train/texts does not have the content"):
        copy_source(entry, tmp_path / "a.zip", tmp_path / "data", tmp_path / "cache")
