// What a figure needs from the browser: plotly.js, WebGL and the theme's colours.

const RETRY_MS = 2000;

// All charts share one load. A failed one is forgotten, so that the next chart tries again.
function loadPlotly(url) {
  window.marginLabPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      script.remove();
      window.marginLabPlotly = undefined;
      reject();
    };
    document.head.append(script);
  });
  return window.marginLabPlotly;
}

function hasWebGL() {
  return (window.marginLabWebGL ??= Boolean(document.createElement("canvas").getContext("webgl")));
}

function withoutWebGL(trace) {
  return trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace;
}

function themeValue(element, name) {
  return getComputedStyle(element).getPropertyValue(name).trim();
}

// Only colours and fonts are filled in, so that a class named "var(--st-font)" keeps its name.
function themed(json, element) {
  const known = {};
  return JSON.parse(json, (key, value) => {
    const name = /color$|^family$/.test(key) && /^var\((--st-[a-z-]+)\)$/.exec(value)?.[1];
    return name ? (known[name] ??= themeValue(element, name)) : value;
  });
}
