// The cover, the contents, the chapters and their running heads.
#import "theme.typ": *
#import "dice.typ": draw-face

#let opening-offset = 20mm

#let draw-cover(volume, _, body) = page(
  fill: ink, header: none, footer: none, margin: 26mm,
  background: rect(
    width: 100% - 22mm, height: 100% - 22mm, inset: 3pt, stroke: 0.9pt + gold-on-ink,
    rect(width: 100%, height: 100%, stroke: 0.3pt + gold-on-ink),
  ),
  {
    set text(fill: ground, size: 13pt)
    v(2fr)
    center-block(body)
    if volume != "" { center-block(above: 3em, format-label(fill: gold-on-ink, volume)) }
    v(3fr)
    center-block(for (face, angle) in (("p2", -14deg), ("p6", 4deg), ("p4", 17deg)) {
      let fill = if face == "p6" { gold-on-ink }
      let color = if face == "p6" { ink } else { gold-on-ink }
      let die = draw-face((face,), none, 26pt, fill, 0.9pt + gold-on-ink, color)
      box(inset: (x: 6pt), rotate(angle, die))
    })
    v(6mm)
  },
)

#let draw-opening(body) = center-block(below: 2.2em, sticky: true, breakable: false, {
  body
  block(above: 1.4em, draw-ornament())
})

#let start-chapter() = {
  pagebreak(weak: true)
  v(opening-offset)
}

#let draw-contents(node, _) = {
  start-chapter()
  draw-opening(heading(outlined: false, bookmarked: true, node.title))
  show outline.entry: set par(justify: false)
  show outline.entry.where(level: 1): set block(above: 1.25em)
  show outline.entry.where(level: 1): set text(weight: "semibold")
  show outline.entry.where(level: 2): set text(size: 0.95em)
  set outline.entry(fill: pad(x: 0.3em, repeat(gap: 0.35em, text(fill: edge, weight: "regular")[.])))
  outline(title: none, depth: 2, indent: 1.2em)
}

#let draw-chapter(node, body) = {
  start-chapter()
  build-anchor(node)
  body
}

// The entries of one part, such as the journal's pages, follow each other under its title.
#let draw-part-entry(node, body) = {
  if node.is-first {
    start-chapter()
    draw-opening(heading(node.part))
  }
  v(2.2em, weak: true)
  build-anchor(node)
  body
  v(3.4em, weak: true)
}

#let draw-running-head(book-title) = context {
  let page-number = here().page()
  let chapters = query(heading.where(level: 1))
  let chapter = chapters.rev().find(each => each.location().page() <= page-number)
  if chapter == none or chapter.location().page() == page-number { return }
  let title = if calc.even(page-number) { book-title } else { chapter.body }
  center-block(format-label(title))
}

#let draw-page-number() = context center-block(text(size: 0.9em, fill: faint, counter(page).display()))

#let styles = (
  cover-opening: (_, body) => block(below: 2.4em, width: 100%, {
    body
    block(above: 2.2em, draw-ornament(fill: gold-on-ink, length: 22mm))
  }),
  cover-eyebrow: (_, body) => block(below: 2em, format-label(fill: gold-on-ink, size: 1.15em, body)),
  cover-title: (_, body) => par(leading: 0.4em, text(size: 34pt, body)),
  cover-dateline: (_, body) => block(above: 1.6em, text(size: 0.85em, fill: gold-on-ink, emph(body))),
  heroes: (_, body) => block(body),
  contents: draw-contents,
  chapter: draw-chapter,
  part-entry: draw-part-entry,
  opening: (_, body) => draw-opening(body),
  title: (_, body) => heading(body),
  entry-opening: (_, body) => center-block(below: 1.5em, sticky: true, breakable: false, body),
  entry-title: (_, body) => heading(level: 2, body),
  scene: (_, body) => parbreak() + body + parbreak(),
  scene-title: (_, body) => heading(level: 2, body),
  subtitle: (_, body) => heading(level: 2, outlined: false, body),
  colophon: (_, body) => {
    v(3em)
    v(1fr)
    center-block(text(size: 0.85em, fill: faint, body))
  },
)
