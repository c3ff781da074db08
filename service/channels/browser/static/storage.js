// What this browser remembers, for all its tabs. Where storage is blocked, it lasts as long as the page.

function remembered(name) {
  let value = "";
  const read = () => unlessBlocked(() => (value = localStorage.getItem(name) ?? ""));
  read();
  addEventListener("storage", ({ key }) => key === name && read());
  return {
    get: () => value,
    set(next) {
      // Writing it again could undo a change by another tab, of which this one has yet to hear.
      if (next === value) return;
      value = next;
      unlessBlocked(() => localStorage.setItem(name, next));
    },
  };
}

function unlessBlocked(use) {
  try {
    use();
  } catch {
    // The value is still held in memory.
  }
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
