// Loaded into every test and every process that a test starts: a connection beyond loopback throws
// before any name is looked up.
import net from "node:net";

export const isLoopback = (host) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === "object" ? first.host : second;
  if (typeof host === "string" && !isLoopback(host)) {
    throw new Error(`Tests reach loopback only; refused ${host}`);
  }
  return connect.apply(this, args);
};
