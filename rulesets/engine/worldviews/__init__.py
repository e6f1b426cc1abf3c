"""One module per Worldview, each with `build_prism(mode, scale, full_moon)` and `MAX_SCALE`."""
