// What a word is, and when two are the same. Case, accents and the hyphen of K-123 make no difference.
// Decimal points, signs, vowel signs and tones do: 1.5 is not 15, C++ is not C, and कमल is not कोमल.

const LETTERS = String.raw`(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}\u200c\u200d])+`;
const ENDS = String.raw`(?![\p{L}\p{N}])`;
const BEFORE = String.raw`(?:(?<![^\s(:=])[-+−–±<>≤≥]\p{Sc}?|\p{Sc}[-−]?)(?=\.?\p{Nd})`;
// A model or phone number stays one word, however it is punctuated.
const CODE = String.raw`(?:[A-Za-z]*|(?<![^\s\p{Sc}+-])\.)\p{Nd}[\w\p{Nd}]*(?:(?:[-./]|[,:٫](?=\p{Nd}))[\w\p{Nd}]+)*`;
const AFTER = String.raw`(?:[+#♯♭]+${ENDS}|(?<=(?:^|\s)[A-Z])\*${ENDS}|(?<=\p{Nd})\s?[%\p{Sc}](?!\p{Nd})|(?<=(?:^|\s)[A-Z]{1,2})[-−](?!\S))`;

export const WORD = new RegExp(
  String.raw`((?:${BEFORE})?(?:${CODE}|[A-Za-z]+-\w*\d\w*(?:\.\d+)*|\p{sc=Han}|${LETTERS})${AFTER}?)`,
  "u",
);

// Accents, the optional vowel points of Hebrew and Arabic, and characters that take no space.
const OPTIONAL = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0640\p{Cf}\s]/gu;

function plainNumber(number) {
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(number)) number = number.replaceAll(",", "");
  if (/^\d*[.,]\d+$/.test(number)) return number.replace(",", ".").replace(/^\./, "0.").replace(/\.?0*$/, "");
  // The groups of a phone number may be written as one. Those of 1/2 or 1-11-2020 may not.
  const groups = number.split(/\D/);
  return groups.join(groups.every((group) => group.length > 2) ? "" : "/");
}

// Every script's digits stand in a row from its zero.
function asciiDigit(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before += 1;
  return before % 10;
}

// In Vietnamese the accents are tones, which tell Dũng from Dung.
export const hasTones = (text) => /[ơưƠƯ\u1ea0-\u1ef9]/.test(text.normalize("NFC"));

export function plain(word, tones) {
  const dropped = tones ? /[\p{Cf}\s]/gu : OPTIONAL;
  const lower = word.normalize("NFKD").toLowerCase().replaceAll("ß", "ss").replace(/\p{Nd}/gu, asciiDigit);
  const folded = lower.replace(dropped, "").replace("٫", ".").replace(/^\+(?=\d)/, "");
  const [, minus, rest, last] = /^([-−–]?)(.*?)([-−]?)$/su.exec(folded);
  const parts = rest.split(/((?:^\.)?\d+(?:[-.,/:]\d+)*)/);
  const joined = parts.map((part, index) => (index % 2 ? plainNumber(part) : part.replace(/[_./]|(?<!\p{Sc})-/gu, "")));
  return `${minus && "-"}${joined.join("")}${last && "-"}`;
}
