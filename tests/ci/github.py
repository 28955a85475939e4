"""A stand-in for GitHub's issues, on this machine."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit


class Issues(BaseHTTPRequestHandler):
    """The corner of GitHub's API that we use. Lists come one item to a page."""

    def do_GET(self):
        address = urlsplit(self.path)
        page = int(parse_qs(address.query).get("page", ["0"])[0])
        items = self.server.posts.get(address.path, [])
        following = (
            f'<{self.server.env["GITHUB_API_URL"]}{address.path}?page={page + 1}>; rel="next"'
        )
        self.answer(items[page : page + 1], {"Link": following} if items[page + 1 :] else {})

    def do_POST(self):
        post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        items = self.server.posts.setdefault(self.path, [])
        items.append(post | {"number": len(items) + 1})
        self.answer(items[-1], {})

    def answer(self, data, headers):
        self.send_response(200 if self.headers["Authorization"] == "Bearer made-up" else 403)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serve():
    with HTTPServer(("127.0.0.1", 0), Issues) as server:
        server.issues, server.comments = [], []
        server.posts = {
            "/repos/owner/suite/issues": server.issues,
            "/repos/owner/suite/issues/1/comments": server.comments,
        }
        server.env = {
            "GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}",
            "GITHUB_REPOSITORY": "owner/suite",
            "GITHUB_REPOSITORY_OWNER": "owner",
            "GITHUB_SERVER_URL": "https://example.org",
            "GITHUB_TOKEN": "made-up",
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
