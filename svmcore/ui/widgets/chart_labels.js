// Row labels that keep clear of each other. Only the browser knows how far apart two points are.

const SIDES = {
  "middle right": [1, 0], "middle left": [-1, 0], "top center": [0, -1], "bottom center": [0, 1],
  "top right": [1, -1], "top left": [-1, -1], "bottom right": [1, 1], "bottom left": [-1, 1],
};
const LETTER_WIDTH = 0.58; // of the type's size, for a digit
const WIDE_LETTER = 0.7; // likewise, for a sign such as ∝
const SPACE = 0.12; // likewise, at each end of a label, so that 4 and 3 do not read as 43
const POINT_RADIUS = 3; // pixels
const FIELD_OF_VIEW = Math.PI / 4; // of Plotly's 3-D camera, from top to bottom

// The figure holds the labels' words in `customdata`, so that one with no room now can come back.
function hasLabels(trace) {
  return trace.legendgroup === "labels";
}

function flatSpots({ xaxis, yaxis }, trace) {
  return Array.from(trace.x, (x, i) => ({ u: xaxis.l2p(x), v: yaxis.l2p(trace.y[i]) }));
}

// Pixels from the middle of the scene, as its camera sees the points.
function spatialSpots({ scene, _size: { w, h } }, trace) {
  const vector = (of) => [..."xyz"].map(of);
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const unit = (a) => a.map((value) => value / Math.hypot(...a));
  const cross = (a, b) => [[1, 2], [2, 0], [0, 1]].map(([i, j]) => a[i] * b[j] - a[j] * b[i]);
  const { eye, center, up } = scene.camera;
  const ahead = unit(vector((name) => center[name] - eye[name]));
  const right = unit(cross(ahead, vector((name) => up[name]))), down = cross(ahead, right);
  return Array.from(trace.x, (_, i) => {
    const ray = vector((name) => {
      const [low, high] = scene[`${name}axis`].range;
      return ((trace[name][i] - low) / (high - low) - 0.5) * scene.aspectratio[name] - eye[name];
    });
    const scale = h / 2 / Math.tan(FIELD_OF_VIEW / 2) / dot(ray, ahead);
    const u = scale * dot(ray, right), v = scale * dot(ray, down);
    return { u, v, unseen: scale < 0 || Math.abs(u) > w / 2 || Math.abs(v) > h / 2 };
  });
}

// Where the figure's other words are, such as the name of the arrow w.
function otherWords({ _fullData, _fullLayout }, labels) {
  const others = _fullData.filter((trace) => trace !== labels && trace.mode?.includes("text"));
  return others.flatMap((trace) => flatSpots(_fullLayout, trace).flatMap(({ u, v }, i) => {
    const { size } = trace.textfont, [right, down] = SIDES[trace.textposition];
    const across = (WIDE_LETTER * size * trace.text[i].replace(/<.*?>/g, "").length) / 2;
    return across ? { u: u + right * across, v: v + (down * size) / 2, across, up: size / 2 } : [];
  }));
}

// Each label in turn takes the first side of its point that is free. With none, it is left out.
function freeBoxes(trace, spots, occupied) {
  const { size } = trace.textfont;
  const taken = spots.map((spot) => ({ ...spot, across: POINT_RADIUS, up: POINT_RADIUS }));
  taken.push(...occupied);
  const isFree = (box) => taken.every((other) =>
    Math.abs(box.u - other.u) >= box.across + other.across ||
    Math.abs(box.v - other.v) >= box.up + other.up);

  return trace.customdata.map((words, i) => {
    if (spots[i].unseen) return undefined;
    const across = (LETTER_WIDTH * size * words.length) / 2, up = size / 2;
    const gap = trace.marker.size[i] / 1.6 + 1; // as Plotly sets text off from its marker
    const box = Object.entries(SIDES).map(([side, [right, down]]) => ({
      side, u: spots[i].u + right * (gap + across), v: spots[i].v + down * (gap + up),
      across: across + SPACE * size, up,
    })).find(isFree);
    if (box) taken.push(box);
    return box;
  });
}

function spreadLabels(plot) {
  const trace = plot._fullData?.find(hasLabels);
  if (!trace) return;
  const spatial = trace.type === "scatter3d";
  const spots = (spatial ? spatialSpots : flatSpots)(plot._fullLayout, trace);
  const boxes = freeBoxes(trace, spots, spatial ? [] : otherWords(plot, trace));
  if (spatial) {
    // A 3-D trace's own text would lie among the surfaces, which hide it. Annotations lie on top.
    const { size, color } = trace.textfont;
    const annotations = boxes.flatMap((box, i) => box ? {
      x: trace.x[i], y: trace.y[i], z: trace.z[i], text: trace.customdata[i], font: { size, color },
      xshift: box.u - spots[i].u, yshift: spots[i].v - box.v, showarrow: false,
    } : []);
    return window.Plotly.relayout(plot, { "scene.annotations": annotations });
  }
  const text = boxes.map((box, i) => (box ? trace.customdata[i] : ""));
  const textposition = boxes.map((box) => box?.side ?? "middle right");
  return window.Plotly.restyle(plot, { text: [text], textposition: [textposition] }, trace.index);
}
