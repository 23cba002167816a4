// Small behaviours that markup asks for with data attributes. Every page works without them.

const REFRESH_MS = 2000;
// A page that is still here after this long was stopped from leaving.
const RESEND_MS = 10_000;

// data-copy: a button that copies the input beside it.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const input = button.parentElement.querySelector("input");
  input.select();
  // Browsers offer the clipboard only over HTTPS and on this machine.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

// data-print: a button that prints the page.
document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

// Unfold expects every file input to sit in its own widget, and fails on a plain one.
document.addEventListener("change", (event) => event.target.matches(".requester [type=file]") && event.stopPropagation(), true);

// data-confirm: a form or submit button that asks first.
// And a page changes one thing, however fast the button or key is pressed again.
let sentAt = -Infinity;
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.method !== "post" || submitter?.formTarget) return;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (performance.now() - sentAt < RESEND_MS || (question && !confirm(question))) event.preventDefault();
  else sentAt = performance.now();
});
addEventListener("pageshow", () => (sentAt = -Infinity));

// data-live: a part of the page, with an id, that is fetched again while the page is in view.
// data-live-along: one that is brought up to date along with those, but is no reason to fetch.
const parts = document.querySelectorAll("[data-live], [data-live-along]");
const shown = new Map([...parts].map((part) => [part.id, part.innerHTML]));

async function refresh() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const [id, before] of shown) {
    const [part, now] = [document.getElementById(id), fresh.getElementById(id)];
    // A part in which the user is typing or has chosen a file is left alone.
    if (!now || steady(now.innerHTML) === steady(before) || inUse(part)) continue;
    shown.set(id, now.innerHTML);
    part.replaceChildren(...now.childNodes);
    part.dispatchEvent(new Event("refreshed", { bubbles: true }));
  }
}

// Django masks the CSRF token afresh in each response.
const steady = (html) => html.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");

function inUse(part) {
  const typing = part.contains(document.activeElement) && document.activeElement.matches("input:not([readonly]), select, textarea");
  return typing || [...part.querySelectorAll("[type=file]")].some((input) => input.files.length);
}

async function keepFresh() {
  // The server may be restarting, and the next turn tries again.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(keepFresh, REFRESH_MS);
}

if (document.querySelector("[data-live]")) setTimeout(keepFresh, REFRESH_MS);
document.querySelector(".narrow-only [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

// data-fetch: a part that may take a while, and so is fetched after the page, and again for as long as it comes with 202.
// data-start: holds the CSRF token, where the first request is a POST that starts the work.
function fetchPart(part, token) {
  const start = token ? { method: "POST", headers: { "X-CSRFToken": token } } : {};
  fetch(part.dataset.fetch, { redirect: "error", ...start })
    .then(async (response) => {
      if (response.ok) part.innerHTML = await response.text();
      if (response.status === 202) setTimeout(fetchPart, REFRESH_MS, part);
    })
    .catch(() => part.remove());
}
document.querySelectorAll("[data-fetch]").forEach((part) => fetchPart(part, part.dataset.start));
