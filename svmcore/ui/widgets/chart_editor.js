// Adding, moving, flipping and deleting points on a drawn plot, by mouse or by touch.
//
// The chart's state is { client, base, steps }. A step has all the points and labels, a `sequence`
// number that the server echoes as `ack`, and the number of its `gesture`. `done` marks a gesture's
// last step, and `fit` asks for axes that fit the points. `settings` is chart.py's Handles.

const REACH = { mouse: 14, touch: 24 }; // pixels within which a press takes a point
const STILL = { mouse: 4, touch: 10 }; // pixels that a click may stray
const DOUBLE_CLICK_MS = 400;
const PATIENCE_MS = 3000; // an edit is answered at once, so this long means a lost connection

function editor(plot, dot, waiting) {
  const client = Math.random();
  let settings, send, points, labels, held, unsent, lastClick, patience;
  let sequence = 0, gesture = 0, steps = [];

  const axes = () => [plot._fullLayout.xaxis, plot._fullLayout.yaxis];
  const onAxes = (event) => settings && event.target.closest(".nsewdrag");
  const pixel = (event) => {
    const box = plot.getBoundingClientRect(), [x, y] = axes();
    return [event.clientX - box.left - x._offset, event.clientY - box.top - y._offset];
  };
  const strayed = (event, [u, v]) => {
    const [nowU, nowV] = pixel(event);
    return Math.hypot(nowU - u, nowV - v) > (STILL[event.pointerType] ?? STILL.mouse);
  };
  // Coordinates keep only the digits that a pixel, or the grid, can tell apart.
  const place = (event) => axes().map((axis, i) => {
    const value = axis.p2l(Math.min(Math.max(pixel(event)[i], 0), axis._length));
    const step = settings.grid?.[i];
    const digits = Math.ceil(-Math.log10(step ?? Math.abs(axis.p2l(1) - axis.p2l(0))));
    const snapped = step ? Math.round(value / step) * step : value;
    return Number(snapped.toFixed(Math.min(Math.max(digits, 0), 100)));
  });
  const nearest = (event) => {
    const [x, y] = axes(), [u, v] = pixel(event);
    const gaps = points.map((p) => Math.hypot(x.l2p(p[0]) - u, y.l2p(p[1]) - v));
    const least = Math.min(...gaps);
    return least <= (REACH[event.pointerType] ?? REACH.mouse) ? gaps.indexOf(least) : -1;
  };

  const post = () => {
    patience ??= setTimeout(() => (waiting.hidden = false), PATIENCE_MS);
    send("edit", { client, base: settings.base, steps: [...steps] });
  };
  // One move is in flight at a time, since each request cancels the server's run for the last.
  // Finished gestures go at once, and again with every request until they are echoed.
  const flush = (done, fit = false) => {
    unsent = !done && steps.length > 0;
    if (unsent) return;
    const copies = { points: [...points], labels: [...labels] };
    steps.push({ sequence: ++sequence, gesture, done, fit, ...copies });
    post();
  };

  const click = (event, index) => {
    const { tool, classes } = settings, adding = typeof tool === "number", first = lastClick;
    lastClick = undefined;
    if (first && event.timeStamp - first.time < DOUBLE_CLICK_MS && !strayed(event, first.start)) {
      // A double-click resets the view. Its first half could not know, so that is taken back.
      ({ points, labels, gesture } = first);
      return plot.reset();
    }
    gesture = sequence + 1;
    if (adding || index < 0) {
      const copies = { points: [...points], labels: [...labels] };
      lastClick = { time: event.timeStamp, start: pixel(event), gesture, ...copies };
    }
    if (adding) {
      points.push(place(event));
      labels.push(tool);
    } else if (index >= 0 && tool === "flip") {
      labels[index] = (labels[index] + 1) % classes;
    } else if (index >= 0 && tool === "delete") {
      points.splice(index, 1);
      labels.splice(index, 1);
    } else {
      return;
    }
    flush(true);
  };

  plot.addEventListener("pointerdown", (event) => {
    if (!onAxes(event) || held || event.button) return;
    event.preventDefault();
    plot.setPointerCapture(event.pointerId);
    held = { index: nearest(event), start: pixel(event), moved: false, id: event.pointerId };
  }, true);
  // A finger on a point drags it. Anywhere else it scrolls the page, which cancels the pointer.
  plot.addEventListener("touchstart", (event) => held?.index >= 0 && event.preventDefault(), {
    capture: true,
    passive: false,
  });
  plot.addEventListener("pointermove", (event) => {
    if (onAxes(event) && !held) plot.dataset.over = nearest(event) >= 0;
    if (held?.id !== event.pointerId) return;
    if (!held.moved && strayed(event, held.start)) {
      [held.moved, gesture, lastClick] = [true, sequence + 1, undefined];
    }
    if (!held.moved || held.index < 0) return;
    const [x, y] = axes(), [u, v] = (points[held.index] = place(event));
    dot.style.display = "block";
    dot.style.translate = `${x.l2p(u) + x._offset}px ${y.l2p(v) + y._offset}px`;
    flush(false);
  });
  const release = (event) => {
    if (held?.id !== event.pointerId) return;
    const { index, moved } = held;
    held = undefined;
    dot.style.display = "none";
    if (moved && index >= 0) flush(true);
    else if (!moved && event.type === "pointerup") click(event, index);
  };
  plot.addEventListener("pointerup", release);
  plot.addEventListener("pointercancel", release);

  const update = (edit, setStateValue) => {
    const rows = (of) => JSON.stringify([of?.points, of?.labels]);
    const renamed = edit?.base !== settings?.base;
    // A restarted server has the same points under a new name, and is owed the steps it missed.
    const replaced = renamed && rows(edit) !== rows(settings);
    [settings, send] = [edit, setStateValue];
    plot.classList.toggle("editing", Boolean(edit));
    if (replaced) [steps, held, unsent, lastClick] = [[], undefined, false, undefined];
    if (edit?.client === client) steps = steps.filter((step) => step.sequence > edit.ack);
    clearTimeout(patience);
    [patience, waiting.hidden] = [undefined, true];
    if (renamed && steps.length) post();
    else if (unsent) flush(false);
    else if (edit && !steps.length && !held) ({ points, labels } = structuredClone(edit));
  };
  return { update, askToFit: () => settings && flush(true, true) };
}
