// The worker's way through a project: welcome, join, then task after task until the end page.

import { all, make, one } from "./dom.js";
import { hasStorage, memoryFor } from "./memory.js";
import { Refusal, pause, serverAt } from "./server.js";
import { showResults } from "./standing.js";
import { leaveTask, openTask, say } from "./task.js";

const { path, kind, idParameters } = one("main").dataset;
const { mount } = await import(`./${kind}.js`);
const stage = one("#stage");
const parameters = (text) => Object.fromEntries(new URLSearchParams(text.slice(1)));
const arrival = { ...parameters(location.search), ...parameters(location.hash) };
// People who share a browser but come by their own links each keep their own token.
const person = idParameters.split(" ").map((name) => arrival[name] ?? "");
// A requester who labels comes with their token, which is then taken out of the address.
const own = "own" in arrival;
if (arrival.own) history.replaceState(null, "", "#own");
const memory = memoryFor(`${path}${own ? "#own" : person.filter(Boolean).join(" ")}`);
if (arrival.own) {
  memory.set("token", arrival.own);
  memory.set("left", null);
}
const server = serverAt(path, memory, (failedCall) => {
  const kept = failedCall === "submit" ? "Your answer is not sent yet, but it is kept here." : "Nothing is lost.";
  one("#connection").textContent = failedCall ? `No connection. ${kept} Trying again…` : "";
});
let onStage = "";
// What the server said of the last call, to be shown with the next screen.
let news = "";

function show(html) {
  leaveTask();
  one("#welcome").hidden = Boolean(html);
  one("#open-help").hidden = !html;
  // The server has escaped everyone's text.
  stage.innerHTML = onStage = html;
  one("h1", stage)?.focus();
  say(news);
  news = "";
  return stage.firstElementChild;
}

function started() {
  show("");
  one("#no-storage").hidden = hasStorage;
  return new Promise((resolve) => {
    one("#welcome").onsubmit = (event) => {
      event.preventDefault();
      const { consent, worker } = event.target;
      resolve({ consent: consent?.checked, worker: worker?.value });
    };
  });
}

async function join() {
  const form = await started();
  if (memory.get("token")) return;
  // With the same attempt, a join whose reply was lost gives the same worker again.
  memory.set("attempt", memory.get("attempt") ?? crypto.getRandomValues(new Uint32Array(6)).join("-"));
  try {
    memory.set("token", (await server.call("join", { ...form, arrival, attempt: memory.get("attempt") })).token);
    memory.set("attempt", null);
    one("#refusal").textContent = "";
    one("#signed-out").hidden = true;
  } catch (refusal) {
    one("#refusal").textContent = refusal.message;
  }
}

async function send(answer) {
  memory.set("unsent", answer);
  try {
    const reply = await server.call("submit", answer);
    // A practice task stays until its feedback has been read.
    memory.set("feedback", reply.feedback);
    for (const name of reply.feedback ? ["unsent"] : ["unsent", "draft", "begun"]) memory.set(name, null);
    news = reply.message ?? "";
  } catch (refusal) {
    // Only a refused token leaves hope: the same person may come in again by their link.
    if (refusal.status !== 401) for (const name of ["unsent", "begun"]) memory.set(name, null);
    throw refusal;
  }
}

function offerReports(root, deliver) {
  const dialog = one("#report");
  const form = one("form", dialog);
  one("[data-report]", root).onclick = () => {
    const items = all("[data-label]", root);
    form.key.replaceChildren(...items.map(({ dataset }) => make("option", { value: dataset.key, text: dataset.label })));
    form.key.selectedIndex = Math.max(0, items.indexOf(one(".current", root)));
    form.reason.value = "";
    dialog.showModal();
  };
  form.onreset = () => dialog.close();
  form.onsubmit = () =>
    deliver(Object.fromEntries(new FormData(form))).then(
      () => say("Thank you. The item is reported.", "good"),
      (refusal) => say(refusal.message),
    );
}

