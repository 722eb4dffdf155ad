"""A server on the loopback address that hands out made-up files, well or badly."""

import hashlib
import random
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from chimp_studio.downloads import Download, RemoteFile

FILES = {"model.bin": random.Random(0).randbytes(400_000), "model.json": b"{}"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        data = server.files.get(self.path[1:])
        if data is None:
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.resumes else 0
        server.asked.append((self.path[1:], start))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start : server.cut])
        if server.cut and server.stalls:
            with suppress(OSError):
                self.rfile.read()  # until the client has gone

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.asked, server.cut, server.resumes = dict(FILES), [], None, True
        server.stalls = False
        address = f"http://127.0.0.1:{server.server_port}"
        files = [
            RemoteFile(name, f"{address}/{name}", len(data), hashlib.sha256(data).hexdigest())
            for name, data in FILES.items()
        ]
        server.download = Download("model", "the model", "its makers", tuple(files))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
