// Loaded into the service by a benchmark. On SIGUSR2 it prints what the process has used since it was last asked.
import { monitorEventLoopDelay } from "node:perf_hooks";

const delays = monitorEventLoopDelay({ resolution: 20 });
delays.enable();
let before = process.cpuUsage();

process.on("SIGUSR2", () => {
  const { user, system } = process.cpuUsage(before);
  const reading = {
    cpuMs: (user + system) / 1000,
    stallMs: delays.max / 1e6,
    mib: process.memoryUsage.rss() / 2 ** 20,
  };
  console.log(`gauge ${JSON.stringify(reading)}`);
  before = process.cpuUsage();
  delays.reset();
});
