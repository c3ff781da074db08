// What this browser remembers, for all its tabs. Where storage is blocked, it lasts as long as the page.

/** @param {string} name */
function remembered(name) {
  let value = "";
  const read = () =>
    unlessBlocked(() => {
      value = localStorage.getItem(name) ?? "";
    });
  read();
  addEventListener("storage", ({ key }) => key === name && read());
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      // Writing it again could undo a change by another tab, of which this one has yet to hear.
      if (next === value) return;
      value = next;
      unlessBlocked(() => localStorage.setItem(name, next));
    },
  };
}

/** @param {() => void} use */
function unlessBlocked(use) {
  try {
    use();
  } catch {
    // The value is still held in memory.
  }
}

/** @template Value @param {string} name @returns {ByTable<Value>} */
export function rememberedByTable(name) {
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

/** @param {string} name */
export function rememberedList(name) {
  const stored = remembered(name);
  return {
    /** @param {string | number} item */
    has: (item) => stored.get().split(" ").includes(`${item}`),
    /** @param {Array<string | number>} items */
    set: (items) => stored.set(items.join(" ")),
  };
}

/** @param {string} name */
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

/** Whether my dice are kept covered, as someone may be looking over my shoulder. */
export const covered = preference("covered");
