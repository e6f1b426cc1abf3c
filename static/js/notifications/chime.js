// A two-note chime, synthesized so that it needs no download.

const MUTED_KEY = "chime muted";
const LAST_UID_KEY = "chime last uid";
const FREQUENCIES_HZ = [784, 1175];
const NOTE_INTERVAL_SECONDS = 0.13;
const NOTE_SECONDS = 0.6;
const PEAK_GAIN = 0.15;

export const isChimeEnabled = () => !localStorage.getItem(MUTED_KEY);

/** @param {boolean} isEnabled */
export function setChimeEnabled(isEnabled) {
  localStorage.setItem(MUTED_KEY, isEnabled ? "" : "true");
}

/**
 * Play the chime, unless another tab has announced the notification `uid`.
 * @param {string} uid
 */
export function announceNotification(uid) {
  // Browsers block audio in a tab that has had no click or key press.
  if (!isChimeEnabled() || !navigator.userActivation?.hasBeenActive) return;
  if (localStorage.getItem(LAST_UID_KEY) === uid) return;
  localStorage.setItem(LAST_UID_KEY, uid);
  playChime();
}

export function playChime() {
  const audio = new AudioContext();
  const oscillators = FREQUENCIES_HZ.map((frequency, index) =>
    scheduleNote(audio, frequency, audio.currentTime + index * NOTE_INTERVAL_SECONDS),
  );
  oscillators.at(-1)?.addEventListener("ended", () => audio.close());
}

/**
 * @param {AudioContext} audio
 * @param {number} frequency
 * @param {number} startTime
 */
function scheduleNote(audio, frequency, startTime) {
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, startTime);
  envelope.gain.linearRampToValueAtTime(PEAK_GAIN, startTime + 0.01);
  envelope.gain.exponentialRampToValueAtTime(0.001, startTime + NOTE_SECONDS);
  const oscillator = new OscillatorNode(audio, { frequency });
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(startTime);
  oscillator.stop(startTime + NOTE_SECONDS);
  return oscillator;
}
