// Checking a finished game's dice in this browser, by the method in docs/developers/proof.md.

import { el } from "../core/dom.js";
import { request } from "../core/server.js";
import { words } from "../core/text.js";
import { spelt, witnessed } from "./witness.js";

const USABLE = 252; // Higher bytes would favour the low faces.
const MOST_WORDS = 24;
const HEADINGS = /** @type {const} */ ({ good: "proof_good", bad: "proof_bad", unchecked: "unchecked" });

/** @param {string} text */
const bytes = (text) => new TextEncoder().encode(text);

/**
 * An element that says what the check finds, once it has found it. `rolls` are those that the replay shows.
 * @param {string} code @param {number[][]} rolls
 */
export function proofCheck(code, rolls) {
  const verdict = el("strong", {}, words("checking"));
  const details = el("div");
  const link = el("a", { href: `/proof/${code}`, download: `${code}.json` }, words("save_proof"));
  const box = el("div.proof", { role: "status" }, verdict, details, link);
  check(code, rolls).then(({ outcome, notes }) => {
    box.dataset.outcome = outcome;
    verdict.textContent = words(HEADINGS[outcome]);
    details.append(...notes.filter(Boolean).map((note) => el("p", {}, note)));
  });
  return box;
}

/**
 * @param {string} code
 * @param {number[][]} shown
 * @returns {Promise<{outcome: keyof typeof HEADINGS, notes: Content[]}>}
 */
async function check(code, shown) {
  if (!crypto.subtle) return { outcome: "unchecked", notes: [words("needs_https")] };
  const body = await request(`/proof/${code}`)
    .then((response) => response.text())
    .catch(() => null);
  if (body === null) return { outcome: "unchecked", notes: [words("no_proof")] };
  const seen = witnessed(code);
  try {
    /** @type {Server.Proof} */
    const proof = JSON.parse(body);
    const seeds = [...(proof.earlier ?? []), proof];
    const restored = seeds.length > 1 && words("restored");
    const fault = (await faultInSeeds(seeds)) ?? faultInWhatWasShown(seeds, seen, shown);
    if (fault) return { outcome: "bad", notes: [fault, restored] };
    const shaken = await shakenWords(proof);
    const hasSeal = seeds.some(({ commitment }) => commitment === seen?.seal);
    const notes = [
      words(hasSeal ? "seal_matches" : "seal_unseen", { n: seeds.flatMap(({ rolls }) => rolls).length }),
      hasSeal ? null : el("code.hash", {}, seeds[0].commitment),
      shaken.length > 0 && [words("shaken_with"), " ", el("code", {}, shaken.join(" "))],
      restored,
      words("proof_limit"),
    ];
    return { outcome: "good", notes };
  } catch {
    return { outcome: "bad", notes: [words("proof_damaged")] };
  }
}

/**
 * Resolves to the words for the first thing that does not follow from its seed, or to null.
 * @param {Server.SeedProof[]} seeds
 */
async function faultInSeeds(seeds) {
  let number = 0;
  for (const { commitment, seed, words: shaken, rolls, dice: count } of seeds) {
    if (rolls.flat().length !== count) return words("proof_damaged");
    if ((await sha256(seed)) !== commitment) return words("wrong_seed");
    const key = await crypto.subtle.importKey("raw", bytes(seed), { name: "HMAC", hash: "SHA-256" }, false, [
      "sign",
    ]);
    for (const [counter, dice] of rolls.entries()) {
      number += 1;
      const expected = await roll(key, `${counter}:${shaken.join(" ")}`, dice.length);
      if (!dice.length || expected.some((face, n) => face !== dice[n]))
        return words("wrong_roll", { n: number });
    }
  }
  return null;
}

/** @param {string} text */
async function sha256(text) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes(text)));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Resolves to the words as they were typed. It rejects if they are not those whose digests are in the dice.
 * @param {Server.Proof} proof
 */
async function shakenWords({ words: mixed, shaken = [], salts = [], spare = "", earlier = [], seed }) {
  const asTyped = mixed.length - shaken.length;
  const used = [];
  for (const [n, word] of shaken.entries()) {
    const salt = salts[n] ?? "";
    used.push(word === "?" ? salt : await sha256(salt));
    if (word !== "?" && (await sha256(salt + word)).slice(0, 32) !== mixed[asTyped + n])
      throw new Error(word);
  }
  if (salts.length > 0 && (await seedOf(spare, used)) !== (earlier[0]?.seed ?? seed))
    throw new Error("salts");
  return [...mixed.slice(0, asTyped), ...shaken];
}

/**
 * Resolves to the seed that fixes the salts with these hashes, and those still to come from `spare`.
 * @param {string} spare @param {string[]} used
 */
async function seedOf(spare, used) {
  if (used.some((hash) => hash.length !== 64)) return null;
  const hashes = [...used];
  for (let next = spare; hashes.length < MOST_WORDS; next = await sha256(`next${next}`))
    hashes.push(await sha256(await sha256(`salt${next}`)));
  return sha256(hashes.join(""));
}

/** @param {CryptoKey} key @param {string} message @param {number} count */
async function roll(key, message, count) {
  /** @type {number[]} */
  const faces = [];
  let block = bytes(message);
  while (faces.length < count) {
    block = new Uint8Array(await crypto.subtle.sign("HMAC", key, block));
    faces.push(...block.filter((byte) => byte < USABLE).map((byte) => (byte % 6) + 1));
  }
  return faces.slice(0, count);
}

/**
 * The words for where the proof differs from what this page showed, or null. A proof can agree with itself
 * and still be another game's.
 * @param {Server.SeedProof[]} seeds @param {ReturnType<typeof witnessed>} seen @param {number[][]} shown
 */
function faultInWhatWasShown(seeds, seen, shown) {
  // A second restore loses the seed that the first brought in, which may be the one that this browser saw.
  if (seen && seeds.length === 1 && seeds[0].commitment !== seen.seal) return words("other_seal");
  const rolled = new Set(seeds.flatMap(({ rolls }) => rolls).map(spelt));
  const agrees = [...(seen?.dice ?? []), ...shown.map(spelt)].every((dice) => rolled.has(dice));
  return agrees ? null : words("other_dice");
}
