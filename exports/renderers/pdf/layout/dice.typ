// Dice and resolution cards. A die that scores is filled, and one that does not is hollow.
#import "theme.typ": *

#let die-size = 13pt
#let corner-pips = ((0, 0), (2, 0), (0, 2), (2, 2))
#let pips-by-class = (
  p1: ((1, 1),),
  p2: ((2, 0), (0, 2)),
  p3: ((2, 0), (1, 1), (0, 2)),
  p4: corner-pips,
  p5: (..corner-pips, (1, 1)),
  p6: (..corner-pips, (0, 1), (2, 1)),
)
// Vertices in percent of the die's size, as in static/css/dice.css.
#let vertices-by-class = (
  d4: ((50, -8), (108, 100), (-8, 100)),
  d8: ((50, 0), (95, 25), (95, 75), (50, 100), (5, 75), (5, 25)),
  d10: ((50, 0), (100, 40), (100, 65), (50, 100), (0, 65), (0, 40)),
  d12: ((50, 0), (100, 38), (82, 100), (18, 100), (0, 38)),
  d20: ((25, 4), (75, 4), (100, 50), (75, 96), (25, 96), (0, 50)),
)

#let draw-face(classes, numeral, size, fill, stroke, color) = {
  let shape = classes.find(name => name in vertices-by-class)
  let face = classes.find(name => name in pips-by-class)
  box(width: size, height: size, {
    if shape == none {
      place(rect(width: size, height: size, radius: 20%, fill: fill, stroke: stroke))
    } else {
      let vertices = vertices-by-class.at(shape).map(((x, y)) => (size * x / 100, size * y / 100))
      place(polygon(fill: fill, stroke: stroke, ..vertices))
    }
    if face == none {
      set text(size: size * 0.58, fill: color, weight: "bold", number-type: "lining")
      place(center + horizon, dy: if shape == "d4" { size * 0.17 } else { 0pt }, numeral)
    } else {
      for (column, row) in pips-by-class.at(face) {
        let pip = circle(radius: size * 0.09, fill: color)
        place(dx: size * (0.17 + 0.24 * column), dy: size * (0.17 + 0.24 * row), pip)
      }
    }
    if "gone" in classes {
      place(line(start: (0pt, size), end: (size, 0pt), stroke: 0.9pt + danger))
    }
  })
}

#let draw-die(node, body) = {
  let (classes, color) = (node.classes, get-side-color(node))
  let appearance = if "on" in classes {
    (color, 0.6pt + color, white)
  } else if "sum" in classes {
    (get-side-tint(node), 0.6pt + color, color)
  } else if "down" in classes {
    (white, secret-stroke, secret)
  } else if "lent" in classes {
    (none, (paint: edge, thickness: 0.6pt, dash: "dotted"), faint)
  } else {
    (white, 0.6pt + edge, faint)
  }
  let size = if "old" in classes or "lent" in classes { die-size * 0.72 } else { die-size }
  let face = draw-face(classes, if "down" in classes [?] else { body }, size, ..appearance)
  box(inset: (x: 1.2pt), baseline: (size - die-size) / 2, face)
}

#let draw-ring(node, body) = {
  let is-void = "broken" in node.classes or "renounced" in node.classes
  let color = if is-void { edge } else { gold }
  let caption = text(size: 6.5pt, fill: color, weight: "semibold", node.caption)
  box(inset: (x: 1.5pt), baseline: 9.5pt, box(
    stroke: (paint: color, thickness: 0.7pt, dash: if is-void { "dotted" } else { "solid" }),
    radius: 4pt,
    inset: (x: 2pt, y: 2.5pt),
    grid(align: center, row-gutter: 2.7pt, body, caption),
  ))
}

#let draw-card(node, body) = block(
  width: 100%, above: 1.7em, below: 1.7em, inset: (y: 0.9em),
  stroke: (y: 0.5pt + if "quick" in node.classes { rule } else { edge }),
  breakable: is-long(node),
  {
    set text(size: 0.88em)
    set par(justify: false, leading: 0.5em, spacing: 0.65em)
    body
  },
)

#let draw-outcome(node, parts) = block(
  width: 100%, below: 0.8em, inset: (bottom: 0.5em), sticky: true,
  stroke: (bottom: 1pt + get-side-color(node)),
  {
    set text(fill: get-side-color(node), weight: "semibold", size: 1.1em)
    grid(columns: (1fr, auto), column-gutter: 0.8em, parts.slice(0, -1).join(), parts.last())
  },
)

#let draw-sides(node, parts) = grid(
  columns: (1fr,) * parts.len(),
  inset: 0.8em,
  fill: (column, _) => {
    let side = node.children.at(column)
    if "won" in side.classes { get-side-tint(side) }
  },
  ..parts,
)

#let styles = (
  die: draw-die,
  ring: draw-ring,
  sign: (_, body) => box(inset: (x: 1pt), baseline: -3.5pt, text(fill: faint, body)),
  turned: (_, body) => body,
  dice: (_, body) => block(spacing: 0.7em, par(justify: false, leading: 4pt, body)),
  card: draw-card,
  card-caption: (_, body) => center-block(below: 1.3em, sticky: true, body),
  question: (_, body) => block(text(size: 1.3em, weight: "semibold", body)),
  verdict: (_, body) => center-block(above: 0.9em, text(fill: faint, style: "italic", body)),
  side: (_, body) => body,
  result-form: (_, body) => linebreak() + format-label(fill: faint, size: 0.85em, body),
  total: (_, body) => text(size: 1.5em, number-type: "lining", body),
  contribution: (_, body) => block(spacing: 1em, body),
  bets: (_, body) => block(emph(body)),
)

#let container-styles = (outcome: draw-outcome, sides: draw-sides)
