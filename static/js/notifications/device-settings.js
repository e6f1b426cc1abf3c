// The switches of templates/notifications/device_settings.html.
import { isChimeEnabled, playChime, setChimeEnabled } from "./chime.js";
import { disablePush, enablePush, getPushState, isPushEnabled } from "./push.js";

class DeviceSettings extends HTMLElement {
  connectedCallback() {
    // The server does not know these settings, so a morph of the dialog must skip them.
    this.toggleAttribute("data-local-frozen", true);
    this.getSwitch("push").onchange = () => this.togglePush();
    this.getSwitch("chime").onchange = () => this.toggleChime();
    this.getSwitch("chime").checked = isChimeEnabled();
    this.showPushState(getPushState());
  }

  /** @param {"push" | "chime"} name */
  getSwitch(name) {
    return /** @type {HTMLInputElement} */ (this.querySelector(`[name=${name}]`));
  }

  async togglePush() {
    if (this.getSwitch("push").checked) {
      this.showPushState(await enablePush());
    } else {
      await disablePush();
      this.showPushState(getPushState());
    }
  }

  toggleChime() {
    const { checked } = this.getSwitch("chime");
    setChimeEnabled(checked);
    if (checked) playChime();
  }

  /** @param {import("./push.js").PushState} state */
  showPushState(state) {
    const pushSwitch = this.getSwitch("push");
    pushSwitch.checked = isPushEnabled();
    pushSwitch.disabled = state === "insecure" || state === "unsupported";
    for (const text of this.querySelectorAll("[data-state]")) {
      text.toggleAttribute("hidden", text.getAttribute("data-state") !== state);
    }
  }
}

customElements.define("device-settings", DeviceSettings);
