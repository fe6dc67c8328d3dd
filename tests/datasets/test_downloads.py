import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sllc_core.datasets.catalogue import load_builtin
from sllc_core.errors import DownloadError
from sllc_core.progress import Cancelled


def shaped_like_svmguide1(n_rows):
    return "".join(
        f"{int(row < 2000)} 1:{row % 7} 2:{row % 5} 3:{row % 3} 4:{row % 11}\n" for row in range(n_rows)
    )


FILES = {
    "svmguide1": shaped_like_svmguide1(3089).encode(),
    "svmguide1.t": shaped_like_svmguide1(4000).encode(),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path[1:])
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.cut_at])

    def log_message(self, *args):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SLLC_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("SLLC_DATA_DIR", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.cut_at = dict(FILES), [], None
        monkeypatch.setenv("SLLC_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_set_is_downloaded_once_with_progress(server, cache):
    shares = []
    first = load_builtin("svmguide1", progress=lambda share, message: shares.append(share))
    assert (first.n_train, len(first)) == (3089, 7089)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 3
    assert load_builtin("svmguide1").fingerprint == first.fingerprint
    assert server.requests == ["/svmguide1", "/svmguide1.t"]
    assert sorted(path.name for path in cache.iterdir()) == list(FILES)


def test_the_data_folder_is_used_as_it_is(server, cache, tmp_path, monkeypatch):
    (tmp_path / "svmguide1").write_bytes(FILES["svmguide1"])
    (tmp_path / "svmguide1.t.gz").write_bytes(gzip.compress(FILES["svmguide1.t"]))
    monkeypatch.setenv("SLLC_DATA_DIR", str(tmp_path))
    assert len(load_builtin("svmguide1")) == 7089
    assert not server.requests
    assert len(list(tmp_path.iterdir())) == 2
    (tmp_path / "svmguide1").write_bytes(FILES["svmguide1.t"])
    with pytest.raises(DownloadError, match="should have 3,089 rows"):
        load_builtin("svmguide1")


@pytest.mark.parametrize(
    ("content", "cut_at", "cause"),
    [
        (None, None, "answered 404"),
        (FILES["svmguide1"], 5000, "connection broke"),
        (b"<html>Log in</html>", None, "incomplete or wrong"),
        (FILES["svmguide1"].replace(b"1 1:", b"0 1:", 1), None, "incomplete or wrong"),
    ],
    ids=["absent", "cut", "web page", "class counts"],
)
def test_a_broken_download_leaves_nothing_behind(server, cache, content, cut_at, cause):
    server.files["svmguide1"], server.cut_at = content, cut_at
    with pytest.raises(DownloadError, match=cause):
        load_builtin("svmguide1")
    assert not list(cache.iterdir())


def test_a_cancelled_download_leaves_nothing_behind(server, cache):
    def cancel(share, message):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        load_builtin("svmguide1", progress=cancel)
    assert not list(cache.iterdir())


def test_offline_the_message_says_which_files_to_put_where(server, cache):
    server.shutdown()
    server.server_close()
    with pytest.raises(DownloadError) as refusal:
        load_builtin("svmguide1")
    assert all(part in str(refusal.value) for part in ("svmguide1.t", str(cache), "SLLC_DATA_DIR"))


def test_a_failed_tls_check_is_named(server, monkeypatch):
    monkeypatch.setenv("SLLC_DATA_URL", f"https://127.0.0.1:{server.server_port}")
    with pytest.raises(DownloadError, match="TLS check failed"):
        load_builtin("svmguide1")
