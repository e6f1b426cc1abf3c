"""A state machine that runs every command, and checks who receives each piece of user text.

Each text is a unique marker, and so is each image. `model` and `entities` say who may read it. They
follow the manual, and call none of the product's visibility code. `rules` has one function per
command, which sends it by HTTP and updates the model.

The viewers are a GM, two players, a spectator, a seat that joins late, a GM who views as another
seat, the public and Discord. Roles change, and seats leave, return and get new holders.

A marker is *allowed* to those who may read its source now. Once it has been quoted (in a Bet, a
speaker's name, a resolution's events, a drafted recap), it is also allowed to each seat that could
read it at any time since. That never applies to the public or to Discord. A replaced marker is
allowed to those who may read its source now, if they are in a label that it had, or that a quote of
it had. A marker is *required* on its home surface, for everyone who may read its source now, until
it is replaced or removed.

A sequence starts from the mid-game state of `seeding`, whose hidden scenes, resolutions, characters
and pages are each requested for an excluded viewer. After each step, the machine checks:

- the command's response, and each new Discord message. It pings only seats that gave their id, and
  its subject is table-wide;
- every frame sent to each viewer's table, and to one other live page, which changes regularly;
- every frame sent to an open stream overlay, which reads as all seats do, and closes when revoked;
- the home surface of the object that the step touched, for one random viewer: no marker that is not
  allowed, and every marker that is required, with the file of each image;
- that surface, or a dialog, for one viewer who cannot read the object. No dialog of a hidden
  resolution may open;
- on every fourth step, each queued push message and e-mail, and the inbox of one recipient;
- the API's resource for that object; on every fourth step, each seat's event stream; and the API's
  response to every twentieth command, which is then rolled back;
- on every second step, one random surface of `surfaces`, for one random viewer.

After the last step, the sweep checks:

- the campaign export of every viewer who is not a GM;
- one URL of every surface, each for a random viewer who is not a GM;
- every published page, and a sample of `SWEEP_HOME_COUNT` home surfaces.

`test_coverage` fails for a command, page, dialog or URL that has no rule, surface or exemption.
`removed_filters` checks that the machine finds a leak when a selector has no filter.
`make test-confidentiality` starts a long run: see the Makefile.
"""
