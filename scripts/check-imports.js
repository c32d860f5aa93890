// Fails when a file in src/ imports from a folder that does not come later in the list.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const ORDER =
  `cli index api pipeline queue datasets report metrics demo audit search diarization papers clustering embedding speech
  inputs store formats audio files clip numeric runtime random errors`.split(/\s+/);
/** Workers find their tasks through this table. */
const EXEMPT = 'runtime/tasks.ts';

const partOf = (file) => file.split(/[/.]/)[0];

function faultsOf(file) {
  const rank = ORDER.indexOf(partOf(file));
  if (rank < 0) return [`src/${file}: "${partOf(file)}" has no place in scripts/check-imports.js`];
  return [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import[ (])'(\.[^']+)'/g)]
    .map(([, target]) => posix.join(posix.dirname(file), target))
    .filter((target) => !target.startsWith('../') && ORDER.indexOf(partOf(target)) < rank)
    .map((target) => `src/${file} imports ${target}, but imports go ${ORDER.join(' > ')}`);
}

const faults = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && file !== EXEMPT)
  .flatMap(faultsOf);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
