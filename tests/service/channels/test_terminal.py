import asyncio
import io
import re
from itertools import pairwise

from msgspec.structs import replace
from rich.console import Console

from service.channels.terminal.sender import TerminalSender
from service.chat.messages import Post, Secret
from tests.support.browser import Visitor
from tests.support.forked import dicecup_script, run_forked


def test_each_line_of_input_answers_the_cup_that_was_last_shown(tmp_path):
    # The highest bid and the call: one of the two is always a legal move, and ends that cup's turn.
    script = dicecup_script("play", "liars", "cups=each", "lives=3", "--bots", "1")
    played = run_forked(script, tmp_path, "liar\n10 6\n" * 50, USER="anna")
    assert (played.returncode, played.stderr) == (0, "") and "🏆" in played.stdout
    shown, answered = None, []
    for line, following in pairwise(played.stdout.splitlines()):
        if following.startswith("Your dice:"):
            shown = re.match(r". (\w+ cup): ", line)[1]
        elif move := re.match(r". (\w+ cup): (Anna bids|🔔 Anna doubts)", line):
            answered.append((move[1], shown))
    assert len(answered) > 1 and all(cup == shown for cup, shown in answered)
    assert "not your turn" not in played.stdout.lower()


def test_news_of_other_cups_waits_until_the_prompt_is_answered_or_over(new_rig):
    with new_rig(browser=True) as rig:
        anna = Visitor(rig)
        anna.say("/mia")
        board = replace(anna.board, turn=1, is_my_turn=True)
    screen = io.StringIO()
    sender = TerminalSender(Console(file=screen))

    def shown_after(*messages):
        for message in messages:
            asyncio.run(sender.send(message))
        return screen.getvalue().split()

    prompt = Secret(to=board.to, table=board.table, turn=1, text=["prompt"], is_prompt=True)
    news = Post(to=board.to, table=board.table, text=["news"])
    assert shown_after(prompt, board, news, board) == ["prompt"]
    sender.catch_up()
    assert shown_after(prompt, news) == ["prompt", "news", "prompt"]
    assert shown_after(replace(board, is_my_turn=False)) == ["prompt", "news"] * 2
