// Tells a task that is stuck from one that is only kept waiting, by a busy machine, by Ctrl-Z or by slow storage.

const TICKS = 4;
/** A task that gets no processor time is waited for this many times as long. */
const PATIENCE = 20;

let running = 0;

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/**
 * Calls `onStall` once a task has had `seconds` of its share of the processor with no change in `pulse`, or has waited
 * far longer, which is the machine's fault. It counts ticks, as the clock runs on while a process is stopped.
 * Call the result when the task ends.
 */
export function watch(
  pulse: Int32Array,
  seconds: number | undefined,
  onStall: (reason: string, byMachine: boolean) => void,
): () => void {
  let [beat, cpu, used, ticks] = [Atomics.load(pulse, 0), seconds ? cpuSeconds() : 0, 0, 0];
  const tick = (limit: number): void => {
    const before = { beat, cpu };
    [beat, cpu] = [Atomics.load(pulse, 0), cpuSeconds()];
    [used, ticks] = beat === before.beat ? [used + (cpu - before.cpu) / running, ticks + 1] : [0, 0];
    if (ticks >= TICKS && used >= limit) onStall(`no progress for ${limit} s`, false);
    else if (ticks >= PATIENCE * TICKS) {
      onStall(`no progress for ${PATIENCE * limit} s: the machine is overloaded, or its storage does not answer`, true);
    }
  };
  const timer = seconds ? setInterval(tick, (1000 * seconds) / TICKS, seconds) : undefined;
  running++;
  return () => {
    running--;
    clearInterval(timer);
  };
}
