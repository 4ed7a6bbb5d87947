/** `*` is any run of characters, slashes too, and `?` any one. It never takes longer than pattern times text. */
export function matchesGlob(pattern: string, text: string): boolean {
  let at = 0;
  let read = 0;
  let star: { at: number; read: number } | undefined;
  while (read < text.length) {
    if (pattern[at] === "*") star = { at: ++at, read };
    else if (pattern[at] === "?" || pattern[at] === text[read]) [at, read] = [at + 1, read + 1];
    else if (star) [at, read] = [star.at, ++star.read];
    else return false;
  }
  return /^\**$/.test(pattern.slice(at));
}
