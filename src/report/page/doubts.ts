// What is left to decide: the findings of an audit, then the doubtful clips.
import type { FindingData, ReportData } from '../data.js';
import { type Clip, type Model, type Speaker, survivor } from './model.js';

export interface Doubt {
  /** The same for as long as the page is open. */
  id: number;
  finding?: FindingData;
  speaker: Speaker;
  /** Unset where the doubt is about the whole speaker. */
  clip?: Clip;
  /** Whose the clip may be, or who may be the same person. */
  other?: Speaker;
  twin?: Clip;
}

/** Beyond this many seconds a wrong clip does no more harm. */
const LONG = 10;

/** A clip is worth a listen if it is likely to be wrong, and long enough to matter and to be judged by ear. */
const worth = ({ confidence, speech }: Clip): number => (1 - confidence) * Math.sqrt(Math.min(LONG, speech || LONG));

export function doubtsOf({ findings }: ReportData, model: Model): Doubt[] {
  const open = findings.flatMap((finding, i) => openFinding(model, finding, -1 - i) ?? []);
  const asked = new Set(open.map(({ clip }) => clip));
  const clips = model.clips.filter((clip) => clip.doubtful && !asked.has(clip)).sort((a, b) => worth(b) - worth(a));
  return open.concat(
    clips.map((clip) => ({ id: clip.index, clip, speaker: clip.speaker as Speaker, other: alive(clip.runnerUp) })),
  );
}

function alive(speaker?: Speaker): Speaker | undefined {
  return speaker && survivor(speaker).clips.length > 0 ? survivor(speaker) : undefined;
}

function openFinding({ clips, everyone, dismissed }: Model, finding: FindingData, id: number): Doubt | undefined {
  const [clip, twin]: (Clip | undefined)[] = [clips[finding.clip], clips[finding.otherClip]];
  const speaker = clip ? clip.speaker : alive(everyone[finding.speaker]);
  if (!speaker || dismissed.has(finding.key)) return undefined;
  const other = alive(everyone[finding.otherSpeaker]);
  const answered = {
    'wrong-name': clip?.checked || other === speaker,
    // A split dismisses it.
    'shared-name': false,
    'same-person': finding.otherSpeaker >= 0 && (!other || other === speaker),
    duplicate: twin?.former,
    'in-several-tables': false,
  }[finding.finding];
  return answered ? undefined : { id, finding, speaker, clip, other: other === speaker ? undefined : other, twin };
}