async function work({ html, assignment, renew_after }) {
  const root = show(html);
  const draft = memory.get("draft");
  const saved = draft?.assignment === assignment ? draft.states : null;
  const begin = () => memory.get("begun")?.assignment === assignment || memory.set("begun", { html, assignment, renew_after });
  const task = openTask(root, mount, saved, (states) => {
    begin();
    memory.set("draft", { assignment, states });
  });
  offerReports(root, (report) => server.call("report", { assignment, ...report }));
  // A missed renewal needs no remedy: the next one follows, and a late answer is kept too.
  const renewal = setInterval(() => server.once("renew", { assignment }).catch(() => {}), renew_after * 1000);
  const untouched = () => memory.get("begun")?.assignment !== assignment && !memory.get("unsent");
  onpagehide = () => untouched() && server.once("renew", { assignment, leaving: true }).catch(() => {});
  onpageshow = ({ persisted }) => persisted && server.once("renew", { assignment }).catch(() => {});
  try {
    if (!memory.get("feedback")) {
      const answer = await task.answer();
      begin();
      await send({ assignment, ...answer });
    }
    if (memory.get("feedback")) await task.review(memory.get("feedback"));
    for (const name of ["feedback", "draft", "begun"]) memory.set(name, null);
  } finally {
    clearInterval(renewal);
    onpagehide = onpageshow = null;
  }
}

// Whoever has done what their reward covers may leave early, and may change their mind.
function showStanding({ tally, status, may_finish }) {
  const left = memory.get("left");
  one("#tally").textContent = tally;
  Object.assign(one("#finish"), {
    hidden: !left && (!may_finish || status === "finished"),
    textContent: left ? "Keep working" : own ? "Stop and see the results" : "Finish now",
    onclick() {
      memory.set("left", !left);
      location.reload();
    },
  });
}

// A task that was begun comes first, even if its lease or the work has ended: the server takes a late answer too.
async function taskToShow(reply) {
  const begun = memory.get("left") ? null : memory.get("begun");
  if (begun && begun.assignment !== reply.assignment) {
    // Another tab may have dealt with it.
    const { open } = await server.call("renew", { assignment: begun.assignment, html: true }).catch(() => ({}));
    if (open || memory.get("feedback")) return begun;
    memory.set("begun", null);
  }
  memory.set("feedback", null);
  return reply.status === "task" ? reply : null;
}

async function live() {
  for (let waits = 0; ; ) {
    if (own && !memory.get("token")) return say("This link no longer works. Press “Label it myself” on the project's page.");
    while (!memory.get("token")) await join();
    try {
      if (memory.get("unsent")) await send(memory.get("unsent"));
      const reply = await server.call(memory.get("left") ? "finish" : "next", { html: true });
      showStanding(reply);
      waits = reply.status === "wait" ? waits + 1 : 0;
      const task = await taskToShow(reply);
      if (task) {
        await work(task);
        continue;
      }
      if (reply.html !== onStage) show(reply.html);
      // The server behind `--ask` ends now, so there is no going on from here.
      if (one("[data-last]")) one("#finish").hidden = true;
      if (reply.status === "finished") return;
      await pause(reply.retry_after * Math.min(5, Math.ceil(waits / 10)));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      memory.set("left", null);
      if (refusal.status === 401) {
        for (const name of ["token", "begun", "feedback"]) memory.set(name, null);
        one("#signed-out").hidden = false;
      } else {
        say((news = refusal.message));
        await pause(1);
      }
    }
  }
}

async function preview(example) {
  await started();
  for (let round = 0; ; round++) {
    const root = show(example.innerHTML);
    offerReports(root, () => Promise.reject(new Error("This is a preview, so no report was sent.")));
    const answered = openTask(root, mount, null, () => {}).answer();
    if (round) say("This is a preview, so nothing was stored. Reload for another example.", "good");
    await answered;
  }
}

one("#open-help").onclick = () => {
  one("#help").showModal();
  one("#help").scrollTop = 0;
};
if (person.some(Boolean)) one("#naming")?.remove();
for (const pay of all(".pay")) pay.hidden = (pay.dataset.for === "invitation") !== Boolean(arrival.invite);
one("#bar").hidden = false;
leaveTask();
// The bar grows with its notices and groups, and must never cover the last item.
new ResizeObserver(([bar]) => {
  document.documentElement.style.setProperty("--bar", `${bar.contentRect.height}px`);
}).observe(one("#bar"));
// Another invitation differs only in the fragment, which loads no page.
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => !hasStorage && memory.get("unsent") && event.preventDefault());
if (own) showResults(server);
await (one("#example") ? preview(one("#example")) : live());
