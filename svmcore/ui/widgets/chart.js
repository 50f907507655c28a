// Draws a Plotly figure in place, so that zoom survives. `editor` is in chart_editor.js.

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
    const lines = Math.ceil(data.edit.legend_width / Math.max(plot.clientWidth - 90, 200));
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
