// Adding, moving, flipping and deleting points on a drawn plot, by mouse or by touch.
// An edit sends all the points with a sequence number, which the server echoes as `ack`.

const REACH = { mouse: 14, touch: 24 }; // pixels within which a press takes a point

function editor(plot, dot) {
  const client = Math.random();
  let settings, send, points, labels, held, unsent;
  let sequence = 0, gesture = 0, steps = [];

  const axes = () => [plot._fullLayout.xaxis, plot._fullLayout.yaxis];
  const pixel = (event) => {
    const box = plot.getBoundingClientRect(), [x, y] = axes();
    return [event.clientX - box.left - x._offset, event.clientY - box.top - y._offset];
  };
  // Coordinates keep only the digits that a pixel can tell apart.
  const place = (event) => axes().map((axis, i) => {
    const value = axis.p2l(Math.min(Math.max(pixel(event)[i], 0), axis._length));
    const digits = Math.ceil(-Math.log10(Math.abs(axis.p2l(1) - axis.p2l(0))));
    return Number(value.toFixed(Math.min(Math.max(digits, 0), 100)));
  });
  const nearest = (event) => {
    const [x, y] = axes(), [u, v] = pixel(event);
    const gaps = points.map((p) => Math.hypot(x.l2p(p[0]) - u, y.l2p(p[1]) - v));
    const least = Math.min(...gaps);
    return least <= (REACH[event.pointerType] ?? REACH.mouse) ? gaps.indexOf(least) : -1;
  };
  // One move is in flight at a time, since each request cancels the server's run for the last.
  // Finished gestures go at once, and again with every request until they are echoed.
  const flush = (done) => {
    unsent = !done && steps.length > 0;
    if (unsent) return;
    steps.push({ sequence: ++sequence, gesture, done, points: [...points], labels: [...labels] });
    send("edit", { client, base: settings.base, steps: [...steps] });
  };

  plot.addEventListener("pointerdown", (event) => {
    if (!settings || held || event.button || !event.target.closest(".nsewdrag")) return;
    event.preventDefault();
    plot.setPointerCapture(event.pointerId);
    held = { index: nearest(event), start: pixel(event), moved: false, id: event.pointerId };
    gesture += 1;
  }, true);
  plot.addEventListener("pointermove", (event) => {
    if (settings && !held) plot.dataset.over = nearest(event) >= 0;
    if (held?.id !== event.pointerId) return;
    const [u, v] = pixel(event), [x, y] = axes();
    held.moved ||= Math.hypot(u - held.start[0], v - held.start[1]) > 4;
    if (!held.moved || held.index < 0) return;
    points[held.index] = place(event);
    dot.style.cssText = `display:block;translate:${u + x._offset}px ${v + y._offset}px`;
    flush(false);
  });
  const release = (event) => {
    if (held?.id !== event.pointerId) return;
    const { index, moved } = held, { tool, classes } = settings;
    held = undefined;
    dot.style.display = "none";
    if (index >= 0 && moved) return flush(true);
    if (event.type === "pointercancel" || moved || tool === null) return;
    if (typeof tool === "number") {
      points.push(place(event));
      labels.push(tool);
    } else if (index < 0) {
      return;
    } else if (tool === "flip") {
      labels[index] = (labels[index] + 1) % classes;
    } else {
      points.splice(index, 1);
      labels.splice(index, 1);
    }
    flush(true);
  };
  plot.addEventListener("pointerup", release);
  plot.addEventListener("pointercancel", release);

  return (edit, setStateValue) => {
    const replaced = edit?.base !== settings?.base;
    [settings, send] = [edit, setStateValue];
    plot.classList.toggle("editing", Boolean(edit));
    if (replaced) [steps, held, unsent] = [[], undefined, false];
    if (!edit) return;
    if (edit.client === client) steps = steps.filter((step) => step.sequence > edit.ack);
    if (unsent) flush(false);
    else if (!steps.length && !held) ({ points, labels } = structuredClone(edit));
  };
}
