"""What both fakes share: the life cycle, the record of calls, and injected faults."""

import threading
from dataclasses import dataclass

from tests.support.fakes.transcript import Entry, render
from tests.support.fakes.wire import Listener


class Refused(Exception):
    """An error answer. `details` are the provider's extra fields."""

    def __init__(self, status, description, **details):
        super().__init__(description)
        self.status, self.description, self.details = status, description, details


class Interrupted(Refused):
    """Ends a call that was sound when made, such as the long poll of a process killed since."""


@dataclass
class Call:
    method: str
    params: dict
    time: float
    status: int | None = None  # None while it is open, and for good if it hung.
    error: str = ""
    injected: bool = False


@dataclass(frozen=True)
class Hang:
    """Stay silent for `seconds`, then drop the connection. If `applied`, the call takes effect first."""

    seconds: float = 60.0
    applied: bool = False


@dataclass
class _Planned:
    matches: object
    fault: Refused | Hang
    times: int


class FakeServer:
    """Listens from construction until `close()`. One lock guards all state."""

    def __init__(self, clock, delay, tls=None):
        self.clock, self.delay = clock, delay
        self.sink = None
        self.fault = None
        self.webhook_base = None
        self.calls, self.refusals, self.entries = [], [], []
        self.lock = threading.RLock()
        self.closed = threading.Event()
        self._planned = []
        self._listener = Listener(self._respond, tls)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._listener.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        if not self.closed.is_set():
            self.closed.set()
            self._listener.close()

    def note(self, where, who, action, text=""):
        self.entries.append(Entry(self.clock(), where, who, action, text))

    def transcript(self, *others, times=True):
        """Everything players did and saw here, merged with the same from other fakes."""
        return render(*(list(fake.entries) for fake in (self, *others)), times=times)

    def lately(self):
        """For the error of a wait that was in vain."""
        return f"Lately:\n{render(self.entries[-12:])}Refusals: {self.refusals[-3:]}"

    def clear_faults(self):
        with self.lock:
            self._planned.clear()
            self.fault = None

    def _plan(self, matches, fault, times):
        with self.lock:
            self._planned.append(_Planned(matches, fault, times))

    def _fault_for(self, call):
        for planned in self._planned:
            if planned.times > 0 and planned.matches(call):
                planned.times -= 1
                return planned.fault
        fault = self.fault and self.fault(call.method, call.params)
        return self._injected(fault) if isinstance(fault, int) and fault else fault

    def _respond(self, request):
        with self.lock:
            call = Call(*self._describe(request), self.clock())
            self.calls.append(call)
            fault = self._fault_for(call)
            call.injected = bool(fault)
            if isinstance(fault, Refused):
                response = self._fail(call, fault)
            elif not fault or fault.applied:
                response = self._attempt(request, call)
            if not isinstance(fault, Hang):
                call.status = response[0]
        if isinstance(fault, Hang):
            self.closed.wait(fault.seconds)
            return None
        if self.delay:
            self.closed.wait(self.delay)
        return response

    def _attempt(self, request, call):
        try:
            return self._perform(request, call)
        except Refused as refused:
            if not isinstance(refused, Interrupted):
                self.refusals.append(call)
            return self._fail(call, refused)

    def _fail(self, call, refused):
        call.error = refused.description
        return refused.status, self._error_body(refused)

    def _describe(self, request):
        """The method name and parameters to record."""
        raise NotImplementedError

    def _perform(self, request, call):
        """Carry out the call and return its status and body, or raise `Refused`."""
        raise NotImplementedError

    def _injected(self, number):
        """The provider's error for a status or error code."""
        raise NotImplementedError

    def _error_body(self, refused):
        raise NotImplementedError


def utf16_length(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
