"""Game packs: the TOML format, its reader, and the packs that ship with the site.

A pack is data. Nothing here runs code from it, opens a path that it names, or fetches a URL. The
`packs` app applies a pack to a campaign.
"""
