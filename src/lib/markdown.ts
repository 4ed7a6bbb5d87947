/** The same lines, with those of fenced code left empty. */
export function withoutCode(text: string): string {
  let fence: string | undefined;
  const lines = text.split("\n").map((line) => {
    const mark = line.match(/^\s*(`{3,}(?=[^`]*$)|~{3,})/)?.[1];
    const isCode = fence ?? mark;
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    return isCode ? "" : line;
  });
  return lines.join("\n");
}
