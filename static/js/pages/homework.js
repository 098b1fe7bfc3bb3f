// The homework page: the preview and its download links follow the form, and so does the address.

const form = /** @type {HTMLFormElement} */ (document.getElementById("choices"));
const every = /** @type {HTMLInputElement} */ (document.getElementById("every"));
const preview = /** @type {HTMLElement} */ (document.getElementById("preview"));
const boxes = [...form.querySelectorAll("input")].filter((input) => input.name === "chapter");
const TYPING_PAUSE = 250;
let timer = 0;
let edits = 0;

function showEvery() {
  every.checked = boxes.every((box) => box.checked);
  every.indeterminate = !every.checked && boxes.some((box) => box.checked);
}

async function refresh() {
  if (!form.reportValidity()) return;
  const edit = edits;
  const values = new FormData(form);
  const query = new URLSearchParams({
    chapters: values.getAll("chapter").join(","),
    variants: String(Number(values.get("variants"))),
    seed: String(Number(values.get("seed"))),
    lang: document.documentElement.lang,
  });
  const address = `/homework?${query}`;
  const response = await fetch(address).catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (edit !== edits) return;
  if (!html) return location.assign(address); // the page there says what went wrong
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of ["#preview", ".languages"]) {
    document.querySelector(part)?.replaceChildren(...(page.querySelector(part)?.children ?? []));
  }
  preview.inert = false;
  history.replaceState(null, "", address);
}

form.addEventListener("input", (event) => {
  if (event.target === every) for (const box of boxes) box.checked = every.checked;
  showEvery();
  preview.inert = true; // its links are for the choices before this edit
  edits += 1;
  clearTimeout(timer);
  timer = window.setTimeout(refresh, TYPING_PAUSE);
});
showEvery();

export {};
