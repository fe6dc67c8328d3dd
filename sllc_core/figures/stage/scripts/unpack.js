// Python's `packed_json`, read back.

/** @type {(json: string) => any} */
export const unpack = (json) => JSON.parse(json, (_, value) => unpackArray(value));

/**
 * Float arrays come in binary. One with a shape becomes a list of its rows. Any other value stays as it is.
 * @type {(value: any) => any}
 */
export function unpackArray(value) {
  if (typeof value?.bdata !== "string") return value;
  const { buffer } = bytesOf(value.bdata);
  const flat = value.dtype === "f4" ? new Float64Array(new Float32Array(buffer)) : new Float64Array(buffer);
  if (!value.shape) return flat;
  const [count, width] = value.shape.split(",").map(Number);
  return Array.from({ length: count }, (_, row) => flat.subarray(row * width, (row + 1) * width));
}

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
