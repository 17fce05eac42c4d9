"""Two `upstation serve` processes on one PostgreSQL, behind nginx."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.deployment.programs import HOST, ROOT, Nginx, free_ports, postgresql, program, stop, wait_for
from tests.mailbox import smtp_server

API_LIMIT = 4


class Instance:
    def __init__(self, folder, port, settings):
        self.folder, self.port, self.process = folder, port, None
        self.address = f"127.0.0.1:{port}"
        self.output, self.log = folder / "stdout", folder / "stderr"
        ours = ("DJANGO", "DATABASE", "UPSTATION")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environ = {**inherited, **settings, "UPSTATION_DATA_DIR": str(folder / "data")}
        folder.mkdir()

    def start(self):
        command = [sys.executable, ROOT / "manage.py", "serve", "--port", str(self.port)]
        with self.output.open("w") as stdout, self.log.open("a") as stderr:
            self.process = subprocess.Popen(
                command, env=self.environ, cwd=self.folder, stdout=stdout, stderr=stderr
            )

    def wait_until_ready(self):
        wait_for(lambda: "UpStation is at" in self.output.read_text(), self.process, self.log)

    def stop(self):
        if self.process:
            stop(self.process)

    def last_printed_link(self):
        return re.findall(r"https?://\S+", self.output.read_text())[-1]


class Site:
    def __init__(self, folder, database_url, mailbox, certificate, key):
        port, *ports = free_ports(3)
        self.url, self.certificate, self.mailbox = f"https://{HOST}:{port}", certificate, mailbox
        settings = {
            "DATABASE_URL": database_url,
            "UPSTATION_URL": self.url,
            "UPSTATION_TRUSTED_PROXIES": "1",
            "UPSTATION_EMAIL_URL": mailbox.url,
            "UPSTATION_WORKERS": "1",
            "UPSTATION_LIMIT_API": f"{API_LIMIT}/hour",
        }
        self.instances = [Instance(folder / str(each), each, settings) for each in ports]
        self.nginx = Nginx(folder / "nginx", port, ports, certificate, key)

    def start(self, instances):
        for instance in instances:
            instance.start()
        for instance in instances:
            instance.wait_until_ready()
        self.nginx.start()

    @contextmanager
    def without(self, instance):
        instance.stop()
        try:
            yield
        finally:
            # nginx would shun the instance for ten more seconds.
            self.nginx.stop()
            self.start([instance])


@contextmanager
def running_site(folder, certificate, key):
    program("nginx")
    with ExitStack() as running:
        database_url, mailbox = running.enter_context(postgresql()), running.enter_context(smtp_server())
        site = Site(folder, database_url, mailbox, certificate, key)
        for server in *site.instances, site.nginx:
            running.callback(server.stop)
        site.start(site.instances)
        yield site
