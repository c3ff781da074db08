"""The baseline for taps and joins: a python-telegram-bot that saves nothing, and only answers.

Run as `python -m benchmarks.speed.bare_bot API_URL TOKEN [PORT]`. With no port it polls.
"""

import asyncio
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from telegram import Update
from telegram.ext import Application, CallbackQueryHandler, CommandHandler

IN_FLIGHT = 16
"""Its httpx pool is at its fastest here."""


async def answer(update: Update, _: object) -> None:
    await update.callback_query.answer()


async def join(update: Update, _: object) -> None:
    await update.effective_chat.send_message(f"{update.effective_user.first_name} has joined.")


async def serve(bot: Application, port: int) -> None:
    """Behind the same web server as dicecup."""

    async def webhook(request: Request) -> Response:
        await bot.update_queue.put(Update.de_json(await request.json(), bot.bot))
        return Response()

    site = Starlette(routes=[Route("/telegram", webhook, methods=["POST"])])
    config = uvicorn.Config(site, port=port, http="h11", log_level="warning", timeout_keep_alive=95)
    async with bot:
        await bot.start()
        await uvicorn.Server(config).serve()
        await bot.stop()


def main(api_url: str, token: str, port: str = "") -> None:
    builder = Application.builder().token(token).base_url(f"{api_url}/bot")
    bot = (builder.updater(None) if port else builder.concurrent_updates(IN_FLIGHT)).build()
    bot.add_handlers([CallbackQueryHandler(answer), CommandHandler("join", join)])
    asyncio.run(serve(bot, int(port))) if port else bot.run_polling()


if __name__ == "__main__":
    main(*sys.argv[1:])
