// Talking to the server. The token comes from the address's fragment, which a browser never sends to anyone.

sessionStorage.tab ??= String(Math.random());

/** Each tab has steps of its own to undo, and may be another person's. `coder` is null until one is named. */
export const identity = { tab: sessionStorage.tab, coder: sessionStorage.coder ?? null };

export function setCoder(name) {
  identity.coder = sessionStorage.coder = name;
}

export async function request(path, body) {
  const options = { headers: { Authorization: `Bearer ${location.hash.slice(1)}` } };
  if (body) Object.assign(options, { method: "POST", body: JSON.stringify({ ...identity, ...body }) });
  const response = await fetch(`api/${path}?tab=${identity.tab}`, options).catch(() => {
    throw new Error("The server does not answer. Start seedlex review again, and open the address that it prints.");
  });
  if (response.ok) return response.json();
  throw new Error(await response.text());
}

/** Runs tasks one after another. A failure cancels those that wait, since they built on it. */
export class Outbox {
  #tasks = [];
  #draining;

  constructor({ onChange, onFailure }) {
    Object.assign(this, { onChange, onFailure });
  }

  get busy() {
    return this.#tasks.length > 0;
  }

  /** Resolves once what was sent so far is done with. */
  settled() {
    return this.#draining;
  }

  send(task) {
    if (this.#tasks.push(task) === 1) this.#draining = this.#drain();
  }

  async #drain() {
    this.onChange();
    try {
      for (; this.busy; this.#tasks.shift()) await this.#tasks[0]();
    } catch (error) {
      await this.onFailure(error);
      this.#tasks = [];
    }
    this.onChange();
  }
}
