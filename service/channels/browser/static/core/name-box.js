// The name box of a player who has no name yet. Afterwards the name is changed in the settings.

import { byId } from "./dom.js";
import { send } from "./sending.js";
import { myTables, state } from "./state.js";

const [field, box] = [byId("name-field"), byId("name")];

/** Whether the name in the box is on its way with my first seat, which then needs no renaming. */
let isOnItsWay = false;

/** Puts the box at the start of `parent`, and returns whether it is needed. @param {HTMLElement} parent */
export function askForName(parent) {
  if (field.parentElement !== parent) parent.prepend(field);
  field.hidden = Boolean(state.profile.name);
  dropOutdatedName();
  return !field.hidden;
}

/** Sends a command that may seat its sender at a table, with the name in the box. @param {Input} input */
export async function sendWithName(input) {
  dropOutdatedName();
  const name = box.value.trim();
  isOnItsWay ||= Boolean(name) && !myTables().length;
  const isSent = await send({ ...input, name }, { mayOpenTable: true });
  if (isSent && isOnItsWay) state.profile.name ||= name;
  isOnItsWay = false;
  return isSent;
}

/** Gives me the name in the box, at all my seats. */
export function saveName() {
  dropOutdatedName();
  const name = box.value.trim();
  if (name && !isOnItsWay) send({ text: `/name ${name}` });
}

/** Empties the box once there is a name, or it would bring back one that was changed or erased. */
function dropOutdatedName() {
  if (state.profile.name) box.value = "";
}
