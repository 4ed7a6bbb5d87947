// Amounts as whole cents, so that nothing is ever rounded.

const SPELLINGS = [
  /^(\d+|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.(\d{1,2}))?$/,
  // 1.030,30. Its decimals are required, since 1.030 could be either a thousand or one.
  /^(\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),(\d{1,2})$/,
];

/** Undefined unless it can be read in only one way. Brackets, or a minus at either end, make it negative. */
export function centsOf(written) {
  const text = String(written)
    .normalize("NFKC")
    .replace(/[¥$€£元]/, "")
    .replace("−", "-")
    .trim();
  const [, ...negative] = text.match(/^\((.*)\)$|^-(.*)$|^(.*)-$/) ?? [];
  const unsigned = negative.find(Boolean)?.trim();
  const digits = unsigned ?? text.replace(/^\+/, "");
  const [, whole, fraction = ""] = SPELLINGS.map((spelling) => digits.match(spelling)).find(Boolean) ?? [];
  if (!whole) return undefined;
  const cents = BigInt(whole.replace(/\D/g, "") + fraction.padEnd(2, "0"));
  return unsigned ? -cents : cents;
}

export function amountOf(cents) {
  const digits = String(cents < 0n ? -cents : cents).padStart(3, "0");
  return `${cents < 0n ? "-" : ""}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

export function sumOf(items) {
  return items.reduce((sum, { cents }) => sum + cents, 0n);
}
