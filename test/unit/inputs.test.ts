import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cluster } from '../../src/index.js';
import { readInputs } from '../../src/inputs/inputs.js';
import { folderWith } from '../support/files.js';

const WAV = 'RIFF\0\0\0\0WAVEfmt ';

/** The clips of some inputs, with paths relative to the folder. */
async function clipsOf(at, ...inputs) {
  const { clips } = await readInputs(
    inputs.map((input) => at(input)),
    { lists: true },
  );
  return clips.map((clip) => ({ ...clip, path: relative(at(), clip.path) }));
}
const pathsOf = async (at, ...inputs) => (await clipsOf(at, ...inputs)).map(({ path }) => path);

describe('folders', () => {
  test('are walked for audio by name or content, past hidden files and other kinds', async () => {
    const at = folderWith({
      'a/one.WAV': '',
      'b/one.WAV': '',
      'b/deep/голос, "2" 声.flac': '',
      'b/misnamed.txt': WAV,
      'b/bare': WAV,
      'b/._one.wav': '',
      '.cache/two.wav': '',
      'notes.txt': 'a/one.WAV',
      'wide.txt': Buffer.from('\ufeffnotes', 'utf16le'),
    });
    expect(await pathsOf(at, '.')).toEqual([
      'a/one.WAV',
      'b/bare',
      'b/deep/голос, "2" 声.flac',
      'b/misnamed.txt',
      'b/one.WAV',
    ]);
  });

  test('yield video and rarer formats under any name, but no text that starts like them', async () => {
    const heads = {
      aac: '\xff\xf1\x50\x80',
      au: '.snd\0\0\0\x18',
      caf: 'caff\0\x01',
      eac3: '\vw\x01\x7f',
      'phone.dat': '\0\0\0\x1cftyp3gp4',
      'tv.ts': 'G@\0'.padEnd(188, '\xff').repeat(3),
      vob: '\0\0\x01\xba',
      wma: '0&\xb2u\x8ef',
    };
    const others = { 'code.ts': 'G'.repeat(600), 'words.txt': 'caffeine', photo: '\0\0\0\x18ftypheic' };
    const files = Object.entries({ ...heads, ...others }).map(([name, head]) => [name, Buffer.from(head, 'latin1')]);
    expect(await pathsOf(folderWith(Object.fromEntries(files)), '.')).toEqual(Object.keys(heads));
  });

  test('links are followed once, loops are not, and a broken link keeps its row', async () => {
    const at = folderWith({ 'set/real/a.wav': '', 'elsewhere/b.wav': '', 'neighbour.wav': '' });
    symlinkSync(at('set'), at('set/real/loop'));
    symlinkSync(at(), at('set/up'));
    symlinkSync(at('set/real'), at('set/alias'));
    symlinkSync(at('elsewhere'), at('set/more'));
    symlinkSync(at('set/real/a.wav'), at('set/same.wav'));
    symlinkSync(at('gone.wav'), at('set/broken.wav'));
    expect(await pathsOf(at, 'set')).toEqual(['set/broken.wav', 'set/more/b.wav', 'set/real/a.wav']);
  });

  test('a file named several times, in any order, is one clip', async () => {
    const at = folderWith({ 'a.wav': '', 'b.wav': '', 'list.txt': 'b.wav\n./a.wav\nb.wav' });
    expect(await pathsOf(at, 'b.wav', 'list.txt', '.', '*.wav')).toEqual(['a.wav', 'b.wav']);
  });

  test('a glob takes audio, and a name with brackets is no glob', async () => {
    const at = folderWith({ 'x/a.wav': '', 'x/a.txt': 'the words', 'y/take [1].wav': '' });
    expect(await pathsOf(at, 'x/**/*', 'y/take [1].wav')).toEqual(['x/a.wav', 'y/take [1].wav']);
  });

  test('parentheses in a glob are part of the name', async () => {
    const at = folderWith({ 'P (1)/a.wav': '', 'P 1/b.wav': '' });
    for (const pattern of ['P (1)/*.wav', '*(1)/*.wav']) expect(await pathsOf(at, pattern)).toEqual(['P (1)/a.wav']);
  });

  test.runIf(process.platform === 'linux')('names that are not UTF-8 each get a row with that cause', async () => {
    const at = folderWith();
    const latin1 = (name) => Buffer.concat([Buffer.from(at('/')), Buffer.from(name, 'latin1')]);
    mkdirSync(latin1('été'));
    for (const name of ['è.wav', 'é.wav', 'été/a.wav', 'à']) writeFileSync(latin1(name), WAV);
    writeFileSync(latin1('é.txt'), 'words');
    const audio = ['\ufffde8.wav', '\ufffde9.wav', '\ufffde9t\ufffde9'];
    expect(await pathsOf(at, '.')).toEqual(['\ufffde0', ...audio]);
    expect(await pathsOf(at, '**/*.wav')).toEqual(audio);
    expect(await pathsOf(at, '\ufffd.wav', '\ufffdt\ufffd/a.wav')).toEqual(audio);
    expect((await cluster(at(), { threads: 1 })).summary.reasons).toEqual({
      'its name is not UTF-8: rename it, as with convmv': 4,
    });
  });

  test('a lost recording keeps its row; a lost folder, an empty one or an empty glob is an error', async () => {
    const at = folderWith({ 'empty/notes.txt': '' });
    expect(await pathsOf(at, 'lost.wav')).toEqual(['lost.wav']);
    await expect(clipsOf(at, 'typo')).rejects.toThrow(/typo: no such file or folder/);
    await expect(clipsOf(at, 'empty')).rejects.toThrow(/found no audio in .*empty/);
    await expect(clipsOf(at, '*.wav')).rejects.toThrow(/nothing matches/);
  });
});

