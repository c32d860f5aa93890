// Puts fitted values where the product reads them.
import { readFileSync, writeFileSync } from 'node:fs';
import type { Calibration } from '#dist/embedding/embedder.js';
import { cardFile, cardOf } from '#dist/embedding/models.js';

const rounded = (values: Record<string, number>): Record<string, number> =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Number(value.toPrecision(3))]));

/** Sets numbers in an object literal of a source file. A key such as `first.share` is the path to one. */
export function writeConstants(file: string, name: string, values: Record<string, number>): void {
  let text = readFileSync(file, 'utf8');
  for (const [key, value] of Object.entries(rounded(values))) {
    const path = [`const ${name}`, ...key.split('.').map((part) => `\\b${part}: `)].join('[^]*?');
    text = text.replace(new RegExp(`(${path})-?[\\d.]+`), (_, before) => `${before}${value}`);
  }
  writeFileSync(file, text);
}

export function writeCalibration(model: string, field: keyof Calibration, values: Record<string, number>): void {
  const card = cardOf(model);
  const calibration = { ...card.calibration, [field]: rounded(values) };
  writeFileSync(cardFile(model), `${JSON.stringify({ ...card, calibration }, null, 2)}\n`);
}
