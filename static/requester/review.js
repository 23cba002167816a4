// Reviewing by keyboard. A control with data-key answers to that key, and digits act on the item in focus.

const form = document.querySelector("[data-case]");
const members = () => [...document.querySelectorAll("[data-member]")];
const current = () => document.activeElement.closest("[data-member]");

function focusOn(place) {
  const all = members();
  all[Math.min(Math.max(place, 0), all.length - 1)]?.focus();
}

function moveTo(member, place) {
  const others = members().filter((other) => other !== member);
  const focused = document.activeElement;
  member.parentElement.insertBefore(member, others[Math.max(place, 0)] ?? null);
  focused.focus();
}

function showGroups() {
  const selects = [...form.querySelectorAll("select")];
  for (const select of selects) select.closest("[data-member]").dataset.group = select.value;
  const groups = new Set(selects.map((select) => select.value)).size;
  form.querySelector("[data-verdict]").textContent = groups > 1 ? `Split into ${groups}` : "Confirm";
  form.querySelector("[data-all-apart]").hidden = groups > 1;
}

function useDigit(digit) {
  const member = current() ?? members()[0];
  const select = member?.querySelector("select");
  if (select && digit >= 1 && digit <= select.length) {
    select.value = digit;
    showGroups();
    focusOn(members().indexOf(member) + 1);
  } else if (member?.querySelector("[data-move]")) {
    member.focus();
    moveTo(member, (digit || 10) - 1);
  }
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea")) return;
  // Enter on a button or link means that control.
  if (key === "Enter" && target.matches("a, button, summary")) return;
  const control = [...document.querySelectorAll("[data-key]:not([hidden])")].find(
    (candidate) => candidate.dataset.key.toLowerCase() === key.toLowerCase(),
  );
  const step = { j: 1, k: -1 }[key.toLowerCase()];
  // A key that is held down must not decide case after case.
  if (control) event.repeat || (control.matches("input") ? control.focus() : control.click());
  else if (step) focusOn(members().indexOf(current()) + step);
  else if (/^\d$/.test(key)) useDigit(Number(key));
  else return;
  event.preventDefault();
});

form?.addEventListener("change", showGroups);
form?.addEventListener("click", ({ target }) => {
  const member = target.closest("[data-member]");
  if (target.dataset.move) moveTo(member, members().indexOf(member) + Number(target.dataset.move));
});
if (form?.querySelector("select")) showGroups();
