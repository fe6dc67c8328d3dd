// Python's `packed_json`, read back.

/**
 * Float arrays come in binary. One with a shape becomes a list of its rows.
 * @param {string} json
 * @returns {any}
 */
export function unpack(json) {
  return JSON.parse(json, (_, value) => {
    if (typeof value?.bdata !== "string") return value;
    const text = atob(value.bdata);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const flat =
      value.dtype === "f4" ? new Float64Array(new Float32Array(bytes.buffer)) : new Float64Array(bytes.buffer);
    if (!value.shape) return flat;
    const [count, width] = value.shape.split(",").map(Number);
    return Array.from({ length: count }, (_, row) => flat.subarray(row * width, (row + 1) * width));
  });
}
