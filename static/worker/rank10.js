// The draft holds the ratings by key, the order once there is one, and which of the two is being edited.

import { all, bringUp, nextOpen, numberOf, one } from "./dom.js";
import { makeDraggable } from "./drag.js";

const ARROWS = { arrowup: -1, arrowdown: 1 };

// The order with one key moved to the nearest place that best suits its new rating. The others stay as they were.
function replaced(order, key, ratings) {
  const others = order.filter((other) => other !== key);
  const isAstray = (other, isAbove) => (isAbove ? ratings[other] < ratings[key] : ratings[other] > ratings[key]);
  const cost = (place) =>
    others.filter((other, at) => isAstray(other, at < place)).length * order.length + Math.abs(place - order.indexOf(key));
  const [best] = [...order.keys()].sort((a, b) => cost(a) - cost(b));
  return [...others.slice(0, best), key, ...others.slice(best)];
}

export function mount(root, draft) {
  const { step } = root.dataset;
  const lines = all(".rating", root);
  const list = one(".ordering ol", root);
  const rows = new Map(all("li", list).map((row) => [row.dataset.key, row]));
  const keys = [...rows.keys()];
  let current = lines[0];

  const ratingOf = (line) => draft.state.ratings[line.dataset.key];
  const unrated = () => lines.filter((line) => !ratingOf(line));
  const change = (parts) => draft.change({ ...draft.state, ...parts });

  function select(line) {
    current = line;
    for (const each of lines) each.classList.toggle("current", each === line);
  }

  function rate(line, radio) {
    const ratings = { ...draft.state.ratings, [line.dataset.key]: Number(radio.value) };
    change({ ratings, order: draft.state.order && replaced(draft.state.order, line.dataset.key, ratings) });
  }

  function move(row, place) {
    const order = draft.state.order.filter((key) => key !== row.dataset.key);
    if (place < 0 || place > order.length) return;
    order.splice(place, 0, row.dataset.key);
    change({ order });
    bringUp(row);
  }

  function onRatingKey(key) {
    const radio = all("input", current)[numberOf(key) - 1];
    if (radio) rate(current, radio);
    else if (!(key in ARROWS)) return false;
    bringUp(radio ? nextOpen(lines, current, (line) => !ratingOf(line)) : lines[lines.indexOf(current) + ARROWS[key]]);
    return true;
  }

  function onOrderKey(key, { target, shiftKey }) {
    const row = target.closest(".ordering li") ?? list.firstElementChild;
    const place = draft.state.order.indexOf(row.dataset.key);
    if (numberOf(key)) move(row, numberOf(key) - 1);
    else if (!(key in ARROWS)) return false;
    else if (shiftKey) move(row, place + ARROWS[key]);
    else bringUp(list.children[place + ARROWS[key]]);
    return true;
  }

  function focus() {
    if (!draft.state.ordering) select(unrated()[0] ?? current);
    bringUp(draft.state.ordering ? list.firstElementChild : current);
  }

  for (const line of lines) {
    line.addEventListener("focusin", () => select(line));
    line.onchange = (event) => rate(line, event.target);
  }
  list.onclick = ({ target }) => {
    const row = target.closest("li");
    if (target.matches("button")) move(row, draft.state.order.indexOf(row.dataset.key) + Number(target.value));
  };
  one("[data-back]", root)?.addEventListener("click", () => {
    change({ ordering: false });
    focus();
  });
  makeDraggable(list, move);

  return {
    blank: { ratings: {}, order: step === "order" ? keys : null, ordering: step === "order" },
    render() {
      const { order, ordering } = draft.state;
      one(".scale", root).hidden = one(".matrix", root).hidden = ordering;
      one(".ordering", root).hidden = !ordering;
      for (const line of lines) {
        for (const radio of all("input", line)) radio.checked = Number(radio.value) === ratingOf(line);
        line.classList.toggle("open", !ratingOf(line));
        one(".rated", rows.get(line.dataset.key)).textContent = one(":checked", line)?.ariaLabel ?? "";
      }
      list.append(...(order ?? []).map((key) => rows.get(key)));
      all(".place", list).forEach((place, index) => (place.textContent = index + 1));
    },
    focus,
    onKey: (key, event) => (draft.state.ordering ? onOrderKey : onRatingKey)(key, event),
    progress: () => (draft.state.ordering ? "" : `${lines.length - unrated().length} of ${lines.length}`),
    problem() {
      const left = draft.state.ordering ? 0 : unrated().length;
      return left && `${left === 1 ? "One row has" : `${left} rows have`} no rating yet.`;
    },
    nextStep() {
      const { ratings, order, ordering } = draft.state;
      if (ordering || step === "rate") return null;
      // The sort is stable, so equal ratings stay in the order shown.
      return { ratings, order: order ?? [...keys].sort((a, b) => ratings[b] - ratings[a]), ordering: true };
    },
    answer: () => ({
      ...(step !== "order" && { ratings: draft.state.ratings }),
      ...(step !== "rate" && { ranking: draft.state.order }),
    }),
  };
}
