"""A browser without scripts, which reaches the site only through nginx."""

import socket
import ssl
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from types import SimpleNamespace

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.deployment.programs import HOST, PATIENCE_S


class Visitor:
    def __init__(self, site, address="127.0.0.1"):
        self.site, self.address, self.cookies = site, address, SimpleCookie()
        self.tls = ssl.create_default_context(cafile=site.certificate)

    def _send(self, method, path, body=None, headers=None):
        # The public name is never looked up: it is only checked against the certificate.
        plain = socket.create_connection(("127.0.0.1", self.site.nginx.port), PATIENCE_S, (self.address, 0))
        connection = HTTPConnection(HOST, self.site.nginx.port)
        connection.sock = self.tls.wrap_socket(plain, server_hostname=HOST)
        cookies = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self.cookies.items())
        try:
            connection.request(method, path, body, {"Cookie": cookies, **(headers or {})})
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return SimpleNamespace(
            status=response.status,
            headers=response.headers,
            location=response.headers["Location"],
            tried=response.headers.get("X-Instance", "").split(", "),
            content=content,
            text=content.decode(errors="replace"),
        )

    def request(self, method, link, body=None, headers=None, on=None):
        """nginx takes the instances in turn, so `on` is reached by using up the other one's turn."""
        if on and self._send("GET", "/healthz").tried == [on.address]:
            self._send("GET", "/healthz")
        response = self._send(method, link.removeprefix(self.site.url), body, headers)
        assert not on or response.tried == [on.address]
        return response

    def get(self, link, **options):
        return self.request("GET", link, **options)

    def post(self, link, form, headers=None, on=None):
        if "csrftoken" not in self.cookies:
            self.get("/accounts/login/")
        body = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **form})
        usual = {"Content-Type": MULTIPART_CONTENT, "Origin": self.site.url}
        return self.request("POST", link, body, usual | (headers or {}), on)
