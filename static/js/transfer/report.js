// Shares, hides or undoes an import from its report.
import { runJobOnSubmit } from "./jobs.js";

for (const form of document.querySelectorAll("form")) {
  if ("progress" in form.dataset) runJobOnSubmit(form);
}
