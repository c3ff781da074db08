// The front page: a name, a new table, or a seat at a friend's.

import { send, showNote } from "./asking.js";
import { byId, words } from "./dom.js";
import { findButton, state } from "./state.js";

const name = byId("name");

/** The code in a join link, or in whatever was typed or pasted in its place. */
function codeIn(text) {
  return text.replace(/^.*[?&]join=([^&#]*).*$/i, "$1").replace(/[^a-z0-9]/gi, "").toUpperCase().slice(0, 8);
}

let invitation = codeIn(new URLSearchParams(location.search).get("join") ?? "");
let lobbySteps = [];
let hasUnsentName = false;

export const invitedTo = () => invitation;

export function dropInvitation() {
  invitation = "";
}

export function drawHome() {
  byId("home").classList.toggle("invited", Boolean(invitation));
  byId("invited").hidden = byId("accept").hidden = !invitation;
  byId("invited").textContent = words("invited", { code: invitation });
}

/** The box follows the server, or it would bring back a name that was changed or erased. Only typing comes first. */
export function showName(nameBefore) {
  if (hasUnsentName && state.profile.name === nameBefore) return;
  name.value = state.profile.name;
  hasUnsentName = false;
}

/** The name to send with an input. */
export function takeName() {
  hasUnsentName = false;
  return name.value.trim();
}

name.oninput = () => (hasUnsentName = true);

/** Press the new lobby's buttons, if it was opened for a game against the computer. */
export function setUpLobby(board) {
  const buttons = lobbySteps.map((command) => findButton(board, command)).filter(Boolean);
  lobbySteps = [];
  for (const [, data] of buttons) send({ button: data }, byId("controls"));
}

function enter(text, place, steps = []) {
  const chosen = takeName();
  lobbySteps = steps;
  // The name that comes with an input counts only until one is chosen by command.
  if (state.profile.name && chosen && chosen !== state.profile.name) {
    state.profile.name = chosen;
    send({ text: `/name ${chosen}` }, place);
  }
  send({ text, name: chosen }, place);
}

export function forgetSteps() {
  lobbySteps = [];
}

for (const button of document.querySelectorAll("[data-open]")) {
  const { open, then } = button.dataset;
  button.onclick = (event) => event.detail > 1 || enter(open, button.closest(".card"), then?.split(","));
}

for (const button of document.querySelectorAll("[data-say]")) {
  button.onclick = () => send({ text: button.dataset.say }, button.closest(".card"));
}

byId("entry").onsubmit = (event) => {
  event.preventDefault();
  if (invitation) enter(`/join ${invitation}`, byId("entry"));
  else document.querySelector("[data-open]").focus();
};

byId("join").onsubmit = (event) => {
  event.preventDefault();
  const code = codeIn(byId("code").value);
  if (state.boards.get(code)?.me != null) location.hash = code;
  else if (code) enter(`/join ${code}`, byId("join"));
  else showNote(words("needs_code"), byId("join"));
};
