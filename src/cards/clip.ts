// For adapters, which may import only from this folder, and have labels and titles to fit.
export { clip, pieces } from "../lib/text.ts";
