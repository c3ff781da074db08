// A table that I am not at: what is played there, by whom, and a button to sit down.

import { byId, el, redraw, rich, words } from "./dom.js";
import { load } from "./loading.js";
import { here, replacePlace } from "./navigation.js";
import { askForName, sendWithName } from "./newcomer.js";
import { state } from "./state.js";

export function drawInvitation({ code }) {
  askForName(byId("entry"));
  // A seat that is refused means that the table has changed.
  const answered = state.lines.findLast((line) => line.kind === "answer")?.number;
  load(byId("invited"), `/browser/invitations/${code}`, answered, (invitation) => {
    // An old invitation leads to the rematch.
    if (invitation.code !== code && here().code === code) {
      replacePlace(invitation.code);
      queueMicrotask(redraw);
    }
    byId("accept").textContent = words(invitation.status === "lobby" ? "take_seat" : "join_late");
    return drawPreview(invitation);
  });
}

function drawPreview({ title, pitch, status, names, rules }) {
  const progress = ["lobby", "finished", "closed"].includes(status) ? status : "playing";
  return el(
    "section.felt.preview",
    { "data-status": status },
    el("h2", {}, title),
    el("p.hint", {}, pitch),
    el("ul", {}, names.map((name) => el("li", {}, el("bdi", {}, name)))),
    el("p", {}, el("strong", {}, words(`invited_${progress}`))),
    el("p.hint", {}, rich(rules)),
  );
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  sendWithName({ text: `/join ${here().code}` });
};
