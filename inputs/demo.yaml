# What `./bootstrap demo` runs. It needs only the built-in models and database.
title: A hard fcc solid solution of Al, Co, Cr, Fe and Ni
stages:
  - name: map
    evaluate: hardness
    ternary: [Al, Ti, CrFeNi]

  # Screen with the surrogate, and keep the hardest solid solutions.
  - name: screen
    evaluate: phases
    grid: [Al, Co, Cr, Fe, Ni]
    step: 2.5
    orders: 5
    bounds: 5-35
    temperature: 1000C

  - name: solid-solutions
    where: [fcc>0.99, ordered<0.01, in_domain=1]

  - evaluate: hardness

  # Will they be cast as one phase, can they be homogenised, and how strong will they be?
  - {evaluate: microstructure, where: p_single_phase>0.6}

  - name: hardest
    where: [in_domain=1, hardness.in_domain=1]
    sort: hv_low
    top: 20
    distinct: 5

  - {evaluate: calphad, temperature: 1000C}
  - evaluate: window
  - evaluate: solidify
  - {evaluate: strength, test: tension}

  - name: castable
    where: [fcc>0.99, single_range_k>200]

  # First principles on the best, which then rejoins the others.
  - {name: best, sort: hv_low, top: 1}
  - {evaluate: kkr, lattice: fcc}
  - {evaluate: sro, lattice: fcc}

  - name: finalists
    from: [sro, castable]
    sort: hv_low
    top: 3
    distinct: 5
