// A table that I am not at: what is played there, by whom, and a button to sit down.

import { byId, el, redraw } from "../core/dom.js";
import { load } from "../core/loading.js";
import { askForName, sendWithName } from "../core/name-box.js";
import { here, replacePlace } from "../core/navigation.js";
import { state } from "../core/state.js";
import { rich, words } from "../core/text.js";

/** @param {Place} place */
export function drawInvitation({ code }) {
  askForName(byId("entry"));
  // It is loaded again after each answer: if a seat was refused, the table has changed.
  const answered = state.lines.findLast((line) => line.kind === "answer")?.number;
  load(byId("invited"), "/browser/invitations/{code}", { code }, answered, (invitation) => {
    // An old invitation leads to the rematch.
    if (invitation.code !== code && here().code === code) {
      replacePlace(invitation.code);
      queueMicrotask(redraw);
    }
    byId("accept").textContent = words(invitation.status === "lobby" ? "take_seat" : "join_late");
    return drawPreview(invitation);
  });
}

/** @param {Server.Invitation} invitation */
function drawPreview({ title, pitch, status, names, rules }) {
  const progress = status === "paused" || status === "asleep" ? "playing" : status;
  return el(
    "section.felt.preview",
    { "data-status": status },
    el("h2", {}, title),
    el("p.hint", {}, pitch),
    el(
      "ul",
      {},
      names.map((name) => el("li", {}, el("bdi", {}, name))),
    ),
    el("p", {}, el("strong", {}, words(`invited_${progress}`))),
    el("p.hint", {}, rich(rules)),
  );
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  sendWithName({ text: `/join ${here().code}` });
};
