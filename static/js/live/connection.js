// Keeps the page current: by socket when there is one, and by polling whenever there is not.
import { emit, liveUrl, params } from "./page.js";
import { patch } from "./patch.js";
import { readJsonWithProgress } from "./streaming.js";

const PING_EVERY = 10_000;
const PATIENCE = 4_000;
const POLL_EVERY = 1_500;
const CONNECT_RETRY_MS = 100;
const LONGEST_WAIT = 4_000;
const LONGEST_WAIT_WHILE_POLLING = 30_000;
// A restarted server is met by all its pages at once, and those that give up only add to the queue.
const PATIENCE_AFTER_A_REFUSAL = 120_000;

let socket = null;
let ready = false;
let failures = 0;
// The last socket was closed or turned away, which a dead network cannot do.
let refused = false;
let digests = document.body.dataset.digests;
let dialogKey = "";
let deadline, reconnection, nextPoll, polling;

export function start() {
  connect();
  setInterval(ping, PING_EVERY);
  addEventListener("online", wake);
  addEventListener("offline", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
}

/** Say something on the socket. False when there is none. */
export function say(message) {
  if (ready) socket.send(JSON.stringify(message));
  return ready;
}

/** Something seen but never stored: see `realtime/ephemeral_events.py`. */
export function gesture(name, fields) {
  say({ say: "gesture", name, fields: String(new URLSearchParams(fields)) });
}

/** Change the page's parameters. An empty value removes one. */
export function view(changes, { remember = true } = {}) {
  const url = new URL(location);
  for (const [name, value] of new URLSearchParams(changes)) {
    for (const held of [params, url.searchParams]) value ? held.set(name, value) : held.delete(name);
  }
  if (remember) history.replaceState(null, "", url);
  say({ say: "view", fields: String(params) }) || poll();
}

/** Make a dialog part of the subscription, or none if `key` is empty: see `realtime/dialogs.py`. */
export function subscribeToDialog(key) {
  if (key === dialogKey) return;
  dialogKey = key;
  say({ say: "dialog", name: key });
}

function connect() {
  clearTimeout(reconnection);
  // A socket reports no progress, so on a slow link only a poll can receive a large frame.
  if (polling) {
    reconnection = setTimeout(connect, CONNECT_RETRY_MS);
    return;
  }
  const asked = String(params);
  const url = new URL(`${liveUrl}?${asked}&language=${document.documentElement.lang}`, location);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onopen = () => {
    // The socket builds on these digests, so no poll may change the page from here on.
    stopPolling();
    socket.send(JSON.stringify({ say: "hello", fields: digests }));
  };
  socket.onmessage = ({ data }) => {
    clearTimeout(deadline);
    deadline = null;
    receive(JSON.parse(data));
    if (ready) return;
    [ready, failures] = [true, 0];
    showLost(false);
    if (asked !== String(params)) view({});
    if (dialogKey) say({ say: "dialog", name: dialogKey });
    emit(document, "live:connected");
  };
  socket.onclose = () => lose(true);
  expectAnswer();
}

/** A socket that died silently looks open: only a missing answer tells. */
export function expectAnswer() {
  const toConnect = refused ? PATIENCE_AFTER_A_REFUSAL : PATIENCE * (1 + Math.min(failures, 4));
  deadline ??= setTimeout(lose, ready ? PATIENCE : toConnect, false);
}

function ping() {
  if (!ready) return;
  socket.send("ping");
  expectAnswer();
}

function wake() {
  if (ready) return ping();
  [failures, refused] = [0, false];
  poll();
}

function lose(wasRefused) {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  clearTimeout(deadline);
  [socket, ready, deadline, refused] = [null, false, null, wasRefused];
  failures++;
  reconnectWithin(document.body.dataset.connection === "polling" ? LONGEST_WAIT_WHILE_POLLING : LONGEST_WAIT);
  emit(document, "live:disconnected");
  poll();
}

function reconnectWithin(longest) {
  clearTimeout(reconnection);
  // At random, to spread the pages out.
  reconnection = setTimeout(connect, Math.min(longest, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
}

function stopPolling() {
  clearTimeout(nextPoll);
  polling?.abort();
  polling = null;
}

export async function poll() {
  if (socket?.readyState === WebSocket.OPEN) return;
  stopPolling();
  const mine = (polling = new AbortController());
  let timeout;
  const restartTimeout = () => {
    clearTimeout(timeout);
    timeout = setTimeout(() => mine.abort(), PATIENCE);
  };
  restartTimeout();
  try {
    const response = await fetch(`${liveUrl}?${params}`, {
      headers: { Digests: digests, Dialog: dialogKey },
      redirect: "manual",
      signal: mine.signal,
    });
    // Signed out, or no longer seated: let the server say which.
    if (response.type === "opaqueredirect" || response.status === 404) {
      if (emit(document, "live:denied")) return location.reload();
      // The listener that prevented the reload has emptied the page, which waits as in an outage.
      digests = "";
      throw new Error(`Polling was denied with status ${response.status}.`);
    }
    const frame = await readJsonWithProgress(response, restartTimeout);
    if (polling !== mine) return;
    receive(frame);
    showLost(false);
  } catch {
    if (polling !== mine) return;
    showLost(true);
    // The server is down. The next socket will find it back, or else start the polling again.
    if (refused) return socket || reconnectWithin(LONGEST_WAIT);
  } finally {
    clearTimeout(timeout);
    if (polling === mine) polling = null;
  }
  nextPoll = setTimeout(poll, POLL_EVERY);
}

function receive(frame) {
  if (frame.changes) digests = String(new URLSearchParams(frame.digests ?? {}));
  if (frame.changes?.length) patch(frame.changes);
  if (frame.dialog) emit(document, "live:dialog", frame.dialog);
  if (frame.here) emit(document, "live:here", frame.here);
  if (frame.gesture) emit(document, `gesture:${frame.gesture}`, frame.detail);
  if (frame.answer) emit(document, "live:answer", frame.answer);
}

function showLost(lost) {
  document.getElementById("connection").hidden = !lost;
  document.body.dataset.connection = lost ? "lost" : ready ? "socket" : "polling";
}
