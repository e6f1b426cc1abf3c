// Posts, scenes, sheets and the timeline.
#import "theme.typ": *
#import "prose.typ": draw-aside

#let draw-secret-frame(body) = block(
  width: 100%, inset: 0.6em, radius: 3pt, stroke: secret-stroke, body,
)

#let draw-tag(node, body) = {
  let color = if "secret" in node.classes { secret } else { faint }
  h(0.2em)
  box(
    inset: (x: 4pt), outset: (y: 2.5pt), radius: 6pt, stroke: 0.4pt + color,
    text(size: 7.5pt, fill: color, style: "normal", weight: "regular", body),
  )
}

#let draw-handout(node, body) = pad(x: 5%, y: 0.6em, block(
  width: 100%, stroke: 0.5pt + edge, inset: 2pt, breakable: is-long(node),
  block(width: 100%, stroke: 0.3pt + edge, inset: 1.1em, text(size: 0.95em, body)),
))

#let draw-portrait(node, _) = if node.image != none {
  let picture = image(node.image.path, width: 30mm, height: 30mm, fit: "cover")
  center-block(below: 1.3em, sticky: true, box(radius: 50%, clip: true, picture))
}

// A grid keeps each chapter of a sheet whole in its column, which `columns` would not balance.
#let draw-sheet(node, chapters) = {
  set text(size: 0.95em)
  set par(justify: false, leading: 0.5em)
  grid(columns: (1fr, 1fr), column-gutter: 2em, row-gutter: 1.6em, ..chapters)
}

#let draw-timeline(_, entries) = {
  set par(justify: false)
  grid(
    columns: (1fr, 2fr),
    inset: (x: 1.1em, y: 0.7em),
    grid.vline(x: 1, stroke: 0.6pt + edge),
    ..entries.flatten(),
  )
}

#let draw-timeline-entry(_, (date, ..subject)) = (
  align(right, text(fill: gold, style: "italic", date)),
  place(dx: -1.1em - 3pt, dy: 0.5pt, draw-diamond(6pt)) + subject.join(),
)

#let draw-note(body) = center-block(text(size: 0.9em, fill: faint, body))

#let styles = (
  tag: draw-tag,
  eyebrow: (_, body) => block(sticky: true, below: 0.7em, format-label(body)),
  dateline: (_, body) => center-block(text(size: 0.92em, fill: faint, style: "italic", body)),
  world-date: (_, body) => center-block(text(fill: gold, style: "italic", body)),
  argument: (node, body) => pad(x: 6%, bottom: 1em, {
    set align(center) if "voice" in node.classes
    text(fill: faint, emph(body))
  }),
  setting: (_, body) => block(width: 100%, below: 1.2em, emph(body)),
  scene-truths: (_, body) => pad(x: 5%, draw-aside(text(size: 0.92em, body))),
  backstage: (_, body) => text(size: 0.92em, body),
  speaker: (_, body) => block(sticky: true, below: 0.5em, format-label(fill: gold, body)),
  speech: (_, body) => block(width: 100%, spacing: 1.2em, inset: (left: 1.6em), body),
  handout: draw-handout,
  note: (_, body) => draw-note(body),
  change: (_, body) => draw-note(body),
  reply: (_, body) => block(sticky: true, above: 1.4em, below: 0.6em, text(size: 0.85em, fill: faint, body)),
  correction: (_, body) => draw-aside(
    color: gold, fill: gold-soft, inset: 0.7em, align(left, text(size: 0.88em, body)),
  ),
  standings: (_, body) => body,
  portrait: draw-portrait,
)

#let container-styles = (
  sheet: draw-sheet, timeline: draw-timeline, timeline-entry: draw-timeline-entry,
)
