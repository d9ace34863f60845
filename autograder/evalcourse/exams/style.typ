// The look of the papers and their keys. It uses no colour, and only fonts that come with Typst.

#let grey = luma(90)
#let shade = luma(238)
#let rule = 0.5pt + luma(120)
#let points-of(points) = [#points #if points == 1 [point] else [points]]

#let exam(title: "", version: "", code: "", paper: "a4", key: false, body) = {
  set document(title: title + if key { ": key " } else { ": paper " } + version, date: none)
  set text(font: "Libertinus Serif", size: 11.5pt, lang: "en", number-type: "lining")
  set par(leading: 0.62em, spacing: 1.05em)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show raw: set text(size: 9pt)
  show raw.where(block: true): block.with(
    width: 100%, inset: (x: 9pt, y: 7pt), stroke: (left: 1.5pt + grey), fill: luma(246),
  )
  set page(
    paper: paper,
    margin: (x: 19mm, top: 24mm, bottom: 21mm),
    header: {
      set text(size: 10pt)
      grid(
        columns: (1fr, auto), column-gutter: 1em, align: bottom,
        if key [*KEY, not for students* · #title] else { title },
        [Version #text(weight: "bold", code)],
      )
      v(-5pt)
      line(length: 100%, stroke: rule)
    },
    footer: context {
      let (this,) = counter(page).get()
      let (last,) = counter(page).final()
      align(center, text(size: 10pt)[Page #this of #last])
    },
  )
  body
}

// The answer page

#let field(label) = box(width: 100%, height: 12mm, stroke: 0.7pt, inset: 4pt, text(9pt, label))

#let front(title: "", version: "", code: "", facts: [], key: false, instructions) = {
  grid(
    columns: (1fr, 30mm), column-gutter: 8mm,
    {
      block(below: 11pt, par(leading: 0.4em, text(size: 21pt, weight: "bold", title)))
      facts
      if key { block(above: 13pt, text(size: 16pt)[Key and worked solutions]) } else {
        block(above: 13pt, grid(
          columns: (3fr, 2fr), column-gutter: 3mm, field[Name], field[Student ID],
        ))
      }
    },
    block(width: 100%, stroke: 1.6pt, inset: (y: 7pt), align(center, stack(
      spacing: 8pt, text(9pt)[Version], text(46pt, weight: "bold", version), text(11pt, code),
    ))),
  )
  block(above: 14pt, below: 14pt, {
    set text(size: 10.5pt)
    set list(indent: 0pt)
    instructions
  })
}

#let ring(letter, ringed) = box(
  width: 5.6mm, height: 5.6mm, radius: 50%, stroke: if ringed { 1.3pt },
  align(center + horizon, text(weight: if ringed { 700 } else { 400 }, letter)),
)

// One question's box. A choice has its letters; a key has the answer.
#let box-for(number, letters: "", answer: none) = (
  number: number,
  body: if letters == "" { strong(answer) } else {
    grid(columns: (1fr,) * letters.len(), ..letters.clusters().map(it => ring(it, it == answer)))
  },
)

#let numbered(number, height, body) = grid(
  columns: (7.5mm, 1fr), rows: height, stroke: 0.7pt, align: center + horizon,
  grid.cell(fill: shade, [#strong[#number]#label("box-" + str(number))]), body,
)

// The boxes run down each column in turn, as the questions do.
#let boxes(room: 100mm, ..all) = {
  let all = all.pos()
  let columns = if all.len() > 36 { 4 } else if all.len() > 12 { 3 } else { 2 }
  let rows = calc.max(1, calc.ceil(all.len() / columns))
  let height = calc.max(7mm, calc.min(11mm, room / rows))
  grid(
    columns: (1fr,) * columns, column-gutter: 2.5mm,
    ..all.chunks(rows).map(column => stack(..column.map(it => numbered(it.number, height, it.body)))),
  )
}

