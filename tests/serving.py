"""`klondike serve`, started as a user would start it."""

import json
import os
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit


class Server:
    def __init__(self, folder, *options, port=0, command=(sys.executable, "-m", "klondike")):
        self.process = subprocess.Popen(
            [*command, "serve", "--no-open", "--port", str(port), *options],
            cwd=folder,
            env=os.environ | {"XDG_DATA_HOME": str(folder / "data")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self.address = self.process.stdout.readline().split()[-1]
        self.process.stdout.readline()
        self.port = urlsplit(self.address).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """By Ctrl-C, which a terminal sends to the workers too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
            printed = self.process.communicate(timeout=30)[0]
            assert (self.process.returncode, printed) == (0, ""), printed

    def send(self, path, body=None, headers=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=200)
        sent = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, sent, headers or {})
        return connection

    def ask(self, path, body=None, headers=None, status=200):
        response = self.send(path, body, headers).getresponse()
        text = response.read().decode()
        assert response.status == status, text
        return json.loads(text) if "json" in response.getheader("Content-Type") else text
