// A game told again: everyone's lives over time, my review, each round, and the check of the dice.

import { byId, card, draw, el } from "../core/dom.js";
import { load } from "../core/loading.js";
import { here } from "../core/navigation.js";
import { rich, words } from "../core/text.js";
import { proofCheck } from "./proof.js";

// The review is another feature's, and takes longer, so each part loads by itself.
const [review, story] = [el("section.card"), el("div.groups")];

/** @param {Board} board */
export function drawReplay(board) {
  const [code, isOver] = [board.table, board.status === "finished"];
  const isReviewFirst = here().subject === "review";
  draw(byId("replay"), isReviewFirst, () => [isReviewFirst && review, story]);
  review.hidden = !isOver;
  if (isOver)
    load(review, "/browser/tables/{code}/review", { code }, null, (text) => el("p", {}, rich(text)));
  load(story, "/browser/tables/{code}/replay", { code }, [board.last_reveal, board.status], (replay) => [
    replay.lives.length > 1 && chartCard(replay, board),
    replay.note && el("p.card.moments", {}, rich(replay.note)),
    !isReviewFirst && review,
    replay.rounds.length
      ? el("ol.rounds", {}, replay.rounds.map(drawRound))
      : el("p", {}, words("no_rounds")),
    replay.has_proof && proofCheck(code, replay.rolls),
  ]);
}

/** @param {RichText} text */
const drawRound = (text) => el("li.card", {}, el("p", {}, rich(text)));

/**
 * Everyone's lives, with a row for each seat: a dozen lines in one chart would lie on top of each other.
 * @param {Server.DrawnReplay} replay @param {Board} board
 */
function chartCard({ names, lives }, { lives_are_dice: areDice }) {
  const most = Math.max(...lives.flat());
  const rows = names.map((name, seat) => {
    const own = lives.map((step) => step[seat]);
    const bars = own.map((count, step) => {
      const bar = el("i", { class: step > 0 && count !== own[step - 1] && "changed" });
      bar.style.height = `${(100 * count) / most}%`;
      return bar;
    });
    const label = own.filter((count, step) => count !== own[step - 1]).join(", ");
    const drawn = el(
      "span.bars",
      { role: "img", "aria-label": words(areDice ? "dice_left" : "lives", { n: label }) },
      bars,
    );
    return el(
      "li",
      { "data-hue": seat % 6 },
      el("bdi", {}, name),
      el("b", {}, `${areDice ? "🎲" : "♥"} ${own.at(-1)}`),
      drawn,
    );
  });
  const heading = words(areDice ? "dice_chart" : "lives_chart");
  return card(heading, el("ol.chart", {}, rows), el("p.hint", {}, words("chart_explained")));
}
