"""A mock push service on the loopback interface, which also plays the subscribed browsers.

It implements RFC 8030, 8291 and 8292 independently of the libraries that the site uses.
"""

import json
import os
import re
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.urls import reverse
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

MAX_BODY_BYTES = 4096
MAX_TOKEN_LIFETIME_SECONDS = 24 * 3600


def load_public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def derive_key(secret, salt, info, length):
    return HKDF(SHA256(), length, salt, info).derive(secret)


class MockSubscription:
    """One browser's keys, and the messages that it has received."""

    def __init__(self, origin, server_key):
        self.origin, self.server_key = origin, server_key
        self.path = f"/push/{secrets.token_hex()}"
        self.private_key = ec.generate_private_key(ec.SECP256R1())
        self.public_point = self.private_key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.auth_secret = os.urandom(16)
        self.messages = []

    def build_form_fields(self):
        return {
            "endpoint": self.origin + self.path,
            "p256dh": urlsafe_base64_encode(self.public_point),
            "auth": urlsafe_base64_encode(self.auth_secret),
        }

    def pop_titles(self):
        messages, self.messages = self.messages, []
        return [message["title"] for message in messages]

    def verify_request(self, headers, body):
        assert len(body) <= MAX_BODY_BYTES
        assert headers["Content-Encoding"] == "aes128gcm"
        assert headers["TTL"].isdigit()
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,32}", headers["Topic"])
        assert headers["Urgency"] in ("very-low", "low", "normal", "high")
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", headers["Authorization"]).groups()
        assert key == self.server_key
        self._verify_token(token)

    def decrypt_body(self, body):
        salt, key_length = body[:16], body[20]
        sender_point, ciphertext = body[21 : 21 + key_length], body[21 + key_length :]
        shared_secret = self.private_key.exchange(ec.ECDH(), load_public_key(sender_point))
        key_info = b"WebPush: info\0" + self.public_point + sender_point
        key_material = derive_key(shared_secret, self.auth_secret, key_info, 32)
        content_key = derive_key(key_material, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = derive_key(key_material, salt, b"Content-Encoding: nonce\0", 12)
        record = AESGCM(content_key).decrypt(nonce, ciphertext, None).rstrip(b"\0")
        assert record.endswith(b"\2"), "the only record must be marked as the last"
        return json.loads(record[:-1])

    def _verify_token(self, token):
        header, claims, signature = map(urlsafe_base64_decode, token.split("."))
        der_signature = encode_dss_signature(
            int.from_bytes(signature[:32]), int.from_bytes(signature[32:])
        )
        load_public_key(urlsafe_base64_decode(self.server_key)).verify(
            der_signature, token.rpartition(".")[0].encode(), ec.ECDSA(SHA256())
        )
        claims = json.loads(claims)
        assert json.loads(header)["alg"] == "ES256"
        assert claims["aud"] == self.origin
        assert 0 < claims["exp"] - time.time() <= MAX_TOKEN_LIFETIME_SECONDS
        assert claims["sub"].startswith(("https://", "mailto:"))


class PushRequestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        mock.request_headers.append(self.headers)
        status, headers = mock.responses.pop(0) if mock.responses else (201, {})
        try:
            subscription = mock.subscriptions_by_path[self.path]
            subscription.verify_request(self.headers, body)
            message = subscription.decrypt_body(body)
        except Exception as error:
            mock.errors.append(error)
            status = 400
        if status == 201:
            subscription.messages.append(message)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *args):
        pass


class MockPushService(ThreadingHTTPServer):
    """A context manager, which fails on exit if it has received an invalid request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), PushRequestHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.subscriptions_by_path = {}
        self.request_headers = []
        self.responses = []
        self.errors = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
        assert self.errors == []

    def enqueue_response(self, status, headers=None):
        self.responses.append((status, headers or {}))

    def create_subscription(self, server_key):
        subscription = MockSubscription(self.origin, server_key)
        self.subscriptions_by_path[subscription.path] = subscription
        return subscription

    def subscribe_client(self, client, **fields):
        """Subscribe the device of a Django test client, with the requests that a browser sends."""
        url = reverse("push_subscription")
        subscription = self.create_subscription(client.get(url).json()["key"])
        assert client.post(url, subscription.build_form_fields() | fields).status_code == 200
        return subscription
