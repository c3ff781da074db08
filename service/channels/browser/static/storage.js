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

export function rememberedObject(name) {
  const stored = remembered(name);
  return {
    get() {
      try {
        return JSON.parse(stored.get());
      } catch {
        return {};
      }
    },
    set: (value) => stored.set(JSON.stringify(value)),
  };
}

export function rememberedList(name) {
  const stored = remembered(name);
  return {
    has: (item) => stored.get().split(" ").includes(`${item}`),
    set: (items) => stored.set(items.join(" ")),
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
