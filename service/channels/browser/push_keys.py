"""The keys of Web Push, in the base64 that browsers use. Importing this loads the cryptography."""

from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_POINT_BYTES, _SECRET_BYTES = 65, 16


def new_private_key() -> str:
    return _text(ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value.to_bytes(32))


def public_key(private_key: str) -> str:
    key = ec.derive_private_key(int.from_bytes(_bytes(private_key)), ec.SECP256R1())
    return _text(key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def can_encrypt_for(p256dh: str, auth: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _bytes(p256dh))
        return (len(_bytes(p256dh)), len(_bytes(auth))) == (_POINT_BYTES, _SECRET_BYTES)
    except ValueError:
        return False


def _text(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _bytes(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
