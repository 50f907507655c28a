// The plot as a file for a slide: what is on screen, with type that reads from the back row.

// Type is then 20 pt on a slide that the figure fills. Perspective enlarges a 3-D axis's own.
const SLIDE = { width: 960, height: 600, type: 22, spatialType: 14 };
const PNG_SCALE = 3;
const MARK_SCALE = 1.3;
const KEPT_MS = 60_000; // ample for the browser to start saving the file

async function download(plot, format) {
  const { data, layout } = structuredClone({ data: plot.data, layout: plot.layout });
  const growth = SLIDE.type / layout.font.size;
  // An image cannot load the page's font, so it is laid out in one that every viewer has.
  Object.assign(layout.font, { size: SLIDE.type, family: "Arial, Helvetica, sans-serif" });
  layout.paper_bgcolor = themeValue(plot, "--st-background-color");
  layout.margin = { l: 20, r: 24, t: 20, b: 20 }; // labels and the legend take what they need
  for (const name of layout.scene ? ["xaxis", "yaxis", "zaxis"] : []) {
    const axis = (layout.scene[name] ??= {});
    axis.tickfont = { size: SLIDE.spatialType };
    axis.title = { ...axis.title, font: { size: SLIDE.spatialType } };
  }
  // Marks are read from the drawn plot, which has decoded the arrays.
  data.forEach((trace, index) => {
    const { marker, line } = plot._fullData.find((drawn) => drawn.index === index) ?? {};
    const grown = (size) => size.map?.((one) => one * MARK_SCALE) ?? size * MARK_SCALE;
    if (trace.marker?.size && marker?.size) trace.marker.size = grown(marker.size);
    if (trace.line?.width && line?.width) trace.line.width = grown(line.width);
    if (trace.textfont?.size) trace.textfont.size *= growth;
  });
  const [x, y] = [layout.xaxis, layout.yaxis];
  if (y?.scaleanchor && !plot.zoom) [x.range, y.range] = structuredClone(plot.window);
  Object.assign(layout, { width: SLIDE.width, height: Math.max(SLIDE.height, layout.height) });
  const slide = { data: data.map(withoutWebGL), layout }; // so that an SVG is all vectors
  if (data.some(hasLabels)) {
    // Larger type needs other places, which are known only once the slide has been laid out.
    const draft = document.createElement("div");
    await window.Plotly.newPlot(draft, slide.data, layout, { staticPlot: true });
    await spreadLabels(draft);
    window.Plotly.purge(draft);
  }
  const { width, height } = layout, scale = format === "png" ? PNG_SCALE : 1;
  const image = await window.Plotly.toImage(slide, { format, width, height, scale });
  // Plotly's own download clicks a link in the page, which would close the Figure menu.
  const href = URL.createObjectURL(await (await fetch(image)).blob());
  Object.assign(document.createElement("a"), { href, download: `margin-lab.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
