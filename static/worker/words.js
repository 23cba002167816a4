// Marks the words that other cards share with the current one, and where a near twin differs from it.

import { all, make, one } from "./dom.js";
import { WORD, hasTones, plain } from "./spelling.js";

const PROSE_CHARACTERS = 120;
const TWIN_OVERLAP = 0.4;

// A single letter is shared by chance, but it can tell twins apart.
const isLetter = (word) => /^[a-z]$/.test(word);
// In running text, short lower-case words are shared by chance.
const telling = (word) => word.length > 6 || /\d\d/.test(word) || (word.length > 3 && !/^\p{Ll}/u.test(word));

function wrapWords(card, tones) {
  const words = [];
  for (const field of all("[data-words]", card)) {
    const prose = field.textContent.length > PROSE_CHARACTERS || Boolean(one(".text", card));
    // Text inside <b> is the name that every page shares.
    for (const node of [...field.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE)) {
      const parts = node.data.split(WORD).map((part, index) => {
        if (index % 2 === 0 || (prose && !telling(part))) return part;
        words.push({ element: make("span", { textContent: part }), text: plain(part, tones), prose });
        return words.at(-1).element;
      });
      node.replaceWith(...parts);
    }
  }
  const textsOf = (some) => new Set(some.map((word) => word.text));
  return { words, every: textsOf(words), short: textsOf(words.filter((word) => !word.prose && !isLetter(word.text))) };
}

function areTwins(some, other) {
  const shared = [...some.short].filter((text) => other.short.has(text)).length;
  return shared > 0 && 2 * shared >= TWIN_OVERLAP * (some.short.size + other.short.size);
}

export function comparing(cards) {
  const tones = cards.filter((card) => hasTones(card.textContent)).length > 1;
  const wrapped = cards.map((card) => wrapWords(card, tones));
  return (card) => {
    const current = wrapped[cards.indexOf(card)];
    const others = wrapped.filter((other) => other !== current);
    for (const each of wrapped) {
      const against = each === current ? others : [current];
      const twin = against.some((other) => areTwins(each, other));
      for (const { element, text, prose } of each.words) {
        const shared = against.some((other) => other.every.has(text));
        // What most cards have tells few apart, so it is marked faintly.
        const holders = wrapped.filter((other) => other.every.has(text)).length;
        const usual = holders > 3 && holders * 2 > cards.length;
        const common = isLetter(text) ? "" : `shared${usual ? " usual" : ""}`;
        element.className = shared ? common : twin && !prose ? "differs" : "";
      }
    }
  };
}
