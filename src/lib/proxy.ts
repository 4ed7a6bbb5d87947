// Which proxy a connection takes. This is the only reader of the proxy variables.
import { BlockList, isIP } from "node:net";
import { unescape as decode } from "node:querystring";

type Variables = Readonly<NodeJS.Dict<string>>;

const PROXY_NAME = /^(https?|all)_proxy$|^(HTTPS?|ALL)_PROXY$/;
const LOOPBACK = "localhost 127.0.0.0/8 ::1 0.0.0.0 ::";
const PLAIN = ["http:", "ws:"];

let inForce: Variables = {};

/** They are read at each connection, so a change to `variables` applies at once. Returns a function that undoes it. */
export function setProxyVariables(variables: Variables): () => void {
  inForce = variables;
  return () => {
    if (inForce === variables) inForce = {};
  };
}

/** Undefined if the connection goes direct. Throws if the variable that applies cannot be used. */
export function proxyFor(target: string | URL, variables = inForce): URL | undefined {
  const { protocol, hostname, port } = new URL(target);
  const isPlain = PLAIN.includes(protocol);
  const name = isPlain ? "HTTP_PROXY" : "HTTPS_PROXY";
  const own = read(variables, name);
  // Shells often have a SOCKS address in ALL_PROXY, which is meant for other programs.
  const proxy = parse(own || read(variables, "ALL_PROXY"));
  if (!(own || proxy)) return undefined;
  const direct = (read(variables, "NO_PROXY") || LOOPBACK).toLowerCase().split(/[\s,]+/);
  const host = bare(hostname).toLowerCase().replace(/\.$/, "");
  if (direct.some((entry) => covers(entry, host, port || (isPlain ? "80" : "443")))) return undefined;
  if (!proxy) throw new Error(unusable(name));
  return proxy;
}

export function namesAProxy(variables: Variables): boolean {
  return Object.entries(variables).some(([name, value]) => PROXY_NAME.test(name) && value);
}

/** The value is never quoted: it may hold a password. */
export function proxyFaults(variables: Variables): [name: string, message: string][] {
  return Object.entries(variables).flatMap(([name, value = ""]): [string, string][] =>
    PROXY_NAME.test(name) && !/^all/i.test(name) && value.trim() && !parse(value)
      ? [[name, unusable(name)]]
      : [],
  );
}

/** Every proxy that is named, for the sake of its password. */
export function proxiesIn(variables: Variables): URL[] {
  return Object.entries(variables).flatMap(
    ([name, value = ""]) => (PROXY_NAME.test(name) && parse(value)) || [],
  );
}

/** The header that signs in to the proxy, if its address has a login. */
export function loginFor({ username, password }: URL): { "proxy-authorization"?: string } {
  if (!username && !password) return {};
  const login = Buffer.from(`${decode(username)}:${decode(password)}`).toString("base64");
  return { "proxy-authorization": `Basic ${login}` };
}

/** An IPv6 address without its brackets. */
export function bare(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, "$1");
}

function read(variables: Variables, name: string): string {
  return variables[name.toLowerCase()]?.trim() || variables[name]?.trim() || "";
}

function parse(value: string): URL | undefined {
  const address = value.includes("://") ? value.trim() : `http://${value.trim()}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // An @ further on means that a password has a / or a # in it, and that part of it was read as the host.
  return url && /^https?:$/.test(url.protocol) && !(url.pathname + url.search + url.hash).includes("@")
    ? url
    : undefined;
}

function unusable(name: string): string {
  return `${name} must be an HTTP proxy, such as http://user:password@proxy.example.com:3128. SOCKS is not supported. In a password, write / as %2F, ? as %3F and # as %23.`;
}

/** An entry is `*`, a name with all that is under it, an address or a range, and may have a port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, place = entry, onlyPort = port] = entry.match(/^(\[.*\]|[^:]*):(\d+)$/) ?? [];
  if (onlyPort !== port) return false;
  const [address = "", bits] = bare(place).split("/");
  if (isIP(address)) return isWithin(host, address, bits);
  const name = address.replace(/^\*?\.|\.$/g, "");
  return name !== "" && !isIP(host) && (host === name || host.endsWith(`.${name}`));
}

function isWithin(host: string, address: string, bits: string | undefined): boolean {
  const familyOf = (ip: string) => (isIP(ip) === 6 ? "ipv6" : "ipv4");
  const longest = isIP(address) === 6 ? 128 : 32;
  if (!isIP(host) || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= longest))) return false;
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? longest), familyOf(address));
  return range.check(host, familyOf(host));
}
