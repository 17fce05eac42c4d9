// Sends edits one request at a time, so that an older reply can never win, and follows other people's
// edits in between. It knows nothing of the page: editor.js gives it edits and draws its replies.

const SETTLE_MS = 180;
const FOLLOW_EVERY_MS = 1000;
const GIVE_UP_MS = 20000;
const RETRY_MS = [1000, 2000, 4000, 8000];

export function get(address, signal = AbortSignal.timeout(GIVE_UP_MS)) {
  // With this header a lapsed session gets a 403, and not the sign-in page.
  return fetch(address, { headers: { "HX-Request": "true" }, signal });
}

export class Saver {
  // name -> { value, base }: typed, and not yet acknowledged.
  pending = new Map();
  // name -> { message, base, conflict }: typed, and turned down.
  refused = new Map();
  // null, or the status of the last failed save (0: no answer).
  failure = null;

  #tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #turn = 0;
  #failures = 0;
  #timer;
  #sending = false;
  #following = null;
  #redraw = false;
  #waiting = [];

  // `seen` is the version that the page's fields show.
  constructor(address, seen, { onReply, onChange }) {
    Object.assign(this, { address, seen, onReply, onChange });
    this.#after(FOLLOW_EVERY_MS);
  }

  // `base` is the version that this field showed when the typing began.
  edit(name, value, base = this.seen) {
    const earlier = this.pending.get(name) ?? this.refused.get(name);
    this.pending.set(name, { value, base: earlier?.base ?? base });
    this.#following?.abort();
    if (this.failure === null) this.#after(SETTLE_MS);
    this.onChange();
  }

  keepMine(name, value) {
    const base = this.refused.get(name).conflict;
    this.refused.delete(name);
    this.edit(name, value, base);
  }

  drop(name) {
    this.pending.delete(name);
    this.refused.delete(name);
    this.redraw();
    this.onChange();
  }

  redraw() {
    this.#redraw = true;
    this.#after(0);
  }

  // Resolves once everything typed has been answered, or a save has failed.
  flush() {
    this.#after(0);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #after(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#step(), ms);
  }

  async #step() {
    if (this.#sending || this.#following) return;
    if (this.pending.size) await this.#send();
    else if (!this.#waiting.length) await this.#follow();
    if (!this.pending.size || this.failure !== null) this.#waiting.splice(0).forEach((resolve) => resolve());
    if (this.failure !== null) this.#after(RETRY_MS[this.#failures - 1] ?? RETRY_MS.at(-1));
    else if (this.pending.size) this.#after(SETTLE_MS);
    else this.#after(this.#redraw ? 0 : FOLLOW_EVERY_MS);
  }

  async #send() {
    const base = Math.min(...[...this.pending.values()].map((edit) => edit.base));
    const batch = [...this.pending].filter(([, edit]) => edit.base === base);
    const body = new URLSearchParams({ base, seen: this.seen, tab: this.#tab, turn: ++this.#turn });
    for (const [name, edit] of batch) body.set(name, edit.value);
    this.#sending = true;
    let response, reply;
    try {
      // The token comes from the cookie, because signing in again in another tab changes it.
      const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
      const headers = { "HX-Request": "true", "X-CSRFToken": token };
      response = await fetch(this.address, { method: "POST", body, headers, signal: AbortSignal.timeout(GIVE_UP_MS) });
      if (response.ok) reply = await response.json();
    } catch {
      response = null;
    }
    this.#sending = false;
    this.failure = reply ? null : (response?.status ?? 0);
    this.#failures = reply ? 0 : this.#failures + 1;
    if (reply) this.#acknowledge(batch, reply);
    this.onChange();
  }

  #acknowledge(batch, reply) {
    for (const [name, edit] of batch) {
      const superseded = this.pending.get(name) !== edit;
      const conflict = reply.conflicts[name] && reply.version;
      const message = reply.conflicts[name] ?? (superseded ? null : reply.errors[name]);
      if (!superseded) this.pending.delete(name);
      if (message) this.refused.set(name, { message, base: edit.base, conflict });
      else this.refused.delete(name);
    }
    if (reply.whole || !reply.behind) this.#show(reply);
    else {
      this.onReply(reply);
      this.#redraw = true;
    }
  }

  #show(reply) {
    this.onReply(reply);
    this.seen = reply.version;
  }

  async #follow() {
    const seen = this.#redraw ? "" : this.seen;
    this.#redraw = false;
    if (document.hidden && seen) return;
    const following = (this.#following = new AbortController());
    try {
      const signal = AbortSignal.any([following.signal, AbortSignal.timeout(GIVE_UP_MS)]);
      const response = await get(`${this.address}?seen=${seen}`, signal);
      if (response.status === 200) this.#show(await response.json());
    } catch {
      // Typing cut it short, or the connection dropped. A later round asks again.
      if (following.signal.aborted && !seen) this.#redraw = true;
    }
    this.#following = null;
  }
}
