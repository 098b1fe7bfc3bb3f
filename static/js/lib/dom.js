/**
 * The element that the page is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(selector, root = document, type = undefined) {
  const found = root.querySelector(selector);
  if (!found || (type && !(found instanceof type))) throw new Error(`The page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
export function findAll(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * A new element. Strings among the children are always text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean | ((event: Event) => unknown)>} [attributes]
 *   a function is a listener, named by its event
 * @param {(Node | string)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

/**
 * Skips unchanged text, which would cost a layout and make screen readers repeat themselves.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Fill the elements marked `data-show="name"`.
 * @param {ParentNode} root
 * @param {Record<string, string>} texts
 */
export function show(root, texts) {
  for (const element of findAll("[data-show]", root)) {
    const text = texts[element.dataset.show ?? ""];
    if (text !== undefined) setText(element, text);
  }
}

/**
 * Listen to the buttons marked `data-do="name"`, now or later.
 * @param {HTMLElement} root
 * @param {Record<string, (button: HTMLElement) => unknown>} actions
 */
export function act(root, actions) {
  root.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("[data-do]");
    if (button instanceof HTMLElement) actions[button.dataset.do ?? ""]?.(button);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {(fields: FormData) => unknown} handle
 */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(new FormData(form));
  });
}

/**
 * Hand over the files chosen in an input, which can then choose the same ones again.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} handle
 */
export function onFiles(input, handle) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) handle(files);
  });
}

/**
 * A value from the stylesheet, such as a colour.
 * @param {string} name
 */
export function token(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export const isHost = "host" in document.documentElement.dataset;
export const isShared = "share" in document.documentElement.dataset;
