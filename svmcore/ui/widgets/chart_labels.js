// Row labels that keep clear of each other. Only the browser knows how far apart two points are.

const SIDES = {
  "middle right": [1, 0], "middle left": [-1, 0], "top center": [0, -1], "bottom center": [0, 1],
  "top right": [1, -1], "top left": [-1, -1], "bottom right": [1, 1], "bottom left": [-1, 1],
};
const LETTER_WIDTH = 0.58; // of the type's size, for a digit
const SPACE = 0.12; // likewise, at each end of a label, so that 4 and 3 do not read as 43
const POINT_RADIUS = 3; // pixels

// The figure holds the labels' words in `customdata`, so that one with no room now can come back.
function hasLabels(trace) {
  return trace.legendgroup === "labels" && trace.type !== "scatter3d";
}

// Each label in turn takes the first side of its point that is free. With none, it is left out.
function spreadLabels(plot) {
  const trace = plot._fullData?.find(hasLabels);
  if (!trace) return;
  const { xaxis, yaxis } = plot._fullLayout, { size } = trace.textfont;
  const spots = Array.from(trace.x, (x, i) => ({ u: xaxis.l2p(x), v: yaxis.l2p(trace.y[i]) }));
  const taken = spots.map((spot) => ({ ...spot, across: POINT_RADIUS, up: POINT_RADIUS }));
  const isFree = (box) => taken.every((other) =>
    Math.abs(box.u - other.u) >= box.across + other.across ||
    Math.abs(box.v - other.v) >= box.up + other.up);

  const text = [], textposition = [];
  trace.customdata.forEach((words, i) => {
    const across = (LETTER_WIDTH * size * words.length) / 2, up = size / 2;
    const gap = trace.marker.size[i] / 1.6 + 1; // as Plotly sets text off from its marker
    const box = Object.entries(SIDES).map(([side, [right, down]]) => ({
      side, u: spots[i].u + right * (gap + across), v: spots[i].v + down * (gap + up),
      across: across + SPACE * size, up,
    })).find(isFree);
    if (box) taken.push(box);
    text.push(box ? words : "");
    textposition.push(box?.side ?? "middle right");
  });
  return window.Plotly.restyle(plot, { text: [text], textposition: [textposition] }, trace.index);
}