describe('lists', () => {
  const PARTS = [
    { path: 'in/a b.wav', start: 0, end: 1.5 },
    { path: 'in/a b.wav', start: 62.5, end: 70 },
  ];
  const TABLES = {
    'plain.csv': 'path,start,end\nin/a b.wav,0,1.5\nin/a b.wav,62.5,70\n',
    'windows.csv': '\ufeffPath,Start,End\r\nin\\a b.wav,0,1.5\r\n\r\n,,\r\nin\\a b.wav,62.5,70',
    'german.csv': 'sep=;\nPATH;START;END\nin/a b.wav;0;1,500\nin/a b.wav;62,5;70\n',
    'titled.csv':
      'Audio,,\nA 12" list,,\n\nFile name, Start (s), End (s)\n"in/a b.wav", 0, 1.5\nin/a b.wav , 1:02.5, 0:01:10\n',
    'joined.tsv': 'end\tpath\tstart\n1.5\tin/a b.wav\t0\nend\tpath\tstart\n70\tin/a b.wav\t62.5\n',
    'lengths.csv': 'path,start,duration\rin/a b.wav,0,1.5\rin/a b.wav,62.5,7.5\r',
    'onsets.csv': 'path,onset,offset\nin/a b.wav,0,1.5\nin/a b.wav,62.5,70',
    'raven.csv': 'path,Begin Time (s),End Time (s)\nin/a b.wav,0,1.5\nin/a b.wav,62.5,70',
    'camel.csv': 'path,startSeconds,endSeconds,start_ms\nin/a b.wav,0,1.5,0\nin/a b.wav,62.5,70,62500',
    'short.csv': 'path,start,dur\nin/a b.wav,0,1.5\nin/a b.wav,62.5,7.5',
    'nemo.json':
      '{"audio_filepath": "in/a b.wav", "offset": 0, "duration": 1.5}\n\n' +
      '{"duration": 7.5, "audio_filepath": "in/a b.wav", "offset": 62.5}\n',
  };
  test.each(Object.entries(TABLES))('%s gives the same clips', async (name, content) => {
    expect(await clipsOf(folderWith({ [name]: content }), name)).toEqual(PARTS);
  });

  test('text has a path on each line, relative to the list', async () => {
    const list = '\ufeff# the first week\r\n../a, b.wav\r\n\r\n"c.wav"\r\naudio\r\n';
    const at = folderWith({ 'lists/week': list });
    expect(await pathsOf(at, 'lists/week')).toEqual(['a, b.wav', 'lists/audio', 'lists/c.wav']);
  });

  test('`..` in a list under a linked folder leads where the system says', async () => {
    const at = folderWith({ 'real/lists/all.txt': '../a.wav' });
    symlinkSync(at('real/lists'), at('link'));
    expect(await pathsOf(at, 'link/all.txt')).toEqual(['real/a.wav']);
  });

  test.runIf(process.platform === 'linux')('a path finds its file however the accents are composed', async () => {
    const at = folderWith({ 'Zoe\u0308/Jos\u00e9.wav': '', 'list.txt': 'Zo\u00eb/Jose\u0301.wav' });
    expect(await pathsOf(at, 'list.txt')).toEqual(['Zoe\u0308/Jos\u00e9.wav']);
  });

  test('a NeMo duration with no offset is the whole of a file that is missing', async () => {
    const at = folderWith({ 'm.jsonl': '{"audio_filepath": "a.wav", "duration": 3.2}' });
    expect(await clipsOf(at, 'm.jsonl')).toEqual([{ path: 'a.wav' }]);
  });

  test.each([
    'path\tsentence\na.wav\t"He said\nb.wav\tbye"\n',
    'path\tsentence\na.wav\t"Hello," he said\n\nb.wav\tbye\n',
    '"client_id"\t"path"\n"1"\t"a.wav"\n"2"\t"b.wav"\n',
    'path\tsentence\na.wav\t"two\nlines"\nb.wav\t"a\ttab"\n',
  ])('the quotes in a TSV cost no row: %j', async (table) => {
    expect(await pathsOf(folderWith({ 'a.tsv': table }), 'a.tsv')).toEqual(['a.wav', 'b.wav']);
  });

  test('columns that only look like times are carried along', async () => {
    const at = folderWith({ 'a.csv': 'path,start_date,gender,endpoint,length\na.wav,2020-01-01,f,x,3' });
    const extra = { start_date: '2020-01-01', gender: 'f', endpoint: 'x', length: '3' };
    expect(await clipsOf(at, 'a.csv')).toEqual([{ path: 'a.wav', extra }]);
  });

  test('Common Voice has its audio in clips/ and bare quotes in its sentences', async () => {
    const table = 'client_id\tpath\tsentence\n1\ta.mp3\t"Come in\n2\tb.mp3\tsaid he."\n';
    const at = folderWith({ 'validated.tsv': table, 'clips/a.mp3': '' });
    expect(await pathsOf(at, 'validated.tsv')).toEqual(['clips/a.mp3', 'clips/b.mp3']);
  });

  test.each([
    ['a.csv', 'path,start\na.wav,1\nb.wav,soon', /a.csv, line 3: start "soon" is not a number/],
    ['a.csv', 'path,start\na.wav,-1', /line 2: start "-1"/],
    ['a.tsv', 'path\tstart\na.wav\t1,250', /line 2: start "1,250" can be read in two ways/],
    ['a.csv', 'path,channel\na.wav,0', /count from 1/],
    ['a.csv', 'path,start\nSmith, Ann.wav,1', /line 2: the row has more cells/],
    ['a.csv', 'path,start\n,1', /line 2: the path is empty/],
    ['a.csv', 'path,start\n"a.wav,1\n', /a.csv: Quote Not Closed/],
    ['a.csv', 'path,start_ms,end_ms\na.wav,0,900', /"start_ms"; give times in seconds/],
    ['a.csv', 'path,start,end_ms\na.wav,0,900', /cannot use the column "end_ms"/],
    ['a.csv', 'path,segStart,end\na.wav,1,2', /cannot use the column "segStart"/],
    ['a.csv', 'path,from,to\na.wav,1,2', /cannot use the column "from"/],
    ['a.csv', 'path,start,length\na.wav,1,2', /cannot use the column "length"/],
    ['a.jsonl', '{"path": "a.wav", "start_ms": 0, "end_ms": 900}', /line 1: cannot use the column "start_ms"/],
    ['a.csv', 'path,channel\na.wav,A', /channel "A" is not a channel number/],
    ['a.csv', 'Title\npath,start,note\na.wav,1,"x\r\ny"\n\nb.wav,soon,z', /line 6: start "soon"/],
    ['a.csv', 'Title\npath,note\na.wav,"x\ny"\nb.wav,"Hi," he said\nc.wav,z', /on line 5; put quotes around/],
    ['a.tsv', 'path\tsentence\na.wav\t"He said\nb.wav\nc.wav\tbye"', /line 2: a quote here takes in the rows below/],
    ['a.csv', 'path,Path\na.wav,b.wav', /two columns are headed "path"/],
    ['a.csv', 'a.wav,0,1', /no "path" column/],
    ['a.csv', Buffer.from('path\nJosé.wav', 'latin1'), /a.csv is not UTF-8/],
    ['a.txt', Buffer.from('\ufeffa.wav', 'utf16le'), /a.txt is not UTF-8/],
    ['a.txt', 'a.wav\0b.wav\0', /not -print0/],
    ['a.npz', 'PK', /one array in a .npy file/],
    ['a.xlsx', 'PK', /save it as CSV/],
    ['a.json', '[{"path": "a.wav"}]', /expected JSON Lines/],
    ['a.jsonl', '{"text": "a"}\n{"text": "b"}', /line 1: there is no "path" column/],
  ])('%s is refused with the cause: %j', async (name, content, message) => {
    await expect(clipsOf(folderWith({ [name]: content }), name)).rejects.toThrow(message);
  });
});

