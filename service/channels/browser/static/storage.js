// What this browser remembers. Where storage is blocked, it lasts as long as the page.

export function remembered(name) {
  let value = "";
  try {
    value = localStorage.getItem(name) ?? "";
  } catch {
    // Storage is blocked.
  }
  return {
    get: () => value,
    set(next) {
      value = next;
      try {
        localStorage.setItem(name, next);
      } catch {
        // As above.
      }
    },
  };
}

export function preference(name) {
  const stored = remembered(name);
  return {
    get isOn() {
      return stored.get() === "on";
    },
    set isOn(value) {
      stored.set(value ? "on" : "off");
    },
  };
}
