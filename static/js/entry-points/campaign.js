// The scripts of every page of a campaign.
import "./site.js";
import "../live/start.js";
import "../log/safety.js";
import "../log/title.js";
import "../time-zone-forms.js";
import "../finder/palette.js";
import "../links/suggest.js";
