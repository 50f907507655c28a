// Draws a Plotly figure in place, so that zoom survives. chart.py joins the chart_*.js files to it.

const LEGEND_LINE = 24; // pixels
const MAX_LEGEND_LINES = 6;
const PHONE = 420; // pixels; a plot this narrow gives its left margin only what the labels need
const SCENE_SHAPE = 1.4; // how much wider than tall a 3-D scene is, with its labels
const TURN_REST_MS = 150;
const NO_WEBGL = "A 3-D view needs WebGL, which this browser has switched off. The others do not.";

// Plotly rebuilds the whole plot if the buttons are not the very same objects as before.
function toolbar(Plotly, plot, spatial, editing) {
  const { camera, disk, home } = Plotly.Icons;
  plot.toolbars ??= {};
  return (plot.toolbars[[spatial, editing]] ??= [[
    { name: "Download a large PNG", icon: camera, click: () => download(plot, "png") },
    { name: "Download an SVG", icon: disk, click: () => download(plot, "svg") },
    { name: "Reset view", icon: home, click: () => plot.reset() },
    ...(spatial ? [] : ["zoomIn2d", "zoomOut2d"]),
    ...(spatial || editing ? [] : ["zoom2d", "pan2d"]),
  ]]);
}

// The visitor's zoom lasts for as long as the figure's `uirevision`. Plotly's own handling of
// that loses it on axes with a fixed aspect ratio.
function keepZoom(plot, layout) {
  plot.window = structuredClone([layout.xaxis?.range, layout.yaxis?.range]);
  if (!layout.uirevision || plot.zoom?.revision !== layout.uirevision) plot.zoom = undefined;
  for (const name of plot.zoom ? ["xaxis", "yaxis"] : []) layout[name].range = [...plot.zoom[name]];
}

function noteZoom(plot, change) {
  if (!Object.keys(change).some((key) => /^[xy]axis\.range/.test(key))) return;
  const { uirevision: revision, xaxis, yaxis } = plot._fullLayout;
  plot.zoom = { revision, xaxis: [...xaxis.range], yaxis: [...yaxis.range] };
  spreadLabels(plot);
}

// The wheel reports many turns of the camera a second, and new labels redraw the whole scene.
function noteTurn(plot) {
  if (!plot._fullLayout?.scene) return;
  clearTimeout(plot.turning);
  plot.turning = setTimeout(() => {
    plot.queue = Promise.allSettled([plot.queue]).then(() => {
      // Plotly notes the camera before the wheel has moved it, and any redraw would go back there.
      plot._fullLayout?.scene?._scene.saveLayout(plot.layout);
      return spreadLabels(plot);
    });
  }, TURN_REST_MS);
}

// All of a figure but the numbers in its arrays. While that stays the same, moving the marks is
// enough, and takes half the time. It is not enough for automatic axes, which would stay as they
// were, nor for a trace that has become empty, which would keep its old path.
function outline(plot, traces, layout) {
  const fixed = layout.xaxis?.range && layout.yaxis?.range && !plot.zoom;
  if (!fixed || traces.some((trace) => trace.type !== "scatter")) return undefined;
  return JSON.stringify([layout, traces], (_, value) => (value?.bdata ? "numbers" : value));
}

