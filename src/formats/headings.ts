// What the headings of a table mean.

/** Each column's accepted headings, best first, in lower case and without punctuation or a unit of seconds. */
const HEADINGS = {
  path: 'path audiofilepath audiofilename filepath audiopath wavpath filename file audiofile wavfilename audio wav',
  speaker: 'speaker speakerid speakername spk spkid clientid label',
  start: 'start starttime begin begintime onset offset',
  end: 'end endtime stop stoptime',
  channel: 'channel',
  id: 'id uttid utteranceid',
  confidence: 'confidence',
  status: 'status',
  runnerUp: 'runnerup',
  duration: 'duration dur',
  speech: 'speech',
  overlap: 'overlap',
  possibleChanges: 'possiblechanges',
  bandwidth: 'bandwidth',
  localRecording: 'localrecording',
  localSpeaker: 'localspeaker',
  localPosterior: 'localposterior',
  row: 'row',
  fileStamp: 'filestamp',
};

/** Headings that seem to give a time, as lower-case words. Their unit or meaning is not sure enough to read them. */
const TIME_LIKE = {
  start: /\b(start|begin|onset)\b|^(start|begin).*(ms|milli|sample|frame|min)|^offset\b|^(from|[tx]min)$/,
  end: /\b(end|stop)\b|^(end|stop).*(ms|milli|sample|frame|min)|^offset\b|^(to|[tx]max)$/,
  duration: /^(dur|duration|len|length)(ms)?\b|^(n|num) (samples|frames)$/,
};

/** Days, and times in the file that a clip was cut from, such as `export` writes. */
const OTHER_TIME = /\b(date|year|source|src|orig|original)\b/;

export type Column = keyof typeof HEADINGS;

/** Where each column stands among the headings. */
export type Layout = Partial<Record<Column, number>>;

export function plainHeading(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/([ _([]+s|[ _([]*(secs?|seconds))[)\]"\s]*$/, '')
    .replace(/[\s_"'#.-]/g, '');
}

export function layoutOf(headings: readonly string[]): Layout {
  const plain = headings.map(plainHeading);
  const layout: Layout = {};
  for (const [column, accepted] of Object.entries(HEADINGS)) {
    const found = accepted.split(' ').find((heading) => plain.includes(heading));
    if (found) layout[column as Column] = plain.indexOf(found);
  }
  // An offset is where a clip starts, except after an onset.
  if (plain[layout.start ?? -1] === 'onset' && plain.includes('offset')) layout.end ??= plain.indexOf('offset');
  return layout;
}

/** Refuses headings that would be misread in silence. */
export function checkHeadings(headings: readonly string[], layout: Layout, required: readonly Column[]): void {
  const unused = headings.map((heading, at) => (Object.values(layout).includes(at) ? '' : heading));
  const rest = layoutOf(unused);
  for (const column of ['path', 'speaker', 'start', 'end', 'channel'] as const) {
    const [first, second] = [layout[column], rest[column]].map((at) => headings[at ?? -1]?.toLowerCase());
    if (first && first === second) throw new Error(`two columns are headed "${first}"; remove one`);
  }
  const hasStart = layout.start !== undefined;
  const hasEnd = layout.end !== undefined || (hasStart && layout.duration !== undefined);
  const lacking = hasStart ? [] : [TIME_LIKE.start];
  if (!hasEnd) lacking.push(TIME_LIKE.end);
  if (hasStart && !hasEnd) lacking.push(TIME_LIKE.duration);
  const time = unused.find((heading) => looksLike(heading, lacking));
  if (time) {
    throw new Error(
      `cannot use the column "${time}"; give times in seconds, under "start" and "end", or rename it if it is no time`,
    );
  }
  const missing = ['path' as const, ...required].find((column) => layout[column] === undefined);
  if (missing) throw new Error(`there is no "${missing}" column, only: ${headings.join(', ')}`);
}

/** Whether a column can stand beside those of a result without being taken for one of them. */
export function isCarried(heading: string): boolean {
  const [column] = Object.keys(layoutOf([heading]));
  // A result's own `speaker` outranks the other names for that column.
  if (column) return column === 'speaker' && plainHeading(heading) !== 'speaker';
  return heading !== '' && !heading.startsWith('voicesort=') && !looksLike(heading, [TIME_LIKE.start, TIME_LIKE.end]);
}

function looksLike(heading: string, times: RegExp[]): boolean {
  const words = wordsOf(heading);
  return !OTHER_TIME.test(words) && times.some((like) => like.test(words));
}

export function wordsOf(heading: string): string {
  return heading
    .replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, ' ')
    .trim()
    .toLowerCase();
}
