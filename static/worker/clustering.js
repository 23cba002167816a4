// The draft maps each key to a group: a number as text, or "unsure".

import { all, bringUp, make, nextOpen, numberOf, one } from "./dom.js";
import { comparing } from "./words.js";

const UNSURE = "unsure";

// Steps of the golden angle keep neighbouring numbers far apart in colour.
const paint = (element, group) => element.style.setProperty("--hue", (Number(group) * 137.5 + 122) % 360 || 0);

export function mount(root, draft) {
  const cards = all(".card", root);
  const palette = one("#palette");
  const compare = comparing(cards);
  let current = cards[0];

  const groupOf = (card) => draft.state[card.dataset.key] ?? "";
  const members = (group) => cards.filter((card) => groupOf(card) === group);
  const numbers = cards.map((_, index) => String(index + 1));
  const used = () => numbers.filter((group) => members(group).length);
  const isOpen = (card) => !groupOf(card);

  function select(card) {
    current = card;
    for (const each of cards) each.classList.toggle("current", each === card);
    compare(card);
  }

  function assign(card, group) {
    draft.change({ ...draft.state, [card.dataset.key]: group });
  }

  function choose(group) {
    const unused = numbers.find((number) => members(number).every((card) => card === current));
    assign(current, group === "new" ? unused : group);
    bringUp(nextOpen(cards, current, isOpen) ?? current);
  }

  function groupButton(group) {
    const button = make("button", { type: "button", value: group, textContent: group, ariaLabel: `Group ${group}` });
    button.title = members(group)[0].dataset.label;
    paint(button, group);
    return button;
  }

  for (const card of cards) {
    const dropDown = one("select", card);
    let byKeyboard = false;
    card.addEventListener("focusin", () => select(card));
    dropDown.onkeydown = () => (byKeyboard = true);
    dropDown.onpointerdown = dropDown.onblur = () => (byKeyboard = false);
    dropDown.onchange = () => {
      assign(card, dropDown.value);
      // The outline, which a digit sets, never parts from the focus. Someone who is arrowing through keeps both.
      const next = byKeyboard ? card : (nextOpen(cards, card, isOpen) ?? card);
      select(next);
      if (next !== card) next.focus({ preventScroll: true });
    };
  }
  palette.replaceChildren(one("template", root).content.cloneNode(true));
  palette.onclick = (event) => event.target.closest("button") && choose(event.target.closest("button").value);
  select(current);

  return {
    blank: {},
    render() {
      for (const card of cards) {
        card.dataset.group = one("select", card).value = groupOf(card);
        paint(card, groupOf(card));
      }
      one(".groups", palette).replaceChildren(...used().map(groupButton));
    },
    focus() {
      const card = cards.find(isOpen) ?? current;
      select(card);
      bringUp(card);
    },
    onKey(key, { target }) {
      const group = { n: "new", c: UNSURE }[key] ?? numbers[numberOf(key) - 1];
      const across = cards.filter((card) => card.offsetTop === cards[0].offsetTop).length;
      const stride = { arrowleft: -1, arrowright: 1, arrowup: -across, arrowdown: across }[key];
      if (group) choose(group);
      else if (target.closest("select, .whole")) return false;
      else if (stride) bringUp(cards[cards.indexOf(current) + stride]);
      else if (key === " " && target === current) for (const more of all("details", current)) more.open = !more.open;
      else return false;
      return true;
    },
    progress: () => `${cards.length - members("").length} of ${cards.length}`,
    problem() {
      const left = members("").length;
      return left && `${left === 1 ? "One item has" : `${left} items have`} no group yet. Choose one, or “Can't tell”.`;
    },
    answer() {
      const keys = (group) => members(group).map((card) => card.dataset.key);
      return { groups: used().map(keys), unsure: keys(UNSURE) };
    },
  };
}
