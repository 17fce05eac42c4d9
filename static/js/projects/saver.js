// Sends edits one save at a time, and follows other people's in between. A save has a number, and is sent
// again unchanged until it is answered, so the server knows a repeat. It knows nothing of the page: editor.js
// gives it edits and draws its replies.

const SETTLE_MS = 180;
const FOLLOW_EVERY_MS = 1000;
const GIVE_UP_MS = 20000;
const RETRY_MS = [1000, 2000, 4000, 8000];
// Sending the same again can't mend these.
const TURNED_DOWN = {
  400: "That couldn’t be read. Copy it, and reload the page.",
  413: "That is too much to send. Shorten what you pasted.",
};

// From the cookie, because signing in again in another tab changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

export function ask(address, options = {}) {
  // With HX-Request, a lapsed session gets a 403 and not the sign-in page.
  const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() };
  return fetch(address, { headers, signal: AbortSignal.timeout(GIVE_UP_MS), ...options });
}

export class Saver {
  // name -> { value, base, was, isCommand }, in the order they were made: not yet acknowledged.
  // `base` is the version that the page showed at the time, and `was` the text before the typing began.
  pending = new Map();
  // name -> the edit with a `message`, and for a conflict the version to overwrite: turned down.
  refused = new Map();
  // null, or the status of the last failed request (0: no answer).
  failure = null;
  // What the server said of it, such as that its disk is full.
  cause = "";
  // Sent with every request.
  query = {};

  #tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #turn = 0;
  #unanswered = null;
  #token = csrfToken();
  #failures = 0;
  #timer;
  #busy = false;
  #following = null;
  #redraw = false;
  // name -> base: given up, and still showing its own text until the page is redrawn.
  #dropped = new Map();
  #waiting = [];

  // `seen` is the version that the page's fields show, and `stamp` the state of the project around them.
  constructor({ address, seen, stamp }, { onReply, onChange }) {
    Object.assign(this, { address, seen: Number(seen), stamp, onReply, onChange });
    this.#after(FOLLOW_EVERY_MS);
  }

  get unsaved() {
    return this.pending.size + this.refused.size > 0;
  }

  // False while there is something to send, or the page's forms hold an earlier session's token.
  get settled() {
    return !this.pending.size && this.#token === csrfToken();
  }

  get state() {
    if (this.refused.size || (this.failure !== null && this.unsaved)) return "Not saved";
    if (this.failure !== null) return "Out of date";
    return this.pending.size || this.#dropped.size ? "Saving…" : "Saved";
  }

  holds(name) {
    return this.pending.has(name) || this.refused.has(name);
  }

  edit(name, value, was) {
    this.#queue(name, { value, was, base: this.#baseOf(name) });
  }

  // Removing an item makes the edits of its fields pointless.
  command(name, value) {
    const held = [...this.pending.keys(), ...this.refused.keys(), ...this.#dropped.keys()];
    const moot = held.filter((other) => other === name || `remove:${other}`.startsWith(`${name}.`));
    moot.forEach((other) => this.#forget(other));
    this.#queue(name, { value, base: Math.min(this.seen, ...moot.map((other) => this.#baseOf(other))), isCommand: true });
  }

  keepMine(name) {
    const refusal = this.refused.get(name);
    const { value, was, isCommand } = this.pending.get(name) ?? refusal;
    this.refused.delete(name);
    this.#queue(name, { value, was, isCommand, base: refusal.conflict });
  }

  drop(name) {
    this.#forget(name);
    this.redraw();
    this.onChange();
  }

  redraw() {
    this.#redraw = true;
    this.#following?.abort();
    this.#after(0);
  }

  // Resolves once the page is settled, or a request has failed.
  flush() {
    this.#after(0);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  // A field that holds its own text has not shown what was saved since.
  #baseOf(name) {
    return (this.pending.get(name) ?? this.refused.get(name))?.base ?? this.#dropped.get(name) ?? this.seen;
  }

  #forget(name) {
    this.#dropped.set(name, this.#baseOf(name));
    this.pending.delete(name);
    this.refused.delete(name);
  }

  #queue(name, edit) {
    this.pending.set(name, edit);
    this.#following?.abort();
    if (this.failure === null) this.#after(SETTLE_MS);
    this.onChange();
  }

