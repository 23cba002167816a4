// Shows what the settings imply while they are typed: the columns that workers see, and the cost.

function showColumns() {
  const [list, rows] = [document.querySelector("[data-shown]"), [...document.querySelectorAll(".roles > div")]];
  if (!rows.length) return;
  const roles = new Map(rows.map((row) => [row.querySelector("label").textContent, row.querySelector("select").value]));
  // A column that is read as another is shown if that one is. One of an earlier source is taken to be.
  const roleOf = (role) => (role.startsWith("same:") ? (roles.get(role.slice(5)) ?? "shown") : role);
  const shown = rows.filter((row) => ["shown", "image"].includes(roleOf(row.querySelector("select").value)));
  const badges = shown.map((row) =>
    Object.assign(document.createElement("bdi"), { className: "badge info", textContent: row.querySelector("label").textContent }),
  );
  list.replaceChildren(...(badges.length ? badges.flatMap((badge) => [badge, " "]) : ["none yet"]));
}

let asking;

async function showCost() {
  const url = document.querySelector("[data-estimate-url]")?.dataset.estimateUrl;
  const design = [...document.querySelectorAll("#design input:enabled:is(:not([type=radio]), :checked)")];
  if (!url || !design.length) return;
  asking?.abort();
  asking = new AbortController();
  const query = new URLSearchParams(design.map((input) => [input.name, input.value]));
  try {
    const response = await fetch(`${url}?${query}`, { signal: asking.signal, redirect: "error" });
    if (response.ok) document.getElementById("estimate").innerHTML = await response.text();
  } catch {
    // A newer request took this one's place, or the server is away. The last estimate stays.
  }
}

document.addEventListener("input", ({ target }) => (target.closest("#design") ? showCost() : showColumns()));
document.addEventListener("refreshed", ({ target }) => target.id === "items" && showCost());
setInterval(() => document.querySelector("[data-provisional]") && showCost(), 2000);
// The browser cannot point at a wrong value inside a folded step.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
showColumns();

// The other forms on the page leave it, so what was typed into the settings is saved first.
const settings = document.getElementById("setup");
let edited = false;
settings?.addEventListener("input", () => (edited = true));

async function saveFirst(event) {
  const { target: form, submitter } = event;
  if (!edited || form === settings || form.method !== "post") return;
  event.preventDefault();
  if (!settings.reportValidity()) return;
  edited = false;
  const body = new URLSearchParams(new FormData(settings));
  const reply = await fetch(location.href, { method: "POST", body, redirect: "manual" }).catch(() => null);
  // If they were not saved, sending them in the usual way shows why.
  if (reply?.type === "opaqueredirect") form.requestSubmit(submitter);
  else settings.requestSubmit();
}

document.addEventListener("submit", saveFirst, true);
