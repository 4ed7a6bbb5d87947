import { mapStrings } from "./json.ts";

const MASK = "[secret]";

// Masking a value such as "1" or "true" would shred ordinary text.
const SHORTEST_SECRET = 6;

/** The values that must never be shown, logged or given to a model. */
export class Secrets {
  #forms: string[] = [];

  add(value: string | undefined): void {
    if (!value || value.length < SHORTEST_SECRET) return;
    const forms = [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value),
      value.replaceAll("/", "\\/"),
    ];
    // Longest first, so that a secret which contains another is masked whole.
    this.#forms = [...new Set([...this.#forms, ...forms])].sort((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.#forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);
  }

  /** Masks the strings inside JSON text, which stays valid JSON. */
  maskJson<Text extends string>(json: Text): Text {
    if (this.mask(json) === json) return json;
    return JSON.stringify(mapStrings(JSON.parse(json), (text) => this.mask(text))) as Text;
  }
}
