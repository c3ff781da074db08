// The name box of a player who has no name yet. Later the settings have the name.

import { send } from "./asking.js";
import { byId } from "./dom.js";
import { state } from "./state.js";

const [field, box] = [byId("name-field"), byId("name")];

/** Puts the box at the start of `parent`, and returns whether it is needed. */
export function askForName(parent) {
  if (field.parentElement !== parent) parent.prepend(field);
  field.hidden = Boolean(state.profile.name);
  dropOutdatedName();
  return !field.hidden;
}

/** For a command that may seat its sender at a table. */
export function sendWithName(input) {
  dropOutdatedName();
  return send({ ...input, name: box.value.trim() }, { mayOpenTable: true });
}

/** Or the box would bring back a name that was changed or erased. */
function dropOutdatedName() {
  if (state.profile.name) box.value = "";
}
