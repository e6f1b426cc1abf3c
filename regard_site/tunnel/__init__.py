"""`regard serve --share`: a Cloudflare quick tunnel to this server."""
