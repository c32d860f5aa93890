import type { Arena } from './arena.js';
import type { Engine } from './engine.js';

/** What a computation needs of an engine. One that asks for no more can also run inside a task. */
export type Runner = Pick<Engine, 'arena' | 'map' | 'pause'>;

/** Runs every task on the calling thread. */
export function localRunner(arena: Arena): Runner {
  return {
    arena,
    async map(task, inputs) {
      const outputs = [];
      for (const input of inputs)
        outputs.push(await arena.scopeAsync((scratch) => task.run({ scratch, lasting: arena, heartbeat() {} }, input)));
      return outputs;
    },
    async pause() {},
  };
}
