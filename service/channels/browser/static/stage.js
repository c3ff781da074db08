// The felt: seats, the standing claim, the last reveal, and in the lobby the invitation.

import { asleepUntil } from "./clock.js";
import { shownCup } from "./cups.js";
import { byId, cupLabel, dice, draw, el, plain, rich, words } from "./dom.js";
import { reactions } from "./talk.js";

const HEARTS_DRAWN = 6;
const EARLIER_SHOWN = 5;

export function drawStage(board) {
  const { table, title, round, status, seats } = board;
  const cup = shownCup(board);
  const place = [words("table", { code: table }), status !== "finished" && !cup && round && words("round", { n: round })];
  draw(byId("title"), [title, place], () => [title, " ", el("small", {}, place.filter(Boolean).join(" · "))]);
  draw(byId("rules"), board.rules, () => rich(board.rules));
  draw(byId("seats"), [seats, seats.map(asleepUntil), board.on_turn, board.me, board.winners, status], () => [
    seats.map((seat, number) => drawSeat(board, seat, number)),
    status === "lobby" && seats.length < 2 && freeSeat(),
  ]);
  // With several cups the last reveal may be another cup's, so it stays outside the frame of the one on show.
  const reveal = board.reveal && { ...board.reveal, reactions: null };
  const [beside, apart] = cup ? [null, reveal] : [reveal, null];
  draw(byId("reveal"), [table, round, beside], () => beside && drawReveal(board));
  draw(byId("other-reveal"), [table, apart], () => apart && drawReveal(board));
  draw(byId("centre"), [table, status, cup?.colour, board.claims, board.winners, Boolean(beside)], () => {
    if (status === "lobby") return drawInvitation(table);
    return status === "finished" ? drawWinners(board) : drawClaims(board, Boolean(beside));
  });
}

const nameOf = (board, seat) => el("bdi", {}, board.seats[seat].name);

function drawSeat(board, seat, number) {
  const isOnTurn = board.on_turn === number && board.status === "playing";
  const hasWon = board.winners.includes(number);
  const tags = [
    number === board.me && "you",
    seat.computer && "computer",
    seat.left ? "left" : !seat.lives ? "out" : seat.away && "away",
    hasWon && "winner",
  ].filter(Boolean);
  const notes = [...tags.map((tag) => words(tag)), seat.place && !hasWon && words("place", { n: seat.place }).replace(" ", "\u00a0"), asleepUntil(seat)];
  const [initial] = new Intl.Segmenter().segment(seat.name.toUpperCase());
  return el(
    "li.seat",
    { class: [...tags, (isOnTurn || hasWon) && "lit"].filter(Boolean).join(" "), "data-hue": number % 6 },
    el("span.avatar", { "aria-hidden": "true" }, seat.computer ? "🤖" : initial?.segment),
    el("bdi.name", { title: seat.name }, seat.name),
    drawLives(seat.lives, board.full_lives),
    el("span.tags", {}, notes.filter(Boolean).join(" · ")),
    isOnTurn && el("span.unseen", {}, words("on_turn")),
  );
}

function freeSeat() {
  return el("li.seat.free", {}, el("span.avatar", { "aria-hidden": "true" }, "?"), el("span.name", {}, words("free_seat")));
}

function drawLives(lives, full) {
  const heart = (isLost) => el("i.heart", { class: isLost && "lost" });
  const hearts = full > HEARTS_DRAWN ? [heart(!lives), `${lives}`] : Array.from({ length: full }, (_, n) => heart(n >= lives));
  return el("span.lives", { role: "img", "aria-label": words("lives", { n: lives }) }, hearts);
}

function drawClaims(board, hasReveal) {
  const claim = board.claims.at(-1);
  if (!claim) return !hasReveal && el("div.idle", { role: "img", "aria-label": words("no_claim") }, el("span.cup"));
  const earlier = board.claims.slice(0, -1).slice(-EARLIER_SHOWN);
  return [
    el(
      "div.claim",
      {},
      el("span.who", {}, nameOf(board, claim.seat)),
      el("span.said", { "aria-hidden": "true" }, claim.times && `${claim.times} ×`, dice(claim.dice, () => "ghost")),
      el("strong", {}, claim.label),
    ),
    earlier.length > 0 &&
      el("ol.earlier", { "aria-label": words("earlier") }, earlier.map(({ seat, label }) => el("li", {}, nameOf(board, seat), " ", el("b", {}, label)))),
  ];
}

function drawReveal(board) {
  const { heading, cups, outcome, colour } = board.reveal;
  const lifted = board.cups?.find((cup) => cup.colour === colour && !plain(heading).includes(cup.name));
  const drawCup = ({ seat, dice: faces, counted }) =>
    el("li", {}, nameOf(board, seat), dice(faces, (n) => (counted.length ? (counted[n] ? "counted" : "idle") : "")));
  return el(
    "div.reveal",
    {},
    el("p", {}, lifted && [cupLabel(lifted), " "], rich(heading)),
    cups.length > 0 && el("ul", { class: cups.length === 1 && "single" }, cups.map(drawCup)),
    outcome.length > 0 && el("p", {}, rich(outcome)),
    reactions,
  );
}

function drawWinners(board) {
  if (!board.winners.length) return null;
  const names = board.winners.map((seat) => el("strong", {}, nameOf(board, seat)));
  return el("div.winners", {}, el("span.trophy", { role: "img", "aria-label": words("winner") }, "🏆"), names);
}

function drawInvitation(code) {
  const link = el("input", { readonly: true, "aria-label": words("link"), value: `${location.origin}/?join=${code}` });
  const copy = el("button", { type: "button", "aria-live": "polite" }, words("copy"));
  link.onfocus = () => link.select();
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      copy.textContent = words("copied");
    } catch {
      // Plain HTTP has no clipboard. Selected, the link is at least easy to copy.
      link.focus();
    }
  };
  return el("div.invitation", {}, el("p", {}, words("share")), el("strong.code", {}, code), el("div.field", {}, link, copy));
}
