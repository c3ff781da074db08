// Buttons that change under a finger ignore it for a moment, so that a double click or tap is one move.

const MOMENT = 500;

let timer = 0;

export const isGuarded = () => document.body.classList.contains("guarded");

export function guardTaps() {
  document.body.classList.add("guarded");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("guarded"), MOMENT);
}