  #after(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#step(), ms);
  }

  async #step() {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await (this.#unanswered || this.pending.size ? this.#send() : this.#follow());
    } finally {
      this.#busy = false;
      if (this.failure !== null) this.#after(RETRY_MS[this.#failures - 1] ?? RETRY_MS.at(-1));
      else if (this.pending.size) this.#after(SETTLE_MS);
      else this.#after(this.#redraw ? 0 : FOLLOW_EVERY_MS);
    }
    this.onChange();
    if (this.settled || this.failure !== null) this.#waiting.splice(0).forEach((resolve) => resolve());
  }

  // Gives the status, with the reply if there is one.
  async #request(query, options) {
    const token = csrfToken();
    let status = 0;
    let reply;
    let cause;
    try {
      const response = await ask(`${this.address}?${new URLSearchParams({ ...this.query, ...query })}`, options);
      if (response.status === 200) reply = await response.json();
      status = response.status;
      cause = response.headers.get("X-Failure");
    } catch {
      // Typing cut it short, which is no failure.
      if (this.#following?.signal.aborted) return {};
    }
    if (reply) this.#token = token;
    this.failure = reply || status === 204 ? null : status;
    this.cause = decodeURIComponent(cause ?? "");
    this.#failures = this.failure === null ? 0 : this.#failures + 1;
    return { status, reply };
  }

  // A command goes alone. Fields go together as far as they were typed over the same version.
  #nextSave() {
    const edits = [...this.pending];
    const [, first] = edits[0];
    const end = edits.findIndex(([, edit], place) => place && (first.isCommand || edit.isCommand || edit.base !== first.base));
    const batch = end < 0 ? edits : edits.slice(0, end);
    const body = new URLSearchParams({ base: first.base, seen: this.seen, tab: this.#tab, turn: ++this.#turn });
    for (const [name, { value, was }] of batch) {
      body.set(name, value);
      if (was !== undefined) body.set(`was:${name}`, was);
    }
    return { batch, body };
  }

  async #send() {
    const { batch, body } = (this.#unanswered ??= this.#nextSave());
    const { status, reply } = await this.#request({}, { method: "POST", body });
    if (!reply && !TURNED_DOWN[status]) return;
    this.#unanswered = this.failure = null;
    for (const [name, edit] of batch) {
      if (!this.pending.has(name)) continue;
      const isLatest = this.pending.get(name) === edit;
      const conflict = reply?.conflicts[name];
      const message = conflict ?? (isLatest && (reply ? reply.errors[name] : TURNED_DOWN[status]));
      if (isLatest) this.pending.delete(name);
      if (message) this.refused.set(name, { ...edit, message, conflict: conflict && reply.judged });
      else this.refused.delete(name);
    }
    if (reply) this.#show(reply);
  }

  async #follow() {
    const whole = this.#redraw || !this.settled;
    if (document.hidden && !whole) return;
    this.#redraw = false;
    const following = (this.#following = new AbortController());
    const signal = AbortSignal.any([following.signal, AbortSignal.timeout(GIVE_UP_MS)]);
    const { reply } = await this.#request({ seen: this.seen, tab: this.#tab, stamp: whole ? "" : this.stamp }, { signal });
    this.#following = null;
    if (reply) this.#show(reply);
    else this.#redraw ||= whole;
  }

  #show(reply) {
    this.onReply(reply);
    Object.assign(this, { seen: reply.version, stamp: reply.stamp });
    if (reply.whole) this.#dropped.clear();
  }
}
