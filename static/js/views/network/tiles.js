import { bytesOf } from "../../lib/arrays.js";

/** The first layer's pictures, on a canvas one above another. */
export class TileSheet {
  canvas = document.createElement("canvas");
  side = 0;
  /** @type {(HTMLImageElement | undefined)[]} strips, whose first patch stands in for a tile */
  faces = [];
  #pixels = "";

  /** @param {import("../../state/types.js").Tiles} tiles */
  fill({ side, pixels }) {
    if (pixels === this.#pixels) return;
    [this.#pixels, this.side] = [pixels, side];
    const bytes = bytesOf(pixels);
    const image = new ImageData(side, bytes.length / 3 / side);
    const data = image.data.fill(255);
    for (let from = 0, to = 0; from < bytes.length; to++) {
      for (let channel = 0; channel < 3; channel++) data[to++] = bytes[from++];
    }
    Object.assign(this.canvas, { width: image.width, height: image.height });
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} index
   * @param {{x: number, y: number, size: number}} spot
   */
  draw(pen, index, { x, y, size }) {
    const face = this.faces[index];
    const [side, top] = face ? [face.naturalHeight, 0] : [this.side, index * this.side];
    pen.drawImage(face ?? this.canvas, 0, top, side, side, x - size / 2, y - size / 2, size, size);
  }
}
