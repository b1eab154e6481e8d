#import "page.typ": *
#show: document-of

= #own(values.site)
#text(fill: soft)[Latest survey: #values.date]

#grid(
  columns: (1fr,) * values.headline.len(), gutter: 3mm, inset: 8pt, fill: rgb("#f1f4f5"),
  ..values.headline.map(((figure, what)) => grid.cell(
    stroke: (top: 2pt + if what in values.colours { colour-of(what) } else { brand }),
  )[#text(size: 16pt, weight: "bold", figure) \ #capital(what)]),
)

#let width = calc.min(174mm, 150mm * values.aspect)
#let pins = for (number, verdict, across, down) in values.pins {
  let rise = if down < 4 { -4pt } else { 12pt }
  place(top + left, dx: width * across / 100 - 5.5pt, dy: width / values.aspect * down / 100 - rise, circle(
    radius: 5.5pt, inset: 0pt, fill: colour-of(verdict), stroke: 0.6pt + white,
    align(center + horizon, text(size: 6pt, fill: ink-on(verdict), str(number))),
  ))
}
#block(width: width, below: 7pt, map(values.map, over: pins))
#legend(values.legend)

== Findings
#if values.kinds == () [There are none.] else {
  listing(
    (3fr, 1fr, 1fr, 1fr, 1fr), ("Kind", "Illegal", "Inspect", "Info", "Area"), values.kinds,
    align: (left, right, right, right, right),
  )
}
#if values.statuses != () {
  note[By status: #values.statuses.map(((status, count)) => [#count #status]).join(", ").]
}

#for case in values.pictured {
  block(breakable: false, above: 1.4em, grid(
    columns: (45mm, 45mm, 1fr), gutter: 3mm,
    ..(case.pictures.map(map) + ([],)).slice(0, 2),
    [
      *#case.heading* #h(1fr) #text(size: 7pt, badge(case.verdict))

      #own(case.reason)

      #grid(
        columns: (auto, 1fr), column-gutter: 1em, row-gutter: 5pt, align: bottom,
        ..case.facts.map(((name, value)) => (note(name), text(size: 8.5pt, own(value)))).flatten(),
      )
    ],
  ))
}

#if values.listed != () [
  == Further findings
  #set text(size: 8.5pt)
  #listing(
    (auto, auto, auto, auto, auto, 1fr), ("No.", "Verdict", "Kind", "m²", "Lat, lon", "Parcel"),
    values.listed.map(row => (..row.slice(0, 5), own(row.last()))),
    align: (right, left, left, right, left, left),
  )
  #if values.left_out > 0 {
    note[This report leaves out the #values.left_out least urgent. The exports hold them all.]
  }
]

== Land cover
#block(breakable: false, listing(
  (25%, 15%, 1fr), ("Class", "Area", "Share"), align: (left, right, left),
  values.classes.map(((name, colour, area, share)) => (
    capital(name), area,
    [#box(width: 85% * share, height: 7pt, fill: rgb(colour)) #calc.round(100 * share, digits: 1)%],
  )),
))

#if values.transitions != () [
  == Transitions since the survey before, m²
  #block(breakable: false, listing(
    (1fr,) * 7, ("From \u{2193}, to \u{2192}", ..values.classes.map(row => capital(row.first()))),
    values.transitions.map(row => (capital(row.first()), ..row.slice(1))),
    align: (left, ..(right,) * 6),
  ))
]

#if values.register != () [
  == Register
  #block(breakable: false, listing(
    (25%, 15%, 1fr), ("Result", "Entries", "Meaning"), align: (left, right, left),
    values.register.map(row => (capital(row.first()), ..row.slice(1))),
  ))
]

== Surveys and sources
#listing(
  (auto, 1fr, auto, 1.4fr), ("Date", "File", "Area", "Alignment and quality"),
  values.surveys.map(((date, name, area, words)) => (date, own(name), area, words)),
)
#versions()
#caution
