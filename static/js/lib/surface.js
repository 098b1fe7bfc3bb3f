import { theme } from "./plotly.js";

/**
 * An element to draw in: its size and look, read when they change and not on every frame.
 */
export class Surface {
  width = 0;
  height = 0;
  /** @type {() => void} */
  #draw = () => {};

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.look = theme(element);
    new ResizeObserver(([entry]) => {
      this.width = Math.floor(entry.contentRect.width);
      this.height = Math.floor(entry.contentRect.height);
      this.look = theme(element);
      this.draw(this.#draw);
    }).observe(element);
  }

  /**
   * Draw now if the element shows, and again whenever its size changes.
   * @param {() => void} draw
   */
  draw(draw) {
    this.#draw = draw;
    if (this.width > 10 && this.height > 10) draw();
  }

  /**
   * Where a pointer is, in pixels from the element's corner.
   * @param {MouseEvent} event
   */
  locate(event) {
    const box = this.element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }
}
