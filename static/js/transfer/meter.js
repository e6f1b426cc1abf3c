// The bar and the messages of `exports/progress.html`.
const TRIES = 6;
const START_TIMEOUT_MS = 20_000;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Refusal extends Error {}

// Every request of a transfer is safe to repeat, so a network that drops costs only a delay.
export async function ask(url, options) {
  for (let tried = 1; ; tried += 1) {
    try {
      const answer = await (await fetch(url, options)).json();
      if (answer.refusal) throw new Refusal(answer.refusal);
      return answer;
    } catch (fault) {
      if (fault instanceof Refusal || tried === TRIES) throw fault;
      await pause(1000 * tried);
    }
  }
}

export class Meter {
  constructor(within) {
    this.box = within.querySelector("[data-meter]");
    this.refusal = within.querySelector("[data-refusal]");
  }

  show(words, share = 0) {
    this.box.hidden = false;
    this.refusal.hidden = true;
    this.box.querySelector("progress").value = share;
    const status = this.box.querySelector("[role=status]");
    if (status.textContent !== words) status.textContent = words;
  }

  fail(fault) {
    this.box.hidden = true;
    this.refusal.hidden = false;
    this.refusal.textContent = fault instanceof Refusal ? fault.message : this.box.dataset.unreachable;
  }

  // Gives the job's last report.
  async follow(url) {
    const startDeadline = Date.now() + START_TIMEOUT_MS;
    let state = {};
    while (!state.done) {
      this.show(this.box.dataset.working, state.share);
      await pause(400);
      state = await ask(url);
      // A job has no state if its request failed before the view, or if the server's disk is full.
      const hasStarted = Object.keys(state).length > 0;
      if (!hasStarted && Date.now() > startDeadline) throw new Refusal(this.box.dataset.notStarted);
    }
    this.show(this.box.dataset.done, 1);
    return state;
  }
}
