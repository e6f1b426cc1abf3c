// The browser downloads each file by itself; this shows how far the packing has come.
import { Meter } from "./meter.js";

for (const section of document.querySelectorAll("section[data-progress]")) {
  const link = section.querySelector("a");
  const meter = new Meter(section);

  link.addEventListener("click", async (event) => {
    if (link.ariaDisabled) return event.preventDefault();
    const job = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const address = new URL(link.href);
    address.searchParams.set("job", job);
    link.href = address;
    link.ariaDisabled = "true";
    await meter.follow(section.dataset.progress.replace("JOB", job)).catch((fault) => meter.fail(fault));
    link.ariaDisabled = null;
  });
}
