import { readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { useWideVectors } from '#dist/cli/compiler.js';
import { Arena } from '#dist/runtime/arena.js';
import { describeMachine, type Machine } from '../machine.js';
import { ALGEBRA, PRODUCTS } from './algebra.js';
import { AUDIO } from './audio.js';
import type { Case, Cost } from './case.js';
import { CLUSTERING } from './clustering.js';
import { GAUSSIANS } from './gaussians.js';
import { LAYERS } from './layers.js';
import { timeOnce, timeRepeated } from './measure.js';
import { VOICE } from './voice.js';

interface Options {
  seconds: number;
  peers: boolean;
  save?: string;
  compare?: string;
}

interface Result extends Cost, Pick<Case, 'name' | 'operations' | 'items'> {
  plainSeconds?: number;
  peer?: Cost & { name: string };
}

interface Saved {
  machine: Machine;
  results: Result[];
}

useWideVectors();

const CASES = [...PRODUCTS, ...LAYERS, ...ALGEBRA, ...AUDIO, ...GAUSSIANS, ...VOICE, ...CLUSTERING];

async function run({ name, operations, items, once, prepare }: Case, options: Options): Promise<Result> {
  const { kernel, plain, peer } = prepare(Arena.create());
  const result: Result = { name, operations, items, seconds: 0 };
  if (once) {
    result.seconds = (await timeOnce(kernel)).seconds;
    // Of the whole process so far, so at least the job's own.
    result.peakBytes = 1024 * process.resourceUsage().maxRSS;
  } else
    [result.seconds, result.plainSeconds] = await timeRepeated(
      name,
      plain ? [kernel, plain] : [kernel],
      options.seconds,
    );
  if (!peer || !options.peers) return result;
  const cost = await peer.measure();
  if (!cost) console.log(`${peer.name} is left out: the python on the PATH lacks it, or there is none`);
  return { ...result, peer: cost && { name: peer.name, ...cost } };
}

const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
const rateOf = ({ operations, seconds }: Result): number => operations / seconds / 1e9;

function describePeer({ seconds, peakBytes, peer }: Result): string {
  if (!peer) return '';
  const memory = peakBytes && peer.peakBytes ? ` in ${rounded(peakBytes / peer.peakBytes)} of its memory` : '';
  return `${rounded(peer.seconds / seconds)} × ${peer.name}${memory}`;
}

function printTable({ machine, results }: Saved, earlier?: Saved): void {
  const best = Math.max(...results.filter(({ name }) => PRODUCTS.some((product) => product.name === name)).map(rateOf));
  const cells = (result: Result): string[] => {
    const { name, items, seconds, plainSeconds } = result;
    const before = earlier?.results.find((other) => other.name === name);
    return [
      name,
      rounded(1000 * seconds),
      rounded(rateOf(result)),
      `${Math.round((100 * rateOf(result)) / best)}%`,
      items ? `${rounded(items[0] / seconds / 1e6)} M ${items[1]}/s` : '',
      plainSeconds ? `${rounded(plainSeconds / seconds)} ×` : '',
      describePeer(result),
      ...(earlier ? [before ? `${rounded(before.seconds / seconds)} ×` : ''] : []),
    ];
  };
  const heading = ['Kernel', 'ms', 'GFLOP/s', 'Of best product', 'Rate', 'Against plain JS', 'Against peer'];
  const rows = [earlier ? [...heading, 'Against saved'] : heading, ...results.map(cells)];
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  rows.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  console.log(`\n${machine.cpu}, one of ${machine.cores} cores, ${machine.runtime}\n`);
  for (const row of rows) console.log(`| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`);
}

const command = new Command('npm run bench --')
  .description(
    'Times the kernels on one thread. The matrix products always run, since the others are set against them.',
  )
  .argument('[kernel...]', `only these: ${CASES.map(({ name }) => name).join(', ')}`)
  .option('--seconds <n>', 'time to spend on each function', Number, 1)
  .option('--no-peers', 'leave out OpenBLAS, librosa, fastcluster and ml-matrix')
  .option('--save <file>', 'write the results as JSON')
  .option('--compare <file>', 'show the speed against results saved earlier')
  .parse();
const options = command.opts<Options>();
const unknown = command.args.find((wanted) => !CASES.some(({ name }) => name === wanted));
if (unknown) command.error(`there is no kernel "${unknown}"; --help lists them`);
const earlier: Saved | undefined = options.compare ? JSON.parse(readFileSync(options.compare, 'utf8')) : undefined;

const saved: Saved = { machine: describeMachine(), results: [] };
for (const one of CASES) {
  if (command.args.length === 0 || command.args.includes(one.name) || PRODUCTS.includes(one))
    saved.results.push(await run(one, options));
}
printTable(saved, earlier);
if (options.save) writeFileSync(options.save, `${JSON.stringify(saved, null, 2)}\n`);
