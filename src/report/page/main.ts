import { Actions } from './actions.js';
import { Detail } from './detail.js';
import { byId, tell } from './dom.js';
import { showHistory, showSummary, showTabs, showTicked } from './frame.js';
import { handleKeys, ignoreSecondClicks } from './keys.js';
import { VoiceMap } from './map.js';
import type { Clip } from './model.js';
import { close } from './picker.js';
import { nowPlaying, onProgress, stop } from './player.js';
import { Questions } from './questions.js';
import { Queue } from './queue.js';
import { Session } from './session.js';
import { showSkipped } from './skipped.js';
import { showSpeakerList } from './speaker-list.js';
import { Timeline } from './timeline.js';

const session = new Session(JSON.parse(byId('data').textContent));
const actions = new Actions(session);
const page = { session, actions, ask: new Questions(session, actions) };
const queue = new Queue(page);

// A clip stops when it is left out. One that was out already plays on.
let heard: Clip | undefined;
onProgress(() => {
  const clip = nowPlaying()?.clip;
  heard = clip?.speaker && clip;
});
session.watch(() => heard && !heard.speaker && stop());

showTabs(page, queue);
showSummary(page, queue);
showHistory(page);
showTicked(page);
showSpeakerList(session);
showSkipped(page);
for (const view of [new Detail(page), new VoiceMap(session), new Timeline(page), queue])
  session.watch(() => view.draw());
if (session.history.carried) tell(`${session.history.toUndo?.says}. Undo drops them.`);

handleKeys(page, queue);
ignoreSecondClicks();
byId('help-open').onclick = () => byId<HTMLDialogElement>('help').showModal();
for (const dialog of document.querySelectorAll('dialog')) {
  dialog.querySelector('.cancel')?.addEventListener('click', () => close(dialog));
}
