// Lets a form with `data-send-time-zone` show and send a date in the browser's time zone.

const MILLISECONDS_PER_MINUTE = 60_000;

/**
 * Return `instant` in the format of a `datetime-local` input.
 * @param {Date} instant
 */
function formatLocalDateTime(instant) {
  const offsetMilliseconds = instant.getTimezoneOffset() * MILLISECONDS_PER_MINUTE;
  return new Date(instant.getTime() - offsetMilliseconds).toISOString().slice(0, 16);
}

function fillDateInputs() {
  for (const input of document.querySelectorAll("[data-send-time-zone] [data-instant]")) {
    if (input instanceof HTMLInputElement && input.dataset.instant) {
      input.defaultValue = formatLocalDateTime(new Date(input.dataset.instant));
    }
  }
}

/** @param {Event} event */
function appendTimeZone(event) {
  const form = event.target;
  if (!(event instanceof FormDataEvent && form instanceof HTMLFormElement)) return;
  if (form.matches("[data-send-time-zone]")) {
    event.formData.set("time_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
  }
}

document.addEventListener("dialog:shown", fillDateInputs);
document.addEventListener("formdata", appendTimeZone);
