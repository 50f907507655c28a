const CONFIRM_MS = 2000;

// A page served over plain HTTP, as in a classroom, has only the older way to the clipboard.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  if (!document.execCommand("copy")) throw new Error("The browser refused.");
}

export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = data.label;
  button.classList.toggle("primary", Boolean(data.copy));
  button.onclick = async () => {
    const plot = data.chart && document.querySelector(`.st-key-${data.chart} .js-plotly-plot`);
    if (data.chart) return plot?.download(data.format);
    button.textContent = await copy(data.copy).then(() => "Copied", () => "Copy it by hand");
    setTimeout(() => (button.textContent = data.label), CONFIRM_MS);
  };
}
