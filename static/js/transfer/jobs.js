// Posts a form that starts a job on the server, and shows the job's progress.
import { ask, Meter } from "./meter.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} url
 * @param {Record<string, string | Blob>} fields
 * @returns {Promise<Record<string, string>>}
 */
export function postForm(form, url, fields = {}) {
  const body = new FormData(form);
  // A campaign's page has its token outside the content, which must be the same at each request.
  if (document.body.dataset.csrf) body.set("csrfmiddlewaretoken", document.body.dataset.csrf);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return ask(url, { method: "POST", body });
}

/**
 * Open the page that the job leads to, or show its error. Does nothing while `form` is busy.
 * @param {HTMLFormElement} form
 * @param {(meter: Meter) => Promise<string>} startJob Returns the URL of the job's progress.
 */
export async function runJob(form, startJob) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const meter = new Meter(form);
  try {
    const state = /** @type {{ go: string }} */ (await meter.follow(await startJob(meter)));
    location.assign(state.go);
  } catch (error) {
    meter.fail(error);
  }
  form.ariaBusy = null;
}

/**
 * The form's buttons are rendered disabled, because only this handler can submit it.
 * @param {HTMLFormElement} form
 */
export function runJobOnSubmit(form) {
  for (const button of form.querySelectorAll("button")) button.disabled = false;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
    runJob(form, async () => (await postForm(form, form.action, { job })).progress);
  });
}
