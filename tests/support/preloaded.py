"""Imported only by the process that forked.py forks from."""

import gc
from importlib import import_module

gc.set_threshold(50_000)
for name in (
    "workers.cli.processes",
    "service.store.embedded",
    "service.channels.telegram.inbound",
    "service.channels.telegram.sender",
    "service.channels.sms.inbound",
    "service.channels.sms.sender",
    "twilio.rest.api.v2010",
    # The service loads these late, which each fork would do again.
    "anyio._backends._asyncio",
    "service.pictures.layouts",
    "service.store.embedded.memory",
    "service.web.exposition",
    "uvicorn.protocols.http.httptools_impl",
):
    import_module(name)

translator = import_module("service.chat.translator")
for language in translator.LANGUAGES:
    translator.Translator(language).words("Join")  # Reads the catalogue.

# Or each fork's first collection would copy every page.
gc.freeze()
