export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

export function bringUp(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

// The first unanswered element after this one, going round.
export function nextOpen(elements, current, isOpen) {
  const after = elements.indexOf(current) + 1;
  return [...elements.slice(after), ...elements.slice(0, after)].find(isOpen);
}

// A key by its name. Where the layout has no plain digits or no Latin letters, the key's position decides.
export function keyOf(event) {
  const [, digit] = event.code.match(/^Digit(\d)$/) ?? [];
  const [, letter] = event.code.match(/^Key(\w)$/) ?? [];
  return (digit ?? (/^[ -~]+$/.test(event.key) ? event.key : (letter ?? ""))).toLowerCase();
}

// The keys 1 to 9, and 0 for 10.
export const numberOf = (key) => (/^\d$/.test(key) ? Number(key) || 10 : 0);
