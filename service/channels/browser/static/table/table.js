// A table: the felt, and the controls under it.

import { byId, draw, el, keyedButton } from "../core/dom.js";
import { markResultSeen } from "../core/state.js";
import { dice, rich, words } from "../core/text.js";
import { isInView } from "../core/visibility.js";
import { drawControls } from "./controls.js";
import { drawCups, shownCup } from "./cups.js";
import { drawHand } from "./hand.js";
import { shortName } from "./names.js";
import { playAgain, playMissedRounds } from "./playback.js";
import { shareResultButton } from "./result-picture.js";
import { drawReactions, drawReveal } from "./reveal.js";
import { drawSeats } from "./seats.js";
import { sharePanel } from "./share.js";

const EARLIER_SHOWN = 4;
const ROOMY_SEATS = 4;
const RULES_SPELT_OUT = 3;

/** @param {Board} board */
export function drawTable(board) {
  const { table: code, status, seats, latecomers = [] } = board;
  const isInPlay = !["lobby", "finished"].includes(status);
  if (status === "finished" && isInView()) markResultSeen(board);
  Object.assign(byId("table").dataset, { status, code });
  byId("table").classList.toggle("in-play", isInPlay);
  byId("seats").classList.toggle(
    "crowded",
    status !== "lobby" && (seats.length > ROOMY_SEATS || Boolean(shownCup(board))),
  );
  byId("seats").classList.toggle("in-full", status === "lobby");
  drawSeats(byId("seats"), board);
  byId("latecomers").textContent =
    latecomers.length && !board.is_my_turn ? words("latecomers", { name: latecomers.join(", ") }) : "";
  draw(byId("house-rules"), [code, isInPlay, board.house_rules, board.rules], () =>
    drawHouseRules(board, isInPlay),
  );
  drawCups(board);
  draw(byId("reveal"), [code, board.reveal], () => board.reveal && drawPreviousRound(board, board.reveal));
  const names = isInPlay && seats.map(({ name }) => name);
  const { claims, winners, has_room: hasRoom, me } = board;
  draw(byId("centre"), [code, status, shownCup(board)?.colour, claims, winners, hasRoom, me, names], () => {
    if (status === "lobby") return hasRoom && me !== null && sharePanel(board, { inFull: false });
    return isInPlay ? drawClaims(board) : drawWinners(board);
  });
  const isOver = status === "finished";
  draw(byId("summary"), isOver && board.text, () => isOver && el("p", {}, rich(board.text)));
  drawHand(board);
  drawControls(board);
  playMissedRounds(board);
}

/**
 * A link to the rules, which spells out a few house rules and only names more.
 * @param {Board} board @param {boolean} isInPlay
 */
function drawHouseRules({ table: code, status, rules, house_rules: houseRules = [] }, isInPlay) {
  if (status === "lobby") return el("a", { href: `#${code}/options` }, rich(rules));
  const shown = houseRules.map(([name, meaning]) => (houseRules.length > RULES_SPELT_OUT ? name : meaning));
  return isInPlay && shown.length > 0 && el("a", { href: `#${code}/rules` }, shown.join(" · "));
}

/**
 * The last round in full and in brief. The style sheet shows whichever there is room for.
 * @param {Board} board @param {Server.BoardReveal} reveal
 */
function drawPreviousRound(board, reveal) {
  const { heading, outcome } = reveal;
  const onclick = () => playAgain(board.table, reveal);
  const brief = [el("b", {}, words("previous_round")), " ", rich(outcome.length ? outcome : heading)];
  return [
    el("div.full", {}, drawReveal(board, reveal), drawReactions(reveal)),
    keyedButton("previous-round", onclick, brief, { class: "brief" }),
  ];
}

/** @param {Board} board */
function drawClaims(board) {
  const claim = board.claims.at(-1);
  if (!claim) return el("div.no-claim", { role: "img", "aria-label": words("no_claim") }, el("span.cup"));
  const earlier = board.claims.slice(0, -1).slice(-EARLIER_SHOWN);
  return [
    el(
      "div.claim",
      {},
      el("span.who", {}, shortName(board, claim.seat)),
      el(
        "span.said",
        { "aria-hidden": "true" },
        claim.times !== null && `${claim.times}×`,
        dice(claim.dice, () => "claimed"),
      ),
      el("strong", {}, claim.label),
    ),
    earlier.length > 0 &&
      el(
        "ol.earlier",
        { "aria-label": words("earlier") },
        earlier.map(({ seat, label }) => el("li", {}, shortName(board, seat), "·", el("b", {}, label))),
      ),
  ];
}

/** @param {Board} board */
function drawWinners(board) {
  if (!board.winners.length) return null;
  const names = board.winners.map((seat) => el("strong", {}, el("bdi", {}, board.seats[seat].name)));
  return el(
    "div.winners",
    {},
    el("span.trophy", { role: "img", "aria-label": words("winner") }, "🏆"),
    names,
    shareResultButton(board),
  );
}
