// No quotes, comments or routes (% and !): each would let one address pass for another under a pattern.
const ADDRESS = /^[\p{L}\p{N}.#$&'*+/=?^_`{|}~-]{1,128}@[\p{L}\p{N}-]{1,63}(\.[\p{L}\p{N}-]{1,63}){0,10}$/u;

/** One bare e-mail address, with no name beside it. */
export function isAddress(text: string): boolean {
  return ADDRESS.test(text);
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1).toLowerCase();
}
