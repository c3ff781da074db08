"""Certificates for servers on loopback."""

import subprocess

from tests.support.machine import find_program

_REQUEST = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=self-signed"


def self_signed(folder, name="IP:127.0.0.1"):
    """Writes `cert` and `key` into the folder, and returns their paths."""
    certificate, key = folder / "cert", folder / "key"
    command = [find_program("openssl"), *_REQUEST.split(), "-addext", f"subjectAltName={name}"]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
