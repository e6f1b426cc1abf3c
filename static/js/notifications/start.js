// Entry point of the notification scripts, on every page of a signed-in user.
import "./device-settings.js";
import "./unread.js";
import { renewSubscription } from "./push.js";

// A failure is retried at the next page load.
renewSubscription().catch(() => {});
