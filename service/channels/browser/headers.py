"""The security headers of the page, its files and its answers."""

from collections.abc import Iterable


def policy(framed_by: Iterable[str] = ()) -> str:
    """The Content-Security-Policy. It allows blob images, so that no QR code's content is in a logged URL."""
    ancestors = " ".join(framed_by) or "'none'"
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        f"manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {ancestors}; "
        "require-trusted-types-for 'script'"
    )


GUARDED = {
    "Content-Security-Policy": policy(),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
PRIVATE = {**GUARDED, "Cache-Control": "no-store"}
