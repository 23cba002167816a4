// Dragging the rows of a list, by mouse anywhere on a row and by finger on its handle, so that a swipe still scrolls.

const EDGE_PIXELS = 90;
const SCROLL_PIXELS = 8;

export function makeDraggable(list, onDrop) {
  list.addEventListener("pointerdown", (down) => {
    const row = down.target.closest("li");
    const grips = down.pointerType === "touch" ? down.target.closest(".handle, .place") : !down.target.closest("button");
    if (row && grips && down.isPrimary && !down.button) drag([...list.children], row, down, onDrop);
  });
}

function drag(rows, row, down, onDrop) {
  const from = rows.indexOf(row);
  const middles = rows.map((each) => each.offsetTop + each.offsetHeight / 2);
  const room = row.offsetHeight + parseFloat(getComputedStyle(row.parentNode).rowGap);
  const listening = new AbortController();
  let [to, pointer] = [from, down.clientY];

  function follow() {
    const wanted = middles[from] + pointer + scrollY - down.pageY;
    const middle = Math.max(middles[0] - room / 2, Math.min(middles.at(-1) + room / 2, wanted));
    const distances = middles.map((other) => Math.abs(other - middle));
    to = distances.indexOf(Math.min(...distances));
    rows.forEach((each, place) => {
      const makingWay = (place >= to && place < from) - (place <= to && place > from);
      each.style.translate = `0 ${each === row ? middle - middles[from] : makingWay * room}px`;
    });
  }

  function scrollAtEdges() {
    if (listening.signal.aborted) return;
    const direction = (pointer > innerHeight - EDGE_PIXELS) - (pointer < EDGE_PIXELS);
    if (direction * (pointer - down.clientY) > 0) scrollBy({ top: direction * SCROLL_PIXELS, behavior: "instant" });
    follow();
    requestAnimationFrame(scrollAtEdges);
  }

  function end({ type }) {
    listening.abort();
    row.classList.remove("dragged");
    for (const each of rows) each.style.translate = "";
    if (type === "pointerup" && to !== from) onDrop(row, to);
  }

  const listen = (type, listener) => row.addEventListener(type, listener, { signal: listening.signal });
  listen("pointermove", (move) => {
    pointer = move.clientY;
    follow();
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) listen(type, end);
  row.setPointerCapture(down.pointerId);
  row.classList.add("dragged");
  scrollAtEdges();
}