async function draw(Plotly, plot, data) {
  const { data: traces, layout } = themed(data.figure, plot);
  const spatial = Boolean(layout.scene), touch = matchMedia("(pointer: coarse)").matches;
  plot.say(spatial && !hasWebGL() ? NO_WEBGL : "");
  if (spatial && !hasWebGL()) return Plotly.purge(plot);

  Object.assign(layout, { width: plot.clientWidth || undefined, height: data.height });
  keepZoom(plot, layout);
  if (layout.width < PHONE && !spatial) layout.margin.l = Math.min(layout.margin.l, 42);
  if (spatial && layout.width) {
    // The camera fits a scene to the plot's height, so in a narrow plot it must stand back.
    const { eye } = layout.scene.camera, back = Math.max(SCENE_SHAPE * layout.height / layout.width, 1);
    for (const name of "xyz") eye[name] *= back;
  }
  // On a touch screen a swipe scrolls the page, until a drag tool is picked from the toolbar.
  if (data.edit || (touch && !spatial)) layout.dragmode = false;
  if (data.edit) {
    // Fixed margins, with room for the fullest legend, keep the axes still under the hand.
    const lines = Math.ceil(data.edit.legend_width / Math.max(plot.clientWidth - 90, 200));
    const t = 10 + LEGEND_LINE * Math.min(lines, MAX_LEGEND_LINES);
    layout.margin = { ...layout.margin, t, autoexpand: false };
  }
  const config = { displaylogo: false, showTips: false, doubleClick: false };
  config.modeBarButtons = toolbar(Plotly, plot, spatial, Boolean(data.edit));
  if (touch && !layout.uirevision) config.displayModeBar = false; // it would never hide

  const fresh = !plot._fullLayout, before = plot.outline;
  plot.outline = outline(plot, traces, layout);
  const untouched = !fresh && plot.data.every((trace) => trace.visible !== "legendonly");
  if (untouched && plot.outline && plot.outline === before) {
    const instant = { duration: 0, redraw: false };
    return Plotly.animate(plot, { data: traces }, { frame: instant, transition: instant });
  }
  // Plotly remembers a trace hidden from the legend by its place, which this figure may change.
  if (layout.legend) layout.legend.uirevision = Math.random();
  const shown = traces.map((trace) =>
    trace.type === "scattergl" && !hasWebGL() ? withoutWebGL(trace) : trace);
  const frame = () => JSON.stringify(plot._fullLayout?._size), framed = frame();
  const ranges = structuredClone([layout.xaxis?.range, layout.yaxis?.range]);
  await Plotly.react(plot, shown, layout, config);
  if (layout.yaxis?.scaleanchor && frame() !== framed) {
    // Equal scales widen the ranges at each margin that Plotly tries. Only the last should count.
    [layout.xaxis.range, layout.yaxis.range] = ranges;
    await Plotly.react(plot, shown, layout, config);
  }
  if (!fresh) return;
  plot.on("plotly_doubleclick", () => plot.classList.contains("editing") || plot.reset());
  plot.on("plotly_relayout", (change) => noteZoom(plot, change));
  plot.on("plotly_relayout", (change) => change["scene.camera"] && noteTurn(plot));
}

function setUp(plot, parent) {
  plot.say = (text) => (parent.querySelector(".message").textContent = text);
  plot.download = (format) => download(plot, format);
  plot.editor = editor(plot, parent.querySelector(".dot"), parent.querySelector(".waiting"));
  plot.addEventListener("wheel", () => noteTurn(plot), { capture: true, passive: true });
  plot.reset = () => {
    plot.zoom = undefined;
    plot.editor.askToFit();
    plot.redraw(true);
  };
  // Drawings take turns, and one that a newer has overtaken is skipped.
  plot.redraw = (anew) => {
    const ticket = (plot.ticket = {});
    plot.queue = Promise.allSettled([plot.queue]).then(async () => {
      const Plotly = await loadPlotly(plot.latest.plotly).catch(() => undefined);
      if (anew) Plotly?.purge(plot);
      if (plot.ticket !== ticket || !plot.isConnected) return;
      if (Plotly) return draw(Plotly, plot, plot.latest).then(() => spreadLabels(plot));
      plot.say("The plot could not be loaded. Trying again…");
      setTimeout(() => plot.ticket === ticket && plot.redraw(), RETRY_MS);
    });
  };
  plot.watcher = new ResizeObserver(() => {
    if (plot._fullLayout && plot.clientWidth && plot.clientWidth !== plot._fullLayout.width) {
      plot.redraw();
    }
  });
}

export default function ({ data, parentElement, setStateValue }) {
  const plot = parentElement.querySelector(".plot");
  if (!plot.redraw) setUp(plot, parentElement);
  plot.setAttribute("aria-label", data.alt);
  plot.latest = data;
  plot.editor.update(data.edit, setStateValue);
  plot.watcher.observe(plot);
  // In a drag the next request leaves first, so that the server works while the browser draws.
  if (data.edit) setTimeout(() => setTimeout(plot.redraw));
  else plot.redraw();
  return () => {
    plot.watcher.disconnect();
    Promise.allSettled([plot.queue]).then(() => window.Plotly?.purge(plot));
  };
}
