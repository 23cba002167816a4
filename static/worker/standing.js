// For a requester who labels: the results as they stand, above the task.

import { one } from "./dom.js";
import { Refusal, pause } from "./server.js";

const REFRESH_SECONDS = 1;

export async function showResults(server) {
  const panel = one("#standing");
  for (let shown = ""; ; await pause(REFRESH_SECONDS)) {
    if (document.hidden) continue;
    try {
      const { html } = await server.once("standing", {});
      if (html === shown) continue;
      const open = one("details", panel)?.open;
      const focused = panel.contains(document.activeElement);
      // The server has escaped everyone's text.
      panel.innerHTML = shown = html;
      panel.hidden = false;
      one("details", panel)?.toggleAttribute("open", Boolean(open));
      if (focused) one("summary", panel)?.focus();
    } catch (error) {
      // A lost connection is told by the task's own calls, and the next turn tries again.
      if (error instanceof Refusal) return;
    }
  }
}
