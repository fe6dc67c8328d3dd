// Python's `packed_json`, read back.

/** @type {(json: string) => any} */
export const unpack = (json) => unpackAll(JSON.parse(json));

/**
 * Several times quicker than a reviver, which is called for every number.
 * @type {(value: any) => any}
 */
function unpackAll(value) {
  if (typeof value !== "object" || !value || "bdata" in value) return unpackArray(value);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof value[key] === "object") value[key] = unpackAll(value[key]);
  }
  return value;
}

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
  const { fromBase64 } = /** @type {any} */ (Uint8Array); // in newer browsers, and ten times as quick
  if (fromBase64) return fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
