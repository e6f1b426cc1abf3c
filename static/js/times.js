// Pieces carry times in UTC, so that they are the same for everyone. Show them in the reader's zone.
const language = document.documentElement.lang;
const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
const formats = {
  time: new Intl.DateTimeFormat(locale, { timeStyle: "short" }),
  date: new Intl.DateTimeFormat(locale, { dateStyle: "long" }),
  weekday: new Intl.DateTimeFormat(locale, { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" }),
  zoned: new Intl.DateTimeFormat(locale, { weekday: "long", day: "numeric", month: "long", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" }),
  full: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }),
};

export function localiseTimes(root) {
  const today = new Date().toDateString();
  for (const time of root.querySelectorAll("time[data-style]:not([title])")) {
    const moment = new Date(time.dateTime);
    const auto = moment.toDateString() === today ? formats.time : formats.full;
    time.textContent = (formats[time.dataset.style] ?? auto).format(moment);
    time.title = formats.full.format(moment);
  }
}
