// One task on the stage: its draft, undo, the bar and the keys.
//
// A kind's script exports mount(root, draft), where draft.state is the answer so far and draft.change(state)
// replaces it. It returns { blank, render, focus, onKey, progress, problem, answer } and optionally { nextStep }.

import { all, bringUp, keyOf, make, one } from "./dom.js";

const UNDO_STEPS = 60;
const DOUBLE_PRESS_MS = 500;
let shown = null;

export function say(message, tone = "problem") {
  Object.assign(one("#notice"), { textContent: message, className: `notice ${tone}` });
}

export function leaveTask() {
  shown = null;
  one("#palette").replaceChildren();
  one("#controls").hidden = true;
  say("");
}

export function openTask(root, mount, saved, onChange) {
  const states = [];
  let resolve = null;
  let reviewing = false;
  let warned = false;
  const draft = {
    get state() {
      return states.at(-1);
    },
    change(state) {
      if (!resolve || reviewing) return;
      states.push(state);
      states.splice(0, states.length - UNDO_STEPS);
      changed();
    },
  };
  const kind = mount(root, draft);
  states.push(...(saved ?? [kind.blank]));

  function render() {
    kind.render();
    const editable = resolve && !reviewing;
    one("#progress").textContent = reviewing ? "" : kind.progress();
    one("#undo").disabled = !editable || states.length < 2;
    for (const control of [one("#skip"), ...all("#palette button"), ...all("select, input", root)]) {
      control.disabled = !editable;
    }
    one("#submit").ariaDisabled = !resolve;
    one("#submit").classList.toggle("early", !reviewing && Boolean(kind.problem()));
    one("#submit span").textContent = reviewing ? "Continue" : kind.nextStep?.() ? "Next" : "Submit";
  }

  function changed() {
    say("");
    root.classList.remove("refused");
    render();
    onChange(states);
  }

  function finish(result) {
    resolve(result);
    resolve = null;
    render();
  }

  function submit() {
    if (reviewing) return finish();
    const [problem, next] = [kind.problem(), kind.nextStep?.()];
    if (problem) {
      say(problem);
      root.classList.add("refused");
    } else if (next) {
      draft.change(next);
      scrollTo(0, 0);
    } else return finish(kind.answer());
    kind.focus();
  }

  function skip() {
    if (warned || root.dataset.stage !== "qualification") return finish({ skip: true });
    warned = true;
    say("This task is part of the test. If you skip it you may fail, and get no work. Skip again if you mean it.");
  }

  function undo() {
    if (states.length < 2) return;
    states.pop();
    changed();
    kind.focus();
  }

  function awaitWorker() {
    const result = new Promise((done) => (resolve = done));
    render();
    return result;
  }

  shown = (action, event) => {
    if (!resolve || (reviewing && action !== "submit")) return false;
    const common = { submit, undo, skip }[action];
    common?.();
    return Boolean(common) || kind.onKey(action, event);
  };
  one("#controls").hidden = false;

  return {
    // The worker's answer, or their skip. From then on the task takes no change.
    answer() {
      const result = awaitWorker();
      kind.focus();
      scrollTo(0, 0);
      return result;
    },
    // Shows a tutorial's feedback until the worker goes on.
    review({ correct, message, notes }) {
      reviewing = true;
      const result = awaitWorker();
      const verdict = Object.assign(one(".verdict", root), { hidden: false });
      verdict.classList.toggle("right", correct);
      one("strong", verdict).textContent = correct ? "Right." : "Not quite.";
      one("span", verdict).textContent = correct ? "" : message;
      for (const item of all("[data-key]", root)) {
        const note = notes[item.dataset.key];
        if (note) (one(".name", item) ?? item).append(make("span", { className: "expected", textContent: note }));
      }
      bringUp(verdict);
      return result;
    },
  };
}

function actionOf(event) {
  const key = keyOf(event);
  const command = event.ctrlKey || event.metaKey;
  if (key === "enter" && (command || !event.target.closest("a, button, summary, select"))) return "submit";
  if (key === "z" && !event.shiftKey) return "undo";
  if (command) return null;
  return key === "s" && event.shiftKey ? "skip" : key;
}

// Enter moves on, so a second press with nothing between, or a held one, would act on what nobody has seen.
let enteredAt = -Infinity;
function isBounce(event) {
  const isEnter = event.key === "Enter";
  if (["Control", "Meta", "Shift"].includes(event.key)) return false;
  const again = isEnter && (event.repeat || event.timeStamp - enteredAt < DOUBLE_PRESS_MS);
  enteredAt = isEnter ? event.timeStamp : -Infinity;
  return again || (event.repeat && event.key === " " && event.target.matches("button"));
}
addEventListener("pointerdown", () => (enteredAt = -Infinity));

addEventListener("keydown", (event) => {
  if (!event.target.closest?.("input:not([type=radio]), dialog") && isBounce(event)) return event.preventDefault();
  if (event.altKey || !event.code || one("dialog[open], #welcome:not([hidden])")) return;
  const action = actionOf(event);
  // A key that is held down must not run through several cards or tasks.
  if (!action || (event.repeat && !action.startsWith("arrow"))) return;
  if (action === "h") one("#open-help").click();
  else if (shown?.(action, event)) event.preventDefault();
});

for (const action of ["submit", "undo", "skip"]) {
  // The second click of a double click would land on the next task.
  one(`#${action}`).onclick = (event) => (action === "undo" || event.detail < 2) && shown?.(action, event);
}