// Written answers share what is left of the page, and run on to its back if that is too little.
#let written-boxes(..all) = [#block(spacing: 0pt)[] <below-boxes>] + context {
  let all = all.pos()
  let room = page.height - 21mm - locate(<below-boxes>).position().y - 2mm
  let height = calc.max(37.6mm, calc.min(68mm, room / all.len() - 4mm))
  for (number, points) in all {
    block(above: 4mm, below: 0pt, breakable: false, numbered(number, height, {
      let lines = calc.floor(height / 7.5mm)
      for n in range(1, lines) {
        place(top, dx: 2%, dy: n * height / lines, line(length: 96%, stroke: 0.3pt + luma(150)))
      }
      place(bottom + right, box(
        width: 23mm, height: height / lines, stroke: 0.7pt, fill: white, inset: (x: 3pt),
        align(horizon, [#text(7.5pt, fill: grey)[Marker] #h(1fr) #text(10pt)[\/ #points]]),
      ))
    }))
  }
}

// The answer page's back holds no question, so that it can be torn off a two-sided print.
#let end-of-answers() = {
  pagebreak()
  context if counter(page).get().first() == 2 {
    align(center, text(fill: grey)[_This page is for rough work, and is not marked._])
    pagebreak()
  }
}

// The questions

// A question stays on one page, unless it is long.
#let question(number, points, room-to-work: false, long: false, body) = {
  block(breakable: long, width: 100%, {
    block(sticky: true, below: 9pt, width: 100%, stroke: (bottom: rule), inset: (bottom: 4pt))[
      #text(12.5pt, weight: "bold")[Question #number] #h(1fr) #text(10.5pt, points-of(points))
    ]
    body
  })
  v(if room-to-work { 24mm } else { 10mm }, weak: true)
}

#let data-table(alignments, ..rows) = align(center, block(breakable: false, {
  let rows = rows.pos()
  set text(size: 10.5pt, number-width: "tabular")
  table(
    columns: alignments.len(), align: alignments, stroke: none, inset: (x: 7pt, y: 3.8pt),
    table.hline(stroke: 0.8pt),
    table.header(..rows.first().map(strong)),
    table.hline(stroke: 0.4pt),
    ..rows.slice(1).flatten(),
    table.hline(stroke: 0.8pt),
  )
}))

#let picture(path, width, alt) = align(center, layout(size => image(
  path, width: calc.min(width, size.width), alt: alt,
)))

// Short choices stand side by side.
#let choices(..all) = block(breakable: false, inset: (left: 0.6em), layout(size => {
  let all = all.pos()
  let short = all.all(it => measure(it).width + 14mm < size.width / all.len())
  grid(
    columns: (auto, 1fr) * if short { all.len() } else { 1 },
    column-gutter: 0.6em, row-gutter: 0.8em,
    ..all.enumerate(start: 1).map(((n, it)) => (strong(numbering("(A)", n)), it)).flatten(),
  )
}))

#let how-to-answer(number, body) = block(above: 12pt, text(size: 10.5pt)[
  #emph(body) #h(1fr) #text(fill: grey)[
    Answer in box #number on page #context locate(label("box-" + str(number))).page()
  ]
])

#let the-end() = align(center, text(size: 10.5pt)[
  *End of the paper.* Check that your name, your ID and all your answers are in their boxes.
])

// The key

#let worked(answer, body) = block(width: 100%, inset: 9pt, stroke: 0.7pt, {
  set text(size: 10.5pt)
  block(sticky: true, width: 100%, text(weight: "bold", answer))
  body
})

#let remark(body) = h(1fr) + text(size: 9.5pt, weight: "regular", body)

#let notes(title, ..rows) = {
  set text(size: 10pt)
  block(sticky: true, below: 0.7em, strong(title))
  grid(
    columns: (auto, 1fr), column-gutter: 1em, row-gutter: 0.65em,
    ..rows.pos().map(((label, note)) => (strong(label), note)).flatten(),
  )
}

#let origin(body) = block(above: 9pt, text(size: 9pt, fill: grey, body))
