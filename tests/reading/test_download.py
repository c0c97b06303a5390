import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import defecteval as de
from defecteval import files
from defecteval.reading import download

CONTENT = b"wmc,loc,bug\n1,10,0\n2,20,1\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A corpus called "tiny", served on loopback. Set `body` to change what is sent."""

    class Handler(BaseHTTPRequestHandler):
        body, delay, requests, refusals = CONTENT, 0, 0, []

        def do_GET(self):
            Handler.requests += 1
            time.sleep(self.delay)
            if self.refusals:
                status, wait = self.refusals.pop(0)
                self.send_response(status)
                self.send_header("Retry-After", wait)
                self.end_headers()
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        row = (
            f"tiny,a-1.csv,{hashlib.sha256(CONTENT).hexdigest()},http://127.0.0.1:{http.server_port}/a-1.csv"
        )
        (tmp_path / "manifest.csv").write_text(f"corpus,file,sha256,url\n{row}\n")
        monkeypatch.setattr(download, "MANIFEST", tmp_path / "manifest.csv")
        monkeypatch.setattr(download, "PAUSES", (0, 0))
        monkeypatch.delenv("DEFECTEVAL_OFFLINE")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("DEFECTEVAL_DATA", str(tmp_path / "data"))
        yield Handler
        http.shutdown()


def test_downloads_once_and_again_if_the_copy_is_damaged(server):
    assert de.load_corpus("tiny")["a-1"].defects.tolist() == [0, 1]
    de.load_corpus("tiny")
    assert server.requests == 1
    (files.cache_folder() / "data" / "tiny" / "a-1.csv").write_bytes(CONTENT[:9])
    assert download.fetch("tiny")[0].read_bytes() == CONTENT and server.requests == 2


@pytest.mark.parametrize("body", [CONTENT[:12], CONTENT.replace(b"10", b"99")], ids=["partial", "corrupt"])
def test_a_bad_download_leaves_nothing_behind(server, body):
    server.body = body
    with pytest.raises(de.DataUnavailable, match="a-1.csv failed.*DEFECTEVAL_DATA"):
        de.load_corpus("tiny")
    assert not [path for path in files.cache_folder().rglob("*") if path.is_file()]


@pytest.mark.parametrize("status", [429, 503, 403])
def test_a_busy_server_is_asked_again_after_as_long_as_it_says(status, server, monkeypatch, capsys):
    waits, server.refusals = [], [(503, ""), (status, "7")]
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append))
    assert len(de.load_corpus("tiny")) == 1
    assert waits == [0, 7] and "Waiting 7 s" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("refusals", "message", "tries"),
    [([(404, "")], "HTTP 404", 1), ([(429, "9999")], "wait 9999 s", 1), ([(500, "")] * 9, "HTTP 500", 3)],
)
def test_a_server_that_will_not_serve_is_given_up_on(server, refusals, message, tries):
    server.refusals = refusals
    with pytest.raises(de.DataUnavailable, match=message):
        de.load_corpus("tiny")
    assert server.requests == tries


def test_a_silent_server_is_given_up_on(server, monkeypatch):
    server.delay = 0.5
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    with pytest.raises(de.DataUnavailable, match="Timeout"):
        de.load_corpus("tiny")


def test_the_supplied_folder_comes_first_and_is_checked(server, tmp_path):
    supplied = tmp_path / "data" / "tiny" / "a-1.csv"
    files.write(supplied, CONTENT)
    assert download.fetch("tiny") == [supplied]
    supplied.write_bytes(CONTENT + b"3,30,1\n")
    with pytest.raises(de.InputError, match="SHA-256"):
        de.load_corpus("tiny")
    assert server.requests == 0


def test_a_bare_429_is_waited_out_and_then_explained(server, monkeypatch):
    waits, server.refusals = [], [(429, "")] * 9
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append))
    with pytest.raises(de.DataUnavailable, match="try again later") as refused:
        de.load_corpus("tiny")
    assert waits == [60, 60] and "Connect to the internet" not in str(refused.value)
