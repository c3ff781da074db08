// Buttons that change under a finger ignore it for a moment, so that a double click or tap is one move.

const MOMENT = 500;

let ends;

export const isGuarded = () => document.body.classList.contains("guarded");

export function guard() {
  document.body.classList.add("guarded");
  clearTimeout(ends);
  ends = setTimeout(() => document.body.classList.remove("guarded"), MOMENT);
}
