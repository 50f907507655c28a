// Draws a Plotly figure in place, so that zoom survives, and lets points be edited on it.
// An edit sends all the points with a sequence number, which the server echoes as `ack`.

const REACH = { mouse: 14, touch: 24 }; // pixels within which a press takes a point

function loadPlotly(url) {
  window.marginLabPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    Object.assign(script, { onload: () => resolve(window.Plotly), onerror: reject });
    document.head.append(script);
  });
  return window.marginLabPlotly;
}

function themed(json, element) {
  const theme = getComputedStyle(element);
  return JSON.parse(json, (_, value) => {
    const name = typeof value === "string" && /^var\((--st-[a-z-]+)\)$/.exec(value)?.[1];
    return name ? theme.getPropertyValue(name).trim() : value;
  });
}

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
    if (event.type === "pointercancel") return;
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

// The visitor's zoom lasts for as long as the figure's `uirevision`. Plotly's own handling of
// that loses it on axes with a fixed aspect ratio.
function draw(Plotly, plot, data) {
  const { data: traces, layout } = themed(data.figure, plot);
  Object.assign(layout, { width: plot.clientWidth || undefined, height: data.height });
  const reset = () => {
    plot.zoom = undefined;
    plot.redraw(true);
  };
  if (plot.zoom && plot.zoom.revision === layout.uirevision && layout.uirevision) {
    for (const name of ["xaxis", "yaxis"]) layout[name].range = [...plot.zoom[name]];
  }
  // On a touch screen a swipe scrolls the page, until a drag tool is picked from the toolbar.
  const touch = matchMedia("(pointer: coarse)").matches;
  if (touch && !layout.scene) layout.dragmode = false;
  if (data.edit) {
    // Fixed margins, with room for the fullest legend, keep the axes still under the hand.
    const lines = Math.ceil(data.edit.legendWidth / Math.max(plot.clientWidth - 90, 200));
    const t = 10 + 24 * Math.min(lines, 6);
    Object.assign(layout, { dragmode: false, margin: { ...layout.margin, t, autoexpand: false } });
  }
  const buttons = ["toImage", { name: "Reset view", icon: Plotly.Icons.home, click: reset }];
  if (!layout.scene) buttons.push("zoomIn2d", "zoomOut2d");
  if (!layout.scene && !data.edit) buttons.push("zoom2d", "pan2d");
  const fresh = !plot._fullLayout;
  const config = { displaylogo: false, showTips: false, doubleClick: false };
  if (touch && !layout.uirevision) config.displayModeBar = false; // it would never hide
  // Plotly rebuilds the whole plot if the buttons are not the very same objects as before.
  plot.buttons ??= {};
  config.modeBarButtons = plot.buttons[buttons.length] ??= [buttons];
  // When only the numbers have changed, a frame moves the marks and leaves axes and legend alone.
  const [before, plain] = [plot.outline, traces.every((trace) => trace.type === "scatter")];
  plot.outline = plain && JSON.stringify([layout, traces.map(({ name, mode }) => [name, mode])]);
  if (!fresh && plain && plot.outline === before) {
    const instant = { duration: 0, redraw: false };
    return Plotly.animate(plot, { data: traces }, { frame: instant, transition: instant });
  }
  Plotly.react(plot, traces, layout, config);
  if (!fresh) return;
  plot.on("plotly_doubleclick", () => plot.classList.contains("editing") || reset());
  plot.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((key) => /^[xy]axis\.range/.test(key))) return;
    const { uirevision: revision, xaxis, yaxis } = plot._fullLayout;
    plot.zoom = { revision, xaxis: [...xaxis.range], yaxis: [...yaxis.range] };
  });
}

export default function ({ data, parentElement, setStateValue }) {
  const plot = parentElement.querySelector(".plot");
  plot.setAttribute("aria-label", data.alt);
  plot.edit ??= editor(plot, parentElement.querySelector(".dot"));
  loadPlotly(data.plotly).then((Plotly) => {
    if (!plot.isConnected) return;
    plot.edit(data.edit, setStateValue);
    // Drawings take turns, and one that a newer has overtaken is skipped.
    plot.redraw = (anew) => {
      const ticket = (plot.ticket = {});
      plot.queue = Promise.allSettled([plot.queue]).then(() => {
        if (anew) Plotly.purge(plot);
        if (plot.ticket === ticket && plot.isConnected) return draw(Plotly, plot, data);
      });
    };
    // In a drag the next request leaves first, so that the server works while the browser draws.
    if (data.edit) setTimeout(() => setTimeout(() => plot.redraw()));
    else plot.redraw();
    plot.watcher ??= new ResizeObserver(() => {
      if (plot.clientWidth && plot.clientWidth !== plot._fullLayout?.width) plot.redraw();
    });
    plot.watcher.observe(plot);
  });
  return () => {
    plot.watcher?.disconnect();
    Promise.allSettled([plot.queue]).then(() => window.Plotly?.purge(plot));
  };
}
