// The scripts of every page.
import "../site.js";
import "../definitions.js";
