// Reading the server's buttons, which come as arrays: see `PageButton` in wire.py.

/** @param {Button} button */
export const partsOf = ([label, data, style, url, , table, command]) => ({
  label,
  data,
  style,
  url,
  table,
  command,
});

/** The whole command, such as `bid 3 5`. @param {Button} button */
export const commandOf = (button) => partsOf(button).command.join(" ");

/** Whether the button's command begins with those words. @param {Button} button @param {string[]} start */
export const beginsWith = (button, ...start) => start.every((word, n) => partsOf(button).command[n] === word);
