// The draft is the keys picked so far, best first.

import { all, bringUp, numberOf, one } from "./dom.js";

export function mount(root, draft) {
  const choices = all(".choices button", root);
  const names = new Map(choices.map((choice) => [choice.dataset.key, one(".name", choice)]));
  const keys = [...names.keys()];

  // The last candidate needs no click.
  function completed(picked) {
    const rest = keys.filter((key) => !picked.includes(key));
    return rest.length === 1 ? [...picked, ...rest] : picked;
  }

  function pick(choice) {
    if (choice && !choice.hidden) draft.change(completed([...draft.state, choice.dataset.key]));
  }

  const focus = () => bringUp(one("h1", root));

  for (const choice of choices) {
    choice.onclick = (event) => {
      // The second click of a double click lands on the name that has moved up.
      if (event.detail > 1) return;
      pick(choice);
      // The button has gone, so whoever pressed it by keyboard needs the focus somewhere useful.
      if (!event.detail) (choices.find((other) => !other.hidden) ?? one("#submit")).focus();
    };
  }

  return {
    blank: completed([]),
    render() {
      const picked = draft.state;
      for (const choice of choices) choice.hidden = picked.includes(choice.dataset.key);
      all(".picked li", root).forEach((row, place) => {
        one(".name", row).replaceChildren(...(names.get(picked[place])?.cloneNode(true).childNodes ?? []));
        row.classList.toggle("empty", !picked[place]);
        row.dataset.key = picked[place] ?? "";
      });
      const going = picked.length ? "Now choose the best of the rest" : "Choose the best match";
      one(".prompt", root).textContent = picked.length < keys.length ? going : "All are placed. Check, then submit.";
    },
    focus,
    onKey(key) {
      pick(choices[numberOf(key) - 1]);
      return numberOf(key) > 0;
    },
    progress: () => `${draft.state.length} of ${keys.length}`,
    problem: () => draft.state.length < keys.length && "Some are not placed yet. Keep choosing the best of the rest.",
    answer: () => ({ ranking: draft.state }),
  };
}
