import type { Command } from 'commander';
import type { DiarizationEvaluation, EvaluateOptions, Evaluation } from '../api/evaluate.js';
import { numeric } from './flags.js';
import { print } from './terminal.js';

export function addEval(program: Command): void {
  program
    .command('eval')
    .description('score a result against true labels, or a diarization against true turns')
    .argument('<result>', 'a result of `voicesort cluster` or `voicesort diarize`')
    .argument('<labels>', 'a path,speaker table, or RTTM')
    .option('--collar <seconds>', 'do not score this much time around each true boundary (default: 0)', numeric)
    .option('--json', 'print the scores as JSON')
    .action(async (result: string, labels: string, { json, collar }: EvaluateOptions & { json?: boolean }) => {
      const scores = await (await import('../api/evaluate.js')).evaluate(result, labels, { collar });
      if (json) await print(`${JSON.stringify(scores, null, 2)}\n`);
      else await print('clips' in scores ? formatScores(scores) : formatTurnScores(scores));
    });
}

function formatTurnScores(scores: DiarizationEvaluation): string {
  const { recordings, missing, unlabelled } = scores;
  const percent = (rate: number): string => `${(100 * rate).toFixed(2)}%`;
  return aligned(24, {
    'recordings scored': `${recordings}${missing > 0 ? `, of which ${missing} missing from the result` : ''}`,
    ...(unlabelled > 0 && { 'not scored': `${unlabelled} with no reference` }),
    'speech scored': `${scores.speech.toFixed(2)} s`,
    'diarization error rate': percent(scores.diarizationErrorRate),
    '  missed speech': percent(scores.missedSpeech),
    '  false alarm': percent(scores.falseAlarm),
    '  confusion': percent(scores.confusion),
    ...(recordings > 1 && { 'linked error rate': percent(scores.linkedErrorRate) }),
  });
}

export function formatScores(scores: Evaluation): string {
  const { skipped, unlabelled, missing } = scores;
  return aligned(21, {
    'clips scored': scores.clips,
    'not scored': `${skipped} skipped, ${unlabelled} with no label, ${missing} missing from the result`,
    speakers: `${scores.foundSpeakers} found, ${scores.trueSpeakers} true`,
    'adjusted Rand index': scores.adjustedRandIndex.toFixed(3),
    accuracy: scores.accuracy.toFixed(3),
    purity: scores.purity.toFixed(3),
    NMI: scores.nmi.toFixed(3),
    'B-cubed F': scores.bCubedF.toFixed(3),
    'Rand index': `${scores.randIndex} wrong pairs`,
  });
}

function aligned(width: number, lines: Record<string, string | number>): string {
  return Object.entries(lines)
    .map(([name, value]) => `${name.padEnd(width)}${value}\n`)
    .join('');
}
