// A linkage tree as an SVG picture, with the root on the left and one colour per speaker.
import type { LinkageMatrix } from './clustering/linkage-matrix.js';

export interface Leaf {
  label: string;
  speaker: string;
}

const [MARGIN, AXIS, TREE_WIDTH, LINE, LETTER] = [24, 28, 640, 14, 6.6];
/** A larger tree is drawn without labels, in the height that this many would take. */
const MOST_LABELS = 1000;
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#b8860b', '#56b4e9'];
const TRUNK = '#777';

const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\ufffe\uffff]/gu, '?').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The leaves from top to bottom, as in SciPy's `leaves_list`. */
function leafOrder(linkage: LinkageMatrix, count: number): number[] {
  const order: number[] = [];
  const stack = count > 0 ? [2 * count - 2] : [];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node < count) order.push(node);
    else stack.push(linkage[node - count][1], linkage[node - count][0]);
  }
  return order;
}

export function* dendrogram(linkage: LinkageMatrix, leaves: readonly Leaf[]): Generator<string> {
  const order = leafOrder(linkage, leaves.length);
  const step = LINE * Math.min(1, MOST_LABELS / leaves.length);
  const texts = leaves.length > MOST_LABELS ? [] : leaves.map(({ speaker, label }) => `${speaker} · ${label}`);
  const top = linkage.at(-1)?.[2] || 1;
  const xOf = (height: number): number => Number((MARGIN + TREE_WIDTH * (1 - height / top)).toFixed(1));
  const colours = new Map<string, string>();
  const nodes: { x: number; y: number; speaker?: string }[] = new Array(leaves.length);
  for (const [place, leaf] of order.entries()) {
    const { speaker } = leaves[leaf];
    if (!colours.has(speaker)) colours.set(speaker, COLOURS[colours.size % COLOURS.length]);
    nodes[leaf] = { x: xOf(0), y: MARGIN + AXIS + place * step, speaker };
  }
  const width = Math.ceil(xOf(0) + MARGIN + LETTER * Math.max(0, ...texts.map(({ length }) => length)));
  const height = Math.ceil(2 * MARGIN + AXIS + leaves.length * step);
  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="monospace" font-size="11">\n`;
  yield `<title>The linkage tree of ${leaves.length} clips</title>\n<rect width="100%" height="100%" fill="#fff"/>\n`;
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const x = xOf(share * top);
    yield `<path d="M${x} ${MARGIN + 6}V${height - MARGIN}" stroke="#e4e4e4"/>`;
    yield `<text x="${x}" y="${MARGIN}" text-anchor="middle">${Number((share * top).toPrecision(3))}</text>\n`;
  }
  for (const [first, second, level] of linkage) {
    const [a, b] = [nodes[first], nodes[second]];
    const node = { x: xOf(level), y: (a.y + b.y) / 2, speaker: a.speaker === b.speaker ? a.speaker : undefined };
    const colour = node.speaker === undefined ? TRUNK : colours.get(node.speaker);
    yield `<path d="M${a.x} ${a.y.toFixed(1)}H${node.x}V${b.y.toFixed(1)}H${b.x}" fill="none" stroke="${colour}"/>\n`;
    nodes.push(node);
  }
  for (const [leaf, text] of texts.entries()) {
    const { x, y } = nodes[leaf];
    yield `<text x="${x + 4}" y="${y + 4}" fill="${colours.get(leaves[leaf].speaker)}">${escaped(text)}</text>\n`;
  }
  yield '</svg>\n';
}