describe('a Kaldi folder', () => {
  test('has paths from the working directory, ids, and segments', async () => {
    const at = folderWith({ 'wav.scp': 'rec1 audio/a b.wav\r\n', segments: 'u2 rec1 2.5 -1 1\nu1 rec1 0 2.5\n' });
    const path = `${process.cwd()}/audio/a b.wav`;
    expect(await readInputs([at()], { lists: true })).toEqual({
      clips: [
        { path, id: 'u1', start: 0, end: 2.5, extra: { recording_id: 'rec1' } },
        { path, id: 'u2', start: 2.5, channel: 2, extra: { recording_id: 'rec1' } },
      ],
      tables: [at('wav.scp'), at('segments')],
      vectorFiles: [],
    });
  });

  test('says so when two ids name one stretch', async () => {
    const at = folderWith({ 'wav.scp': 'rec1 a.wav', segments: 'u1 rec1 0 2\nu2 rec1 0 2' });
    const notices = [];
    await readInputs([at()], { lists: true, onNotice: (notice) => notices.push(notice) });
    expect(notices).toEqual([expect.stringMatching(/get no row, such as "u2"/)]);
  });

  test.each([
    [{ 'wav.scp': 'rec1 sox a.flac -t wav - | \n' }, /line 1: "rec1" is a command/],
    [{ 'wav.scp': 'rec1 a.wav\nrec1 b.wav' }, /line 2: .* listed twice/],
    [{ 'wav.scp': 'rec1 a.wav', segments: 'u1 rec2 0 1' }, /segments, line 1: .*"rec2" is not in wav.scp/],
    [{ 'wav.scp': 'rec1 a.wav', segments: 'u1 rec1 0 1 A' }, /channel "A" is not a channel number/],
    [{ 'wav.scp': 'rec1 a.wav', segments: 'u1 rec1 0' }, /start and end in seconds/],
  ])('is refused with the cause: %j', async (files, message) => {
    await expect(readInputs([folderWith(files)()], { lists: true })).rejects.toThrow(message);
  });
});
