"""The programs that an operator runs beside UpStation, each on loopback and in a throwaway folder."""

import os
import re
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tools.programs import find, temporary_postgresql

ROOT = Path(__file__).parents[2]
HOST = "quotes.example.com"
PATIENCE_S = 240
IS_ROOT = os.geteuid() == 0

# The logs are on, as they are in Debian's own file, so the manual's snippet has to turn them off.
NGINX_CONF = """
{user}
daemon off;
pid {folder}/nginx.pid;
error_log {folder}/error.log info;
events {{}}
http {{
    access_log {folder}/access.log;
    client_body_temp_path {folder}/body;
    proxy_temp_path {folder}/proxy;
    fastcgi_temp_path {folder}/fastcgi;
    scgi_temp_path {folder}/scgi;
    uwsgi_temp_path {folder}/uwsgi;
    add_header X-Instance $upstream_addr always;
    {snippet}
}}
"""


def program(name):
    found = find(name)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def free_ports(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def wait_until(condition, explain=str):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(0.02)


def wait_for(condition, process, log):
    wait_until(lambda: condition() or process.poll() is not None, log.read_text)
    assert process.poll() is None, log.read_text()


def stop(process):
    process.terminate()
    process.wait(PATIENCE_S)


def make_certificate(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    options = f"req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN={HOST}".split()
    names = ["-addext", f"subjectAltName=DNS:{HOST},IP:127.0.0.1"]
    command = [program("openssl"), *options, *names, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def postgresql():
    return temporary_postgresql(program("initdb"), program("pg_ctl"))


def documented_snippet(replacements):
    """The manual's nginx configuration, with only its addresses and file names changed."""
    (snippet,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)
    assert [text for text in replacements if text not in snippet] == []
    return re.sub("|".join(map(re.escape, replacements)), lambda found: replacements[found[0]], snippet)


class Nginx:
    def __init__(self, folder, port, instance_ports, certificate, key):
        self.folder, self.port, self.process = folder, port, None
        first, second = instance_ports
        snippet = documented_snippet(
            {
                "listen 443": f"listen 127.0.0.1:{port}",
                "server 127.0.0.1:8000;": f"server 127.0.0.1:{first}; server 127.0.0.1:{second};",
                "/etc/ssl/certs/quotes.pem": str(certificate),
                "/etc/ssl/private/quotes.key": str(key),
                "/var/log/nginx": str(folder),
            }
        )
        folder.mkdir()
        # Root's workers would otherwise run as nobody, who can't write an upload to this folder.
        user = "user root;" if IS_ROOT else ""
        (folder / "nginx.conf").write_text(NGINX_CONF.format(user=user, folder=folder, snippet=snippet))

    def start(self):
        log = self.folder / "stderr.log"
        with log.open("a") as stderr:
            command = [program("nginx"), "-p", self.folder, "-c", self.folder / "nginx.conf"]
            self.process = subprocess.Popen(command, stderr=stderr)
        # nginx writes this file once it listens, and removes it when it stops.
        wait_for((self.folder / "nginx.pid").exists, self.process, log)

    def stop(self):
        if self.process:
            stop(self.process)

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))
