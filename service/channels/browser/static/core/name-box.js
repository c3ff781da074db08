// The name box of a player who has no name yet. Afterwards the name is changed in the settings.

import { byId } from "./dom.js";
import { send } from "./sending.js";
import { state } from "./state.js";

const [field, box] = [byId("name-field"), byId("name")];

/** Puts the box at the start of `parent`, and returns whether it is needed. @param {HTMLElement} parent */
export function askForName(parent) {
  if (field.parentElement !== parent) parent.prepend(field);
  field.hidden = Boolean(state.profile.name);
  dropOutdatedName();
  return !field.hidden;
}

/** Sends a command that may seat its sender at a table, with the name in the box. @param {Input} input */
export function sendWithName(input) {
  dropOutdatedName();
  return send({ ...input, name: box.value.trim() }, { mayOpenTable: true });
}

/** Empties the box once there is a name, or it would bring back one that was changed or erased. */
function dropOutdatedName() {
  if (state.profile.name) box.value = "";
}
