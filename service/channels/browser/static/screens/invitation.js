// A table that I am not at: what is played there, by whom, and a button to sit down.

import { byId, el, redraw, whenSubmitted } from "../core/dom.js";
import { isLoading, load } from "../core/loading.js";
import { askForName, sendWithName } from "../core/name-box.js";
import { here, replacePlace } from "../core/navigation.js";
import { state } from "../core/state.js";
import { rich } from "../core/text.js";
import { isInView } from "../core/visibility.js";

const LOOK_AGAIN_EVERY = 3000;

/** How often the invitation has been looked at again. Someone with no seat is sent no news of the table. */
let looks = 0;

/** @param {Place} place */
export function drawInvitation({ code }) {
  askForName(byId("entry"));
  // It is also loaded again after each answer: if a seat was refused, the table has changed.
  const answered = state.lines.findLast((line) => line.kind === "answer")?.number;
  load(byId("invited"), "/browser/invitations/{code}", { code }, [answered, looks], (invitation) => {
    // An old invitation leads to the rematch.
    if (invitation.code !== code && here().code === code) {
      replacePlace(invitation.code);
      queueMicrotask(redraw);
    }
    byId("accept").textContent = invitation.offer;
    byId("entry").dataset.about = `${invitation.code} ${invitation.offer}`;
    return drawPreview(invitation);
  });
}

/** @param {Server.Invitation} invitation */
function drawPreview({ title, pitch, names, rules, progress, offer }) {
  return el(
    "section.felt.preview",
    { class: offer && "offers" },
    el("h2", {}, title),
    el("p.hint", {}, pitch),
    el("ul", {}, ...names.map((name) => el("li", {}, el("bdi", {}, name)))),
    el("p", {}, el("strong", {}, rich(progress))),
    el("p.hint", {}, rich(rules)),
  );
}

whenSubmitted(byId("entry"), () => sendWithName({ text: `/join ${here().code}` }));

setInterval(() => {
  const region = byId("invited");
  // A wrong code is not tried again, as each try counts against the network's limit.
  if (here().screen !== "invitation" || !isInView() || isLoading(region) || region.querySelector(".gone"))
    return;
  looks += 1;
  redraw();
}, LOOK_AGAIN_EVERY);
