"""The baseline for taps: python-telegram-bot behind the same web server, only answering.

Run as `python -m benchmarks.speed.bare_bot PORT API_URL TOKEN`.
"""

import asyncio
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from telegram import Update
from telegram.ext import Application, CallbackQueryHandler


async def answer(update: Update, _: object) -> None:
    await update.callback_query.answer()


async def serve(port: str, api_url: str, token: str) -> None:
    bot = Application.builder().token(token).base_url(f"{api_url}/bot").updater(None).build()
    bot.add_handler(CallbackQueryHandler(answer))

    async def webhook(request: Request) -> Response:
        await bot.update_queue.put(Update.de_json(await request.json(), bot.bot))
        return Response()

    site = Starlette(routes=[Route("/telegram", webhook, methods=["POST"])])
    config = uvicorn.Config(site, port=int(port), log_level="warning", timeout_keep_alive=95)
    async with bot:
        await bot.start()
        await uvicorn.Server(config).serve()
        await bot.stop()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
