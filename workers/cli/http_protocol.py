"""uvicorn's fast HTTP parser, with the limit on a request's headers that it lacks."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LONGEST_HEAD = 64 * 1024


class LimitedHttp(HttpToolsProtocol):
    _head_length: int | None = 0
    """How much has come since the last request ended. None while a body is read, which has its own limit."""

    def data_received(self, data: bytes) -> None:
        self._has_ended = False
        super().data_received(data)
        # What came with the end of a request may have been its body.
        if not self._has_ended and self._head_length is not None:
            self._head_length += len(data)
            if self._head_length > LONGEST_HEAD and not self.transport.is_closing():
                self.send_400_response(f"A request's headers may have at most {LONGEST_HEAD} bytes.")

    def on_headers_complete(self) -> None:
        self._head_length = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_length, self._has_ended = 0, True
        super().on_message_complete()
